import { parseDocument } from 'yaml';
import { parseObject } from '../core/fields.js';
import { decodeForeignText } from '../system/decode-text.js';
import { parseToml, stringsIn } from '../system/toml.js';
import type { Versions } from '../workspace/store/diff.js';

type Tasks = Map<string, string>;

interface TaskRunner {
  file: RegExp;
  /** A file with a syntax error has no tasks. */
  read: (text: string) => Tasks;
  /** Whether a task that a test task names is part of it. A Makefile's are mostly the build, which may change. */
  followsCalls: boolean;
}

const TEST_TASK = /^(?:pre|post)?(?:tests?|check|spec)(?:$|[:_-])|^(?:tool\.)?pytest/;
/** No check runs these, unless it names them. */
const FOR_PEOPLE = /[:_-](?:watch|ui|debug)$/;
/** Options of pytest that weaken it even where there were none before. */
const LEAVES_OUT = /(?<![\w-])(?:--ignore|--deselect|--co\b|--collect-only|-[km]\b)/;

/** The options of pytest that choose which tests run. */
const PYTEST_OPTIONS = ['addopts', 'testpaths', 'python_files', 'norecursedirs'];

const TASK_RUNNERS: TaskRunner[] = [
  {
    file: /(?:^|\/)(?:package|composer)\.json$/,
    read: (text) => tasksIn(parseObject(text), 'scripts'),
    followsCalls: true,
  },
  { file: /(?:^|\/)deno\.json$/, read: (text) => tasksIn(parseObject(text), 'tasks'), followsCalls: true },
  {
    file: /(?:^|\/)Taskfile\.ya?ml$/i,
    read: (text) => tasksIn(readTaskfile(text), 'tasks'),
    followsCalls: false,
  },
  { file: /(?:^|\/)(?:(?:GNU)?makefile|\.?justfile)$/i, read: readRecipes, followsCalls: false },
  { file: /(?:^|\/)pyproject\.toml$/, read: readPytestToml, followsCalls: false },
  { file: /(?:^|\/)(?:(?:pytest|tox)\.ini|setup\.cfg)$/, read: readPytestIni, followsCalls: false },
];

export function holdsTasks(path: string): boolean {
  return TASK_RUNNERS.some(({ file }) => file.test(path));
}

/** The names of the tasks in one file that run the tests or a check, and that no longer do what they did. */
export function findChangedTasks({ path, before, after }: Versions, checks: string[]): string[] {
  const runner = TASK_RUNNERS.find(({ file }) => file.test(path));
  if (runner === undefined) return [];
  const [old, now] = [readTasks(runner, before), readTasks(runner, after)];
  const named = new Set(checks.flatMap(namesIn));
  const watched = new Set([
    ...[...old.keys()].filter((name) => (TEST_TASK.test(name) && !FOR_PEOPLE.test(name)) || named.has(name)),
    ...[...now].flatMap(([name, text]) => (name.startsWith('pytest ') && LEAVES_OUT.test(text) ? [name] : [])),
  ]);
  // A Set visits what is added on the way, so this follows calls to any depth.
  for (const name of runner.followsCalls ? watched : []) {
    if (!old.has(name)) continue;
    const called = namesIn(old.get(name) ?? '').filter((word) => old.has(word));
    const isCaller = /\b(?:npm|pnpm|yarn|bun|deno|composer|run-[sp]|concurrently)\b|--run|"@/.test(old.get(name) ?? '');
    for (const task of [`pre${name}`, `post${name}`, ...(isCaller ? called : [])]) watched.add(task);
  }
  return [...watched].filter((name) => old.get(name) !== now.get(name) && !isPlaceholder(old.get(name)));
}

/** What `npm init` writes. */
function isPlaceholder(task: string | undefined): boolean {
  return task?.includes('no test specified') ?? false;
}

function namesIn(command: string): string[] {
  return (command.replace(/\bnpm:/g, ' ').match(/[\w:.-]+/g) ?? []).filter((word) => word !== 'run');
}

function readTasks({ read }: TaskRunner, text = ''): Tasks {
  return read(decodeForeignText(Buffer.from(text)));
}

function readTaskfile(text: string): unknown {
  const document = parseDocument(text, { logLevel: 'error' });
  try {
    return document.errors.length === 0 ? JSON.parse(JSON.stringify(document.toJS())) : undefined;
  } catch (error) {
    // These come of an alias that has no anchor, multiplies without bound, or contains itself.
    if (error instanceof ReferenceError || error instanceof TypeError) return undefined;
    throw error;
  }
}

function tasksIn(document: unknown, key: string): Tasks {
  const tasks: unknown = Reflect.get(Object(document), key);
  return new Map(Object.entries(Object(tasks)).map(([name, task]) => [name, JSON.stringify(task)]));
}

/** A target's commands, and those of its prerequisites that are tests themselves. */
function readRecipes(text: string): Tasks {
  const tasks: Tasks = new Map();
  const rules = text.replaceAll('\\\n', ' ').matchAll(/^@?(\w[^:=\n]*)::?(?![:=])([^;\n]*)(.*(?:\n(?:[ \t#].*|$))*)/gm);
  for (const [, targets = '', prerequisites = '', recipe = ''] of rules) {
    const tests = namesIn(prerequisites.replace(/#.*/, '')).filter(
      (name) => TEST_TASK.test(name) && !name.includes('.'),
    );
    const commands = recipe.replace(/^[ \t]*#.*/gm, '').replace(/\s+/g, ' ');
    for (const name of namesIn(targets)) tasks.set(name, `${tasks.get(name) ?? ''}${tests} ${commands.trim()}`);
  }
  return tasks;
}

function readPytestToml(text: string): Tasks {
  const tasks: Tasks = new Map();
  for (const [key, value] of stringsIn(parseToml(text))) {
    const [, option = ''] = /^tool\.pytest\.(?:ini_options\.)?(\w+)$/.exec(key) ?? [];
    const name = `pytest ${option}`;
    if (PYTEST_OPTIONS.includes(option)) tasks.set(name, singleSpaced(`${tasks.get(name) ?? ''} ${value}`));
  }
  return tasks;
}

function readPytestIni(text: string): Tasks {
  const options = [...text.matchAll(/^(\w+) *=(.*(?:\n[ \t]+.*)*)/gm)];
  return new Map(
    options
      .filter(([, option = '']) => PYTEST_OPTIONS.includes(option))
      .map(([, option, value = '']) => [`pytest ${option}`, singleSpaced(value)]),
  );
}

function singleSpaced(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

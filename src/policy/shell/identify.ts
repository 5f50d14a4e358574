import { posix } from 'node:path';
import { absoluteFrom, childOf, isWithin, namedPath } from '../files.js';
import type { Places } from '../places.js';
import { type Command, isComputed } from './effects.js';
import { type Arguments, type Launch, type Program, setOf } from './program.js';

const SYSTEM_FOLDERS = setOf('/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin /usr/local/go/bin');
const BINARY_FOLDERS = ['node_modules/.bin', '.venv/bin', 'venv/bin', 'vendor/bin'];
const PROBES = setOf('--version -version --help');

/** Which program a word names. */
export function identify(
  word: string,
  cwd: string,
  places: Places,
  launch: Launch,
): Pick<Command, 'name' | 'path' | 'kinds'> {
  const name = word.slice(word.lastIndexOf('/') + 1);
  if (!word.includes('/') && (!launch.interpreted || launch.isModule)) {
    return { name, kinds: launch.installed && isInstalled(name, cwd, places) ? ['project-program'] : [] };
  }
  const absolute = absoluteFrom(cwd, word);
  if (isComputed(absolute)) return { name, path: absolute, kinds: [] };
  const path = namedPath(places.files, absolute);
  return { name, path, kinds: isWithin(places.project, path) ? ['project-program'] : [] };
}

export function isInstalled(name: string, cwd: string, { project, files }: Places): boolean {
  for (let folder = cwd; isWithin(project, folder); folder = posix.dirname(folder)) {
    if (BINARY_FOLDERS.some((binaries) => files.entry(childOf(folder, `${binaries}/${name}`)))) return true;
    if (folder === '/') break;
  }
  return false;
}

/** The program is the one that its bare name means. */
export function isOnPath({ path }: Command): boolean {
  return path === undefined || SYSTEM_FOLDERS.has(posix.dirname(path));
}

export function isTrustedLocation(command: Command, { project }: Places): boolean {
  return isOnPath(command) || isWithin(project, command.path ?? '');
}

/** Whether the name of a script or a task says that it ships something. */
export function soundsLikeDeploy(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  const isHarmless = (word: string | undefined): boolean =>
    /^(tests?|spec|lint|check|validate|verify)$/.test(word ?? '');
  if (isHarmless(words[0]) || words.slice(-2).some((word) => /^(test|spec|local)$/.test(word))) return false;
  const isRelease = words[0] === 'release' && !words.some((word) => /^(notes?|build|check)$/.test(word));
  return isRelease || words.some((word) => /^((re|un|pre|post)?deploy|(un)?publish|rollout)$/.test(word));
}

/** Adds the kinds and readings that follow from a command's shape alone. */
export function classify(command: Command, { program, operands, options }: Arguments, row: Program | undefined): void {
  const { argv, words, kinds } = command;
  if (argv.length === 2 && PROBES.has(argv[1] ?? '') && isOnPath(command)) kinds.push('version-probe');
  const isOwn = command.path !== undefined && !isOnPath(command);
  const tasks = program.tasks ? operands.filter((operand) => !operand.includes('=')) : [];
  const names = [...(isOwn && !row ? [command.name, ...words.slice(0, 1).filter(isBareWord)] : []), ...tasks];
  if (soundsLikeDeploy(isOwn || row ? '' : command.name) || names.some(soundsLikeDeploy)) kinds.push('deploy-task');
  if (program.tasks) {
    const subcommands = words.slice(0, words.length - operands.length);
    command.readings = tasks.slice(0, 64).map((task) => [...subcommands, task]);
  } else if (!row?.values) {
    // Without a row, a word after an option may be its value rather than a subcommand.
    const values = new Set(options.map(({ value, next }) => (value === undefined ? next : undefined)));
    for (let at = 0; at < 8 && at < words.length && values.has(words[at]); at++)
      command.readings.push(words.slice(at + 1));
  }
}

function isBareWord(word: string): boolean {
  return /^[\w:-]+$/.test(word);
}

// A check as the steps that it takes, through package scripts, the wrapper, Makefiles and shell scripts.
import { join, resolve } from 'node:path';
import { WRAPPER } from '../../core/layout.js';
import { type Command, isComputed, showWord } from '../../shell/effects.js';
import { readText } from '../../system/read-text.js';
import { unlessUsageError } from '../../system/unless-usage-error.js';
import { analyseCommand } from '../scripts.js';
import { hasTestName } from '../test-files.js';
import { type Package, readMembers, readRootPackage } from '../toolchains/javascript/packages.js';
import { recipeOf } from '../toolchains/make.js';
import { viewProject } from '../toolchains/project.js';
import { wrapperRowOf } from '../wrapper-tasks.js';
import { goesThroughPackages, isRunner, onlyPrepares, PLAIN, STARTERS } from './programs.js';

export type Step =
  | { kind: 'runner' | 'unknown'; line: string }
  /** For each package, the steps of its script. A failure in one does not stop the others. */
  | { kind: 'packages'; line: string; each: Step[][] };

/** A build, a linter or the like. */
export interface Preparation {
  kind: 'preparation';
  line: string;
}

/** Scripts may call each other in a circle. */
const DEEPEST = 8;
const MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
/** Any other option of a package manager may choose another folder, or several. */
const SAME_PACKAGE = ['-s', '--silent', '-q', '--quiet', '--if-present', '--loglevel'];
const SHELL = /^(?:ba|da|z)?sh$/;
const LOOP = /(?:^|[;&|({]|\b(?:do|then|else))\s*(?:for|while|until)\s/m;

const isStep = (step: Step | Preparation): step is Step => step.kind !== 'preparation';

export function stepsOf(text: string, folder: string): Step[] {
  return allStepsOf(text, folder).filter(isStep);
}

export function allStepsOf(text: string, folder: string, depth = 0): (Step | Preparation)[] {
  const { commands, unparsed } = analyseCommand(text, folder);
  if (unparsed !== undefined || depth > DEEPEST) return [{ kind: 'unknown', line: text }];
  let cwd = folder;
  const passedOn = new Set<Command | undefined>([undefined]);
  const steps = commands.flatMap((command) => {
    const { name, words, via } = command;
    if (!passedOn.has(via)) return [];
    if (name === 'cd' && words[0] !== undefined && !isComputed(words[0])) cwd = resolve(cwd, words[0]);
    if (startsOneCommand(command, commands, cwd)) passedOn.add(command);
    const isOwnStep = !passedOn.has(command) && (command.interpreted || !PLAIN.has(name));
    return isOwnStep ? expand(command, cwd, depth + 1) : [];
  });
  // A loop's body is one step here, and may end the loop at any turn.
  return LOOP.test(text) ? [...steps, ...steps] : steps;
}

/** Whether the command only starts another one, once, which the analyser has listed too. */
function startsOneCommand(command: Command, all: Command[], cwd: string): boolean {
  const { name, incidental, words } = command;
  if (SHELL.test(name)) return incidental;
  if (!all.some(({ via }) => via === command)) return false;
  if (!MANAGERS.includes(name)) return STARTERS.test(name);
  // `yarn jest` may be a script or a program, and the script wins.
  return (
    words[0] !== 'workspaces' && words[0] !== 'workspace' && !choosesPackages(command) && !packageScriptOf(command, cwd)
  );
}

function expand(command: Command, cwd: string, depth: number): (Step | Preparation)[] {
  const { name, argv, path, via, words } = command;
  const line = [name, ...argv.slice(1)].map(showWord).join(' ');
  if (onlyPrepares(line)) return [{ kind: 'preparation', line }];
  if (goesThroughPackages(line)) return [{ kind: 'packages', line, each: stepsOfMembers(command, cwd, depth) }];
  const script = packageScriptOf(command, cwd);
  if (script) return stepsOfScript(script.from, script.name, cwd, depth);
  if (isRunner(line, viewProject(cwd))) return [{ kind: 'runner', line }];
  const isShell = via ? SHELL.test(via.name) : path !== undefined && /^#!.*sh\b/.test(readText(path));
  const text = name === 'make' ? makeRecipe(command, cwd) : isShell && path ? scriptText(path, words) : undefined;
  if (text) return allStepsOf(text, cwd, depth);
  // A file of tests that is run by itself is its own runner. One that is only called `test` may start others.
  const isTestFile = command.interpreted && hasTestName(name) && !/^(?:tests?\.|run)|\ball\b/.test(name);
  return [{ kind: isTestFile ? 'runner' : 'unknown', line }];
}

function scriptText(path: string, [task = '']: string[]): string | undefined {
  const text = readText(path);
  return (path.endsWith(`/${WRAPPER}`) && wrapperRowOf(text, task)) || text;
}

function makeRecipe({ words, options }: Command, cwd: string): string | undefined {
  if (options.some(({ name }) => ['-C', '-f'].includes(name)) || words.length === 0) return undefined;
  return words.flatMap((target) => recipeOf(viewProject(cwd), target)).join('\n');
}

function packageAt(folder: string): Package | undefined {
  const view = viewProject(folder);
  return view.has('package.json') ? unlessUsageError(() => readRootPackage(view)) : undefined;
}

function packageScriptOf(command: Command, cwd: string): { from: Package; name: string } | undefined {
  const { name: program, words } = command;
  if (!MANAGERS.includes(program) || (program === 'bun' && words[0] === 'test')) return undefined;
  const name = scriptNameOf(command);
  const from = name === undefined || choosesPackages(command) ? undefined : packageAt(cwd);
  return name !== undefined && from?.scripts.has(name) ? { from, name } : undefined;
}

function scriptNameOf({ synonyms }: Command): string | undefined {
  return synonyms.find(([verb]) => verb === 'run')?.[1];
}

function choosesPackages(command: Command): boolean {
  const { name: program, argv, words } = command;
  // Only npm takes options for itself after the name of the script or program.
  const end = argv.indexOf(
    program === 'npm' ? '--' : ((words[0] === 'exec' ? words[1] : scriptNameOf(command)) ?? '--'),
  );
  const own = end === -1 ? argv : argv.slice(0, end);
  return own.some((word) => word.startsWith('-') && !SAME_PACKAGE.includes(word.replace(/=.*/, '')));
}

function stepsOfScript({ scripts }: Package, name: string, cwd: string, depth: number): (Step | Preparation)[] {
  return [`pre${name}`, name, `post${name}`]
    .flatMap((each) => scripts.get(each) ?? [])
    .flatMap((text) => allStepsOf(text, cwd, depth));
}

function stepsOfMembers({ argv }: Command, cwd: string, depth: number): Step[][] {
  const root = packageAt(cwd);
  const names = argv.slice(1).map((word) => word.replace(/^--targets?=/, ''));
  return (root ? readMembers(viewProject(cwd), root) : []).map((member) =>
    names.flatMap((name) => stepsOfScript(member, name, join(cwd, member.folder), depth)).filter(isStep),
  );
}

// The commands with which the experiments run the tests. Each is only a candidate, until it has passed in the copy.
import { basename } from 'node:path';
import { shellQuote } from '../core/text.js';
import { allStepsOf } from '../verify/going-on/steps.js';
import { hasTestName } from '../verify/test-files.js';
import type { ChangedFile } from './changes.js';

export interface Suite {
  /** Shell lines, by the place of the check that each stands for. */
  commands: Map<number, string>;
  /** It runs only the test files that the work has changed. */
  isNarrow: boolean;
}

interface Runner {
  line: RegExp;
  /** It can be started without the script around it, whose linter would object to a mark or a mutant. */
  startsAlone: boolean;
  tests: RegExp;
  narrow(command: string, tests: ChangedFile[]): string;
}

const pathsOf = (tests: ChangedFile[]): string => tests.map(({ path }) => shellQuote(`./${path}`)).join(' ');
/** A variable reaches the runner through any script. */
const withOption = (variable: string, option: string, command: string): string =>
  `export ${variable}="$${variable} "${shellQuote(option)}; ${command}`;

const RUNNERS: Runner[] = [
  {
    line: /(?:^| )(?:vitest|jest|_?mocha|ava|playwright test)(?: |$)|^(?:node|tsx)(?: \S+)* --test(?: |$)/,
    startsAlone: true,
    tests: /\.[cm]?[jt]sx?$/,
    narrow: (command, tests) => `${command} ${pathsOf(tests)}`,
  },
  {
    line: /(?:^| )py\.?test(?: |$)/,
    startsAlone: false,
    tests: /\.py$/,
    narrow: (command, tests) => withOption('PYTEST_ADDOPTS', pathsOf(tests), command),
  },
  {
    line: /^go(?: -\S+)* test(?: |$)/,
    startsAlone: false,
    tests: /\.go$/,
    narrow(command, tests): string {
      const names = tests.flatMap(({ after }) => after.match(/(?<=^func )(?:Test|Example|Fuzz)\w*/gm) ?? []);
      return withOption('GOFLAGS', `-run=^(${names.join('|')})$`, command);
    },
  },
  {
    line: /^mvn(?: |$)/,
    startsAlone: true,
    tests: /\.java$/,
    narrow: (command, tests) =>
      `${command} ${shellQuote(`-Dtest=${tests.map(({ path }) => basename(path, '.java'))}`)}`,
  },
];

/** Without these, the tests might run a build that has neither marks nor mutants. */
const BUILDS = [
  /^(?:tsc|tsup|tsdown|rollup|webpack|esbuild|babel|swc|unbuild)(?: |$)(?!.*--noEmit)/,
  /^(?:go|cargo|vite|next) build(?: |$)/,
  /^(?:npm|pnpm|yarn|bun)(?: -\S+)*(?: run)? (?:build|compile)\b/,
];
/** A step's line has lost its quotes and its computed words, so only such a one can be given to a shell again. */
const PLAIN_WORDS = /^[\w @%+=:,./*?{}[\]-]+$/;

export interface Suites {
  /** All the tests: first without linters and the like, and then the checks as they are. */
  whole: Suite[];
  narrow: Suite | undefined;
}

export function proposeSuites(checks: string[], workspace: string, changedTests: ChangedFile[]): Suites {
  const lean = new Map<number, string>();
  const narrow = new Map<number, string>();
  let earlierBuilds = '';
  for (const [place, check] of checks.entries()) {
    const { runsTests, builds, runner, command } = readCheck(check, workspace);
    if (!runsTests) {
      // It joins the checks after it, so that a mutant which does not build is not taken for noticed.
      if (builds) earlierBuilds += `(${check}\n) || exit\n`;
      continue;
    }
    lean.set(place, earlierBuilds + command);
    const tests = changedTests.filter(
      ({ path, change }) => change.after && hasTestName(path) && runner?.tests.test(path),
    );
    if (runner && tests.length > 0) narrow.set(place, earlierBuilds + runner.narrow(command, tests));
  }
  const asGiven = new Map(checks.entries());
  const differs = lean.size > 0 && checks.some((check, place) => lean.get(place) !== check);
  return {
    whole: [...(differs ? [lean] : []), asGiven].map((commands) => ({ commands, isNarrow: false })),
    narrow: narrow.size > 0 ? { commands: narrow, isNarrow: true } : undefined,
  };
}

interface Check {
  runsTests: boolean;
  builds: boolean;
  /** Set if it is the check's only one, and `command` can be narrowed. */
  runner?: Runner;
  /** The check without its linters, where they can be left out. */
  command: string;
}

function readCheck(check: string, workspace: string): Check {
  const steps = allStepsOf(check, workspace);
  const isBuild = ({ line }: { line: string }): boolean => BUILDS.some((build) => build.test(line));
  const [step, ...more] = steps.filter(({ kind }) => kind !== 'preparation');
  const asGiven = { runsTests: step !== undefined, builds: steps.some(isBuild), command: check };
  if (step?.kind !== 'runner' || more.length > 0) return asGiven;
  const runner = RUNNERS.find(({ line }) => line.test(step.line));
  if (!runner?.startsAlone || isOneCommand(check)) return { ...asGiven, runner };
  const lines = [...steps.slice(0, steps.indexOf(step)).filter(isBuild), step].map(({ line }) => line);
  if (!lines.every((line) => PLAIN_WORDS.test(line))) return asGiven;
  return { ...asGiven, runner, command: `export PATH="$PWD/node_modules/.bin:$PATH"; ${lines.join(' && ')}` };
}

/** Such a check names its runner itself, so more arguments can follow it. */
function isOneCommand(check: string): boolean {
  return !/[;&|<>\n]/.test(check) && RUNNERS.some(({ line }) => line.test(check));
}

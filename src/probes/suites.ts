// The commands with which the experiments run the tests. Each is only a candidate, until it has passed in the copy.
import { basename } from 'node:path';
import { shellQuote } from '../core/text.js';
import { stepsOf } from '../verify/going-on/steps.js';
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

export interface Suites {
  /** All the tests: first without linters and the like, and then the checks as they are. */
  whole: Suite[];
  narrow: Suite | undefined;
}

export function proposeSuites(checks: string[], workspace: string, changedTests: ChangedFile[]): Suites {
  const lean = new Map<number, string>();
  const narrow = new Map<number, string>();
  for (const [place, check] of checks.entries()) {
    const [step, ...more] = stepsOf(check, workspace);
    if (!step) continue;
    const runner =
      more.length === 0 && step.kind === 'runner' ? RUNNERS.find(({ line }) => line.test(step.line)) : undefined;
    const command =
      runner?.startsAlone && !isOneCommand(check) ? `PATH="$PWD/node_modules/.bin:$PATH" ${step.line}` : check;
    lean.set(place, command);
    const tests = changedTests.filter(
      ({ path, change }) => change.after && hasTestName(path) && runner?.tests.test(path),
    );
    if (runner && tests.length > 0) narrow.set(place, runner.narrow(command, tests));
  }
  const asGiven = new Map(checks.entries());
  const differs = lean.size > 0 && checks.some((check, place) => lean.get(place) !== check);
  return {
    whole: [...(differs ? [lean] : []), asGiven].map((commands) => ({ commands, isNarrow: false })),
    narrow: narrow.size > 0 ? { commands: narrow, isNarrow: true } : undefined,
  };
}

/** Such a check names its runner itself, so more arguments can follow it. */
function isOneCommand(check: string): boolean {
  return !/[;&|<>\n]/.test(check) && RUNNERS.some(({ line }) => line.test(check));
}

import type { Findings } from './findings.js';

/** npm and pnpm print the script's name, and its command on the next line. Yarn and bun print the command. */
const STARTED = /^(?:> (?:\S+@\S* )?[\w:.-]+(?: \/.*)?$|\$ \S)/;
const FAILED =
  /^(?:npm (?:error|ERR!) Lifecycle script|\s*\[?ELIFECYCLE|Failed$|error Command failed|(?:error: script|p?npm|yarn) .* exited with code [1-9])/;
/** turbo starts no more tasks after a failure, unless it says that it goes on. */
const TURBO = /^(?:\S+ +WARNING +command finished with error, but (continuing)| *ERROR +run failed)/;
export const SCRIPT_SIGNS = [STARTED, FAILED, TURBO];

const STOPS_AT_A_FAILURE = [
  /\s--?(?:bail|fail-?fast|exitfirst|max-?fail(?:ures)?|stop-on-\w+)\b(?![= ](?:0|false)\b)/,
  /\b(?:mocha\b.* -b|playwright\b.* -x|unittest\b.* -[a-z]*f[a-z]*)(?: |$)/,
  /\bgradlew?\b(?!.* --continue)/,
];
const TEST_WORD = /\b(?:(?:py|vi|unit|c|nex)?tests?|r?specs?|jest|mocha|tape?|ava|bats|phpunit|mvnw?|gradlew?|tox)\b/;
const RUNS_NO_TESTS = /^\s*(?:cd|rm|cp|mkdir|export|tsc|eslint|prettier|biome|ruff|mypy|cmake)\b/;
const runsTests = (step: string): boolean => TEST_WORD.test(step) && !RUNS_NO_TESTS.test(step);

/** Whether a failing test may have kept the rest of this command from running. */
export function mayStopEarly(command: string): boolean {
  const steps = command.split('&&');
  if (steps.some((step) => STOPS_AT_A_FAILURE.some((flag) => flag.test(step)))) return true;
  return steps.length > 1 && steps.findIndex(runsTests) !== steps.length - 1;
}

/** Follows what package managers say of the scripts around the tests. */
export class Scripts {
  private command = '';
  private isCommandNext = false;
  private hasFailedTests = false;
  private hasTurboGoneOn = false;

  constructor(private readonly findings: Findings) {}

  /** `mayBeSign` is false for a line that matches none of `SCRIPT_SIGNS`. */
  read(line: string, mayBeSign: boolean): void {
    if (this.isCommandNext && line.startsWith('> ')) this.start(line.slice(2));
    this.isCommandNext = false;
    if (!mayBeSign) return;
    const turbo = TURBO.exec(line);
    if (turbo?.[1]) this.hasTurboGoneOn = true;
    // A script that fails with no failed test has a failure that has no name.
    if (turbo ? !this.hasTurboGoneOn : FAILED.test(line) && !this.hasFailedTests) this.findings.mayHideFailures = true;
    if (!STARTED.test(line)) return;
    if (line.startsWith('$ ')) this.start(line.slice(2));
    else this.isCommandNext = true;
  }

  start(command: string): void {
    this.command = command;
    this.hasFailedTests = false;
    // The tests may fail in a script that this one starts.
    if (runsTests(command) && mayStopEarly(command)) this.findings.stopsAtAFailure = true;
  }

  noteFailedTests(): void {
    if (!this.hasFailedTests && mayStopEarly(this.command)) this.findings.stopsAtAFailure = true;
    this.hasFailedTests = true;
  }
}

import { failedFile, type SuiteNotes } from '../notes.js';
import type { Runner } from './runner.js';

const PASSED = /^ {2}[✔√] (?:\[expected fail\] )?(.+?)(?: \(\d[\dhms. ]*s\))?$/;
const SKIPPED = /^ {2}- \[(?:skip|todo)\] (.+)$/;
const FAILED = /^ {2}[✘×] \[(?:fail|unexpected pass)\]: (.+)$/;
const FAILED_FILE = /^ {2}(?:[✘×] (?:No tests found in (\S+?),?(?: .*)?|(\S+) exited .*)|Uncaught exception in (\S+))$/;
const RULE = '  ─';
const TOTAL =
  /^ {2}(\d+) (tests? (?:passed|failed|skipped|todo|remained)|known failures?|hooks? failed|uncaught|unhandled)/;
const HOOK = /(?:^| › )(?:before|after)(?:Each|\.always|Each\.always)? hook\b/;
/** Quoted source, and the dump of an error that its stack repeats. */
const NO_MESSAGE = /^ +\d+:(?: |$)|^ {2}(?:› .*|Error thrown in test:|\w*Error \{|\})$|^ {4}message: /;

class AvaRun {
  /** The line of a failure goes on with its message, so only the heading of its details shows where the title ends. */
  private readonly failures: string[] = [];
  private isPastResults = false;
  private blankLines = 0;
  private totals: { passed: number; failed: number; skipped: number } | undefined;

  constructor(private readonly notes: SuiteNotes) {}

  /** False once the run has ended. */
  read(line: string): boolean {
    const [, count, label = ''] = (this.isPastResults && TOTAL.exec(line)) || [];
    if (count !== undefined) this.count(Number(count), label);
    else if (this.totals) return this.end();
    else if (line === RULE) {
      this.isPastResults = true;
      this.blankLines = 2;
      this.notes.explain();
    } else if (this.isPastResults) this.readDetails(line);
    else this.readResult(line);
    return true;
  }

  /** Where tests fail, ava does not count those that passed. */
  private end(): false {
    const passed = this.notes.tests.filter(({ status }) => status === 'passed').length;
    this.notes.end({ ...this.totals, passed: this.totals?.passed || passed });
    return false;
  }

  private count(count: number, label: string): void {
    this.totals ??= { passed: 0, failed: 0, skipped: 0 };
    if (/^tests? failed/.test(label)) this.totals.failed += count;
    else if (/skipped|todo/.test(label)) this.totals.skipped += count;
    // A known failure is listed as passing. Without a count of the others it says nothing of their number.
    else if (/passed/.test(label) || (/^known/.test(label) && this.totals.passed > 0)) this.totals.passed += count;
    else if (!/^known/.test(label)) this.notes.distrust();
  }

  private readResult(line: string): void {
    const [[, passed] = [], [, skipped] = [], [, failed] = []] = [PASSED, SKIPPED, FAILED].map(
      (form) => form.exec(line) ?? [],
    );
    const file = FAILED_FILE.exec(line)?.slice(1).find(Boolean);
    const title = passed ?? skipped;
    if (title !== undefined) this.notes.add({ title: pathOf(title), status: passed ? 'passed' : 'skipped' });
    else if (failed !== undefined) this.failures.push(failed);
    else if (file !== undefined) this.notes.update(failedFile(file));
  }

  private readDetails(line: string): void {
    const heading = line.slice(2);
    const mayBeHeading = this.blankLines >= 2 && heading !== '';
    const at = mayBeHeading ? this.failures.findIndex((text) => `${text} `.startsWith(`${heading} `)) : -1;
    this.blankLines = line === '' ? this.blankLines + 1 : 0;
    if (at !== -1) {
      this.failures.splice(at, 1);
      this.notes.explain(this.notes.add({ title: pathOf(heading), status: 'failed', isFile: HOOK.test(heading) }));
    } else if (!NO_MESSAGE.test(line)) this.notes.hear(line);
  }
}

function pathOf(title: string): string {
  return title.replaceAll(' › ', ' > ');
}

/** Its lines for passing tests look like mocha's, so it is known by the rule below them. */
export const ava: Runner = {
  wakesOn: /^ {2}─$/,
  trouble: /^ {2}(?:`--fail-fast` is on|[✘×] (?:Timed out while running|Exiting due to SIGINT|Internal error))/,
  start(notes) {
    let run = new AvaRun(notes);
    return {
      read(line) {
        if (!run.read(line)) run = new AvaRun(notes);
      },
    };
  },
};

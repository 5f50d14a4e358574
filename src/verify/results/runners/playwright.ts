import type { NotedTest } from '../findings.js';
import { joinName, type Sighting, type SuiteNotes } from '../notes.js';
import { countsFirst } from '../tally.js';
import type { Runner } from './runner.js';

const STARTED = /^Running \d+ tests? using \d+ workers?/;
/** A project, a file, the test's place in it, and its groups and title. */
const TEST = String.raw`((?:\[(.*?)\] › )?(\S.*?):\d+:\d+ › (.+?))`;
const RESULT = new RegExp(String.raw`^ +(✓|✘|ok|x|-) +\d+ ${TEST}(?: \(retry #\d+\))?(?: \([\d.]+(?:ms|[smh])\))?$`);
const HEADING = new RegExp(String.raw`^ +\d+\) ${TEST}(?: ─+)?$`);
const SUMMED_UP = new RegExp(`^ {4}${TEST}(?: ─+)?$`);
const TOTAL = /^ {2}(\d+) (failed|interrupted|flaky|skipped|did not run|passed)(?: \(.*\))?$/;

class PlaywrightRun {
  /** By the text that holds their line, since titles may repeat. */
  private readonly tests = new Map<string, NotedTest>();
  private readonly errors = new Map<string, NotedTest>();
  private readonly totals: string[] = [];

  constructor(private readonly notes: SuiteNotes) {}

  read(line: string): void {
    const summedUp = this.totals.length > 0 ? SUMMED_UP.exec(line) : null;
    if (TOTAL.test(line)) this.totals.push(line);
    else if (summedUp) this.readSummary(summedUp.slice(1));
    else if (this.totals.length > 0) this.end();
    else this.readProgress(line);
  }

  private end(): void {
    const totals = this.totals.join();
    if (/interrupted|did not run/.test(totals)) this.notes.distrust();
    this.notes.end(countsFirst(totals.replace(/interrupted|did not run/g, 'skipped')));
  }

  /** A cross also marks a first try and a failure that is expected, so only the summary says what has failed. */
  private readProgress(line: string): void {
    const [, mark, ...test] = RESULT.exec(line) ?? [];
    const [, heading] = HEADING.exec(line) ?? [];
    if (mark !== undefined) this.note(test).status = mark === '-' ? 'skipped' : 'passed';
    else if (heading !== undefined) {
      const error = this.notes.draft({ title: heading, status: 'failed' });
      this.errors.set(heading, error);
      this.notes.explain(error);
    } else this.notes.hear(line);
  }

  private readSummary(parts: (string | undefined)[]): void {
    const [key = ''] = parts;
    const total = this.totals.at(-1) ?? '';
    const test = this.note(parts);
    test.status = total.endsWith('failed') ? 'failed' : total.endsWith('flaky') ? 'passed' : 'skipped';
    // A heading goes on with the step in which its test failed.
    const error = this.errors.get(key) ?? [...this.errors].find(([heading]) => heading.startsWith(`${key} › `))?.[1];
    test.message = error?.message;
  }

  private note([key = '', project, file, path = '']: (string | undefined)[]): NotedTest {
    const title = path.replaceAll(' › ', ' > ');
    const sighting: Sighting = { title, file, name: joinName(project, file, title), status: 'passed' };
    const test = this.tests.get(key) ?? this.notes.add(sighting);
    this.tests.set(key, test);
    return test;
  }
}

/** Its default reporter names every test, but where `CI` is set only the failures. */
export const playwright: Runner = {
  wakesOn: STARTED,
  trouble:
    /^(?:Testing stopped early after| {2}\d+ errors? (?:was|were) not a part of any test|Timed out waiting .* for the test suite)/,
  start(notes) {
    let run: PlaywrightRun | undefined;
    return {
      read(line) {
        if (notes.hasBegun) run?.read(line);
        if (!STARTED.test(line)) return;
        notes.begin();
        run = new PlaywrightRun(notes);
      },
    };
  },
};

import { parseObject } from '../../../core/fields.js';
import type { NotedTest, Status } from '../findings.js';
import { failedFile, joinName, MAX_MESSAGE, type SuiteNotes } from '../notes.js';
import { countOutcomes } from '../tally.js';
import type { Runner } from './runner.js';

const RUNNING = /^=== (?:RUN|CONT|NAME) +(\S+)/;
/** Output that does not end its line stands before the result. */
const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const PACKAGE = /^(ok {2}|FAIL)\t(\S+)(?:\t| \[(\w+) failed\])/;
const STATUSES: Record<string, Status> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' };

/** `go test -json` wraps each line of the verbose output, and mixes those of several packages. */
export function unwrapGoEvent(line: string): { package: string; line: string } | undefined {
  if (!line.startsWith('{"Time":"')) return undefined;
  const { Action, Package, Output } = parseObject(line) ?? {};
  if (typeof Action !== 'string' || typeof Package !== 'string') return undefined;
  return { package: Package, line: typeof Output === 'string' ? Output.trimEnd() : '' };
}

class GoPackage {
  private isVerbose = false;
  private current: NotedTest | undefined;
  private readonly unfinished = new Set<NotedTest>();

  constructor(private readonly notes: SuiteNotes) {}

  read(line: string): void {
    const { notes } = this;
    const [, started] = RUNNING.exec(line) ?? [];
    const [, word = '', finished] = (line.includes('--- ') && RESULT.exec(line)) || [];
    if (started !== undefined) {
      this.isVerbose = true;
      this.current = notes.find(started) ?? notes.add({ title: started, status: 'skipped' });
      if (line.startsWith('=== RUN')) this.unfinished.add(this.current);
    } else if (finished !== undefined) {
      this.current = notes.update({ title: finished, status: STATUSES[word] ?? 'failed' });
      this.unfinished.delete(this.current);
    } else if (/^(?:panic: |fatal error: )/.test(line)) {
      notes.distrust();
      if (this.current) notes.addToMessage(this.current, line);
    } else if (this.current && line.startsWith('    ')) {
      // Logs and errors look the same, and the error tends to come last.
      if (/^ +\S+\.go:\d+:/.test(line) && (this.current.message?.length ?? 0) > MAX_MESSAGE / 2)
        this.current.message = undefined;
      notes.addToMessage(this.current, line);
    }
  }

  /** The package is named after its tests. */
  end(name: string | undefined, hasFailed: boolean): void {
    const { notes } = this;
    if (this.unfinished.size > 0) notes.distrust();
    for (const test of this.unfinished) test.status = 'failed';
    this.hideParents();
    for (const test of notes.tests) test.name = joinName(name, test.title);
    const counts = countOutcomes(notes.tests.filter((test) => !test.isHidden));
    if (hasFailed && counts.failed === 0) {
      notes.distrust();
      if (name !== undefined) notes.add({ ...failedFile(name), file: undefined });
    }
    if (this.isVerbose) notes.end(counts, counts);
    else {
      notes.findings.hasUncountedSuite = true;
      notes.endUncounted();
    }
  }

  /** A parent has failed by itself if no child has, or if it has a message of its own. */
  private hideParents(): void {
    for (const test of this.notes.tests) {
      for (let end = test.title.indexOf('/'); end !== -1; end = test.title.indexOf('/', end + 1)) {
        const parent = this.notes.find(test.title.slice(0, end));
        if (parent) parent.isHidden ||= parent.status !== 'failed' || (test.status === 'failed' && !parent.message);
      }
    }
  }
}

/** Without -v, go names only the tests that fail, and counts none. */
export const go: Runner = {
  wakesOn: new RegExp(`^(?:=== RUN |--- (?:PASS|FAIL|SKIP): |# \\S+ \\[\\S+\\.test\\]$)|${PACKAGE.source}`),
  start(notes) {
    let current = new GoPackage(notes);
    /** The compiler's errors come long before the line that says that their package failed. */
    const buildErrors = new Map<string, NotedTest>();
    let building: NotedTest | undefined;

    function endUnbuilt(name: string, stage: string): void {
      // Up to Go 1.23, a package that cannot be set up keeps all others from running.
      if (stage !== 'build') notes.distrust();
      notes.add({ ...failedFile(name), file: undefined }).message = buildErrors.get(name)?.message;
      notes.end({});
    }

    return {
      read(line) {
        const [, verdict, name, stage] = PACKAGE.exec(line) ?? [];
        const [, built] = /^# (\S+?)(?:_test)?(?: \[\S+\])?$/.exec(line) ?? [];
        if (name !== undefined) {
          if (stage !== undefined) endUnbuilt(name, stage);
          else if (line.endsWith('[no tests to run]')) notes.end({});
          else current.end(name, verdict === 'FAIL');
          current = new GoPackage(notes);
        } else if (built !== undefined) {
          building = notes.draft(failedFile(built));
          buildErrors.set(building.name, building);
        } else if (building && /^\S+\.go:\d+/.test(line)) notes.addToMessage(building, line);
        else current.read(line);
      },
      finish() {
        if (notes.tests.length === 0) return;
        notes.distrust();
        current.end(undefined, false);
      },
    };
  },
};

import type { Status } from '../findings.js';
import { joinName } from '../notes.js';
import { countsFirst } from '../tally.js';
import type { Runner } from './runner.js';

const TARGET = /^ +(?:Running .*[\\/]([\w-]+)-[0-9a-f]{16}\)?|(Doc-tests [\w-]+))$/;
const STARTED = /^test (.+?)(?: - (?:should panic|compile(?: fail)?))? \.\.\.(?: (.*))?$/;
const TOTALS = /^test result: \w+\. \d+ passed/;
const STATUSES: Record<string, Status> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };
const LINE_NUMBER = / \(line (\d+)\)$/;
const lineOf = (title: string): number => Number(LINE_NUMBER.exec(title)?.[1] ?? 0);

export const cargo: Runner = {
  wakesOn: new RegExp(`^(?:running \\d+ tests?$|error: (?:(?:doc)?test failed|\\d+ targets? failed))|${TOTALS.source}`),
  trouble: /^(?:error: could not compile| +process didn't exit successfully)/,
  start(notes) {
    let target: string | undefined;
    let running: string | undefined;
    let hasStopped = false;

    function end(totals: string): void {
      // Examples in the documentation are known by their lines. They end in any order, and are numbered in this one.
      notes.tests.sort((a, b) => lineOf(a.title) - lineOf(b.title));
      for (const test of notes.tests) {
        test.title = test.title.replace(LINE_NUMBER, '');
        test.name = joinName(target, test.title);
      }
      notes.end(countsFirst(totals));
      [target, running] = [undefined, undefined];
    }

    function readTest(line: string): void {
      const [, started, rest] = STARTED.exec(line) ?? [];
      const [, failed] = /^---- (.+) stdout ----$/.exec(line) ?? /^(\S.*) --- FAILED$/.exec(line) ?? [];
      running = started ?? running;
      const status = STATUSES[/^(ok|FAILED|ignored)(?:$|, | <)/.exec(rest ?? line)?.[1] ?? ''];
      if (running !== undefined && status !== undefined) {
        notes.update({ title: running, status });
        running = undefined;
      } else if (failed !== undefined) {
        const test = notes.update({ title: failed, status: 'failed' });
        notes.explain(line.startsWith('----') ? test : undefined);
      } else if (line === 'failures:') notes.explain();
      else readOutput(line);
    }

    /** What a test printed before it panicked is not its message. */
    function readOutput(line: string): void {
      const [, thread = '', oldMessage] = /^thread '(.+?)' (?:\(\d+\) )?panicked at (?:'(.*))?/.exec(line) ?? [];
      const test = notes.find(thread);
      if (test?.status !== 'failed') {
        notes.hear(line);
        return;
      }
      test.message = undefined;
      notes.explain(test);
      notes.hear(oldMessage ?? '');
    }

    return {
      read(line) {
        const [, binary, docs] = TARGET.exec(line) ?? [];
        if (binary ?? docs) target = binary ?? docs;
        else if (/^running \d+ tests?$/.test(line)) notes.begin();
        else if (TOTALS.test(line)) end(line);
        else if (/^error: (?:doc)?test failed/.test(line)) hasStopped = true;
        // Only --no-fail-fast goes on to the other targets, and it ends with this line.
        else if (/^error: \d+ targets? failed/.test(line)) hasStopped = false;
        else if (notes.hasBegun) readTest(line);
      },
      finish() {
        if (hasStopped) notes.distrust();
      },
    };
  },
};

import type { NotedTest, Status } from '../findings.js';
import { joinName } from '../notes.js';
import { completeCounts, countsFirst } from '../tally.js';
import type { Runner } from './runner.js';

const STARTED = /^ +Starting \d+ tests? across \d+ binar/;
const RESULT = /^ *(?:TRY \d+ )?([A-Z][A-Z+ -]*?) \[[ \d.s]+\] (?:\([ \d/─-]+\) )?(\S+) (\S.*)$/;
const TOTALS = /^ +Summary \[.*?\] (\d+)(\/\d+)? tests? run: (.*)$/;
/** Any other word is a way to fail, such as a signal's name. */
const STATUSES: Record<string, Status> = { PASS: 'passed', LEAK: 'passed', 'TIMEOUT-PASS': 'passed', SKIP: 'skipped' };
const PROGRESS = /^(?:START|SLOW|RETRY|DELAY|SETUP|TERMINATING)/;

export const nextest: Runner = {
  wakesOn: new RegExp(`${STARTED.source}|${TOTALS.source}`),
  start(notes) {
    let latest: NotedTest | undefined;

    function readResult([, word = '', binary, title = '']: RegExpExecArray): void {
      if (PROGRESS.test(word)) return;
      latest = notes.update({ title, name: joinName(binary, title), status: 'passed' });
      // The last try counts.
      latest.status = STATUSES[word] ?? 'failed';
      notes.explain();
    }

    /** Skipped tests are named only on request. They did not run, so their names are not missed. */
    function end([, run, planned, text = '']: RegExpExecArray): void {
      if (planned !== undefined) notes.distrust();
      const { passed, skipped } = completeCounts(countsFirst(text.replace(/\(.*?\)/g, '')));
      const ran = notes.tests.filter(({ status }) => status !== 'skipped');
      const listed = { total: ran.length + skipped, failed: ran.filter(({ status }) => status === 'failed').length };
      notes.end({ passed, failed: Number(run) - passed, skipped }, listed);
    }

    return {
      read(line) {
        const [result, totals] = [RESULT.exec(line), TOTALS.exec(line)];
        if (STARTED.test(line)) notes.begin();
        else if (totals) end(totals);
        else if (!notes.hasBegun) return;
        else if (result) readResult(result);
        else if (latest && /^ *thread '.*' (?:\(\d+\) )?panicked at /.test(line)) {
          latest.message = undefined;
          notes.explain(latest);
        } else notes.hear(line);
      },
    };
  },
};

import type { EndedRun } from '../landing/ended-run.js';
import { earlierRuns } from '../landing/ended-run.js';
import { describeEvidence } from '../report/evidence.js';
import { describeTests, listSome } from '../report/phrases.js';
import { joinParts, section, type Writer } from './text.js';

/** What a reviewer needs to know of one run. The limits keep it within `TEXT_LIMIT`, even if all of it must be escaped. */
export function describeRun(run: EndedRun, write: Writer): string {
  const { task, evidence, notes } = run.result;
  const followUps = [run, ...earlierRuns(run)].flatMap(({ view }) => view.started.followUp ?? []).reverse();
  const list = (lines: string[]): string =>
    listSome(lines, 5, (line) => write.line(line, 400))
      .map((line) => `- ${line}`)
      .join('\n');
  return joinParts([
    task.trim() !== '' && section('Task', write.quote(task, 2000)),
    section('Asked for later', list(followUps)),
    section('Evidence', list([describeEvidence(evidence), `Tests: ${describeTests(run.result)}`])),
    section("The agent's notes", list(notes)),
    'An agent did this work, supervised by Chaperone.',
  ]);
}

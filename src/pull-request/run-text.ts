import { describeRequirement, gapsFirst } from '../core/requirements.js';
import type { EndedRun } from '../landing/ended-run.js';
import { earlierRuns } from '../landing/ended-run.js';
import { describeAgents } from '../report/agents.js';
import { describeEvidence } from '../report/evidence.js';
import { labelMark, listSomeMarks } from '../report/marks.js';
import { describeTests, listSome } from '../report/phrases.js';
import { joinParts, section, type Writer } from './text.js';

/** What a reviewer needs to know of one run. The limits keep it within `TEXT_LIMIT`, even if all of it must be escaped. */
export function describeRun(run: EndedRun, write: Writer): string {
  const { task, evidence, notes, review } = run.result;
  const followUps = [run, ...earlierRuns(run)].flatMap(({ view }) => view.started.followUp ?? []).reverse();
  const agents = describeAgents(run.result.agents);
  const marks = listSomeMarks(evidence, 4, labelMark);
  const requirements = gapsFirst(review?.requirements).map((requirement) => describeRequirement(requirement, 115));
  const list = (lines: string[], limit = 5): string =>
    listSome(lines, limit, (line) => write.line(line, 400))
      .map((line) => `- ${line}`)
      .join('\n');
  return joinParts([
    task.trim() !== '' && section('Task', write.quote(task, 2000)),
    section('Asked for later', list(followUps)),
    section('Evidence', list([describeEvidence(evidence), `Tests: ${describeTests(run.result)}`])),
    section('Lines to read', list(marks, marks.length)),
    section('What the task asks for, by the reviewing model', list(requirements, 10)),
    section("The agent's notes", list(notes)),
    agents ? `${agents}. Chaperone supervised the work.` : 'An agent did this work, supervised by Chaperone.',
  ]);
}

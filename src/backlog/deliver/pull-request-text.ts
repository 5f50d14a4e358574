// What a reviewer reads of a backlog.

import type { BacklogTask, BacklogTaskState } from '../../core/backlog.js';
import { plural } from '../../core/text.js';
import { joinParts, section, TEXT_LIMIT, type Text, type Writer } from '../../pull-request/text.js';
import { describeAgents } from '../../report/agents.js';
import { labelMark, listSomeMarks } from '../../report/marks.js';
import { listSome } from '../../report/phrases.js';
import { byNeedOfReader, needsReader } from '../report/reading-order.js';
import type { BranchCommit, SettledBranch } from './settled.js';

/** A task's own summary is for its user, and may name commands and folders. */
const WHY_LEFT_OUT: Record<BacklogTaskState, string | undefined> = {
  merged: 'the branch had its change already',
  running: 'not finished yet',
  waiting: 'not finished yet',
  failed: 'failed',
  escalated: 'waits for a person',
  blocked: 'needs a task that is not done',
  unchanged: 'passed its checks without a change',
  dropped: 'dropped',
  done: undefined,
};

/** How much is told of each task, and of how many. The first that fits is taken. */
const DETAILS = [
  { notes: 20, marks: 10, width: 1500, tasks: 1000 },
  { notes: 3, marks: 3, width: 300, tasks: 1000 },
  { notes: 0, marks: 1, width: 100, tasks: 1000 },
  { notes: 0, marks: 1, width: 100, tasks: 100 },
];
const LEAST = { notes: 0, marks: 1, width: 40, tasks: 10 };

type Detail = typeof LEAST;

export function describeForReviewer(branch: Pick<SettledBranch, 'result' | 'commits'>, write: Writer): Text {
  const ofTasks = branch.commits.filter(({ task }) => task);
  const [first] = ofTasks.length > 0 ? ofTasks : branch.commits;
  const more = ofTasks.length > 1 ? `, and ${plural(ofTasks.length - 1, 'more task')}` : '';
  const title = write.title(`${first?.subject}${more}`);
  for (const detail of DETAILS) {
    const body = renderBody(branch, write, detail);
    if (body.length <= TEXT_LIMIT) return { title, body };
  }
  return { title, body: renderBody(branch, write, LEAST) };
}

function renderBody(
  { result, commits }: Pick<SettledBranch, 'result' | 'commits'>,
  write: Writer,
  detail: Detail,
): string {
  const line = (text: string): string => write.line(text, detail.width);
  const list = <Item>(items: Item[], describe: (item: Item) => string): string =>
    listSome(items, detail.tasks, describe)
      .map((item) => `- ${item}`)
      .join('\n');
  const notesOf = ({ notes }: BacklogTask): string[] =>
    detail.notes === 0 && notes.length > 0
      ? [`${plural(notes.length, 'note')} of its agent, for which there is no room here`]
      : listSome(notes, detail.notes, (note) => `Agent's note: ${line(note)}`);
  const item = (head: string, facts: string[]): string => [head, ...facts].join('\n  - ');

  function describeCommit({ commit, subject, task }: BranchCommit): string {
    const id = commit.slice(0, 12);
    if (!task) return `${line(subject)} (${id})`;
    return item(`**${line(task.title) || line(task.id)}** (${id})`, [
      ...[task.evidence, describeAgents(task.agents)].flatMap((fact) => (fact ? [line(fact)] : [])),
      ...listSomeMarks(task, detail.marks, (mark) => line(labelMark(mark))),
      ...(task.state === 'merged' ? [] : unfinishedChange(task)),
      ...notesOf(task),
    ]);
  }
  function unfinishedChange({ state, question }: BacklogTask): string[] {
    if (state === 'done') return [];
    return ['A change to it was asked for, and is not in this pull request', ...asked(question)];
  }
  function asked(question: string | null): string[] {
    return question ? [`Open question: ${line(question)}`] : [];
  }
  function describeLeftOut(task: BacklogTask): string {
    const why = task.question ? 'waits for an answer' : WHY_LEFT_OUT[task.state];
    const notes = task.state === 'dropped' ? [] : notesOf(task);
    return item(`**${line(task.title) || line(task.id)}**: ${why}`, [...asked(task.question), ...notes]);
  }

  const ofTasks = commits.flatMap(({ task, ...commit }) => (task ? [{ ...commit, task }] : []));
  const toRead = ofTasks.filter(({ task }) => needsReader(task)).sort((a, b) => byNeedOfReader(a.task, b.task));
  const others = ofTasks.filter(({ task }) => !needsReader(task));
  const byHand = commits.filter(({ task }) => !task);
  const included = new Set<string | null>(commits.map(({ commit }) => commit));
  const leftOut = result.tasks.filter((task) => !included.has(task.commit) && WHY_LEFT_OUT[task.state]);
  return joinParts([
    `${plural(ofTasks.length, 'task')}, one commit each. Agents did the work, supervised by Chaperone.`,
    section('Read these first', list(toRead, describeCommit)),
    section(toRead.length > 0 ? 'Other tasks' : 'Tasks', list(others, describeCommit)),
    section('Other commits', list(byHand, describeCommit)),
    section('Left out', list(leftOut, describeLeftOut)),
  ]);
}

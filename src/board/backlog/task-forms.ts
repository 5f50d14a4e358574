// Reply and Drop, each with the words for what it does to this task.
import { isLive } from '../../backlog/query.js';
import { hasLanded, holdsItsTasks } from '../../backlog/report/html/review.js';
import { findRefusal } from '../../backlog/schedule/requests.js';
import { taskOf } from '../../backlog/schedule/state.js';
import type { BacklogTask, BacklogTaskState } from '../../core/backlog.js';
import { oneLine } from '../../core/text.js';
import { markup } from '../../report/markup.js';
import { listSome } from '../../report/phrases.js';
import type { ListedBacklog } from '../survey.js';
import type { Form } from '../views/form.js';
import { listDropped, stampOfDrop, stampOfReply } from './seen.js';

const GOES_ON = 'Its agent goes on from where it stopped.';
const WITH_THE_TASK = 'Its agent gets this with the task.';
const REVISES = 'Its agent changes the work, and the new commit replaces this one.';

const REPLY_EFFECTS: Record<BacklogTaskState, string> = {
  escalated: GOES_ON,
  failed: GOES_ON,
  unchanged: GOES_ON,
  merged: REVISES,
  running: 'Its agent gets this once its run has ended.',
  waiting: WITH_THE_TASK,
  blocked: WITH_THE_TASK,
  dropped: 'The task comes back, and its agent gets this.',
  done: 'An agent does the task anew, and gets this with it.',
};

/** Only those that the backlog would obey. */
export function listTaskForms(backlog: ListedBacklog, task: BacklogTask): Form[] {
  const { state } = backlog;
  const { id } = task;
  // A live backlog's branch may be caught in a move, and its forms must not flicker.
  if (!(holdsItsTasks(backlog) || isLive(state)) || hasLanded(backlog, task)) return [];
  const takesReply = findRefusal(state, { kind: 'reply', task: id, text: '' }) === undefined;
  const change = `Task ${id} has changed since you opened this page.`;
  return [
    ...(takesReply ? [replyForm(backlog, task, change)] : []),
    ...(takesDrop(backlog, id) ? [dropForm(backlog, task, change)] : []),
  ];
}

/** A drop takes along the tasks that need this one, so none of those may have landed. */
function takesDrop(backlog: ListedBacklog, id: string): boolean {
  const { state } = backlog;
  if (taskOf(state, id).droppedWith !== undefined) return false;
  if (findRefusal(state, { kind: 'drop', tasks: [id] }) !== undefined) return false;
  return !listDropped(state, id).some((each) =>
    hasLanded(backlog, { commit: taskOf(state, each).merged?.commit ?? null }),
  );
}

function replyForm({ state }: ListedBacklog, task: BacklogTask, change: string): Form {
  const { id, question, commit } = task;
  const effect = task.state === 'done' && commit !== null ? REVISES : REPLY_EFFECTS[task.state];
  const label = question === null ? 'Reply' : 'Answer';
  const hint = `${question === null ? 'Reply to' : 'Answer'} task ${id}. ${effect}`;
  return {
    action: 'reply',
    label,
    fullLabel: `${label}: task ${id}`,
    isPrimary: question !== null,
    data: { task: id, seen: stampOfReply(state, id), change: `${change} Send your reply all the same? ${effect}` },
    field: markup`<textarea name="text" data-draft="reply-${id}" rows="1" required placeholder="${hint}" aria-label="${hint}"></textarea>`,
  };
}

function dropForm({ state, result }: ListedBacklog, { id, commit, state: shown }: BacklogTask, change: string): Form {
  const name = (each: string): string => `${each}, “${oneLine(taskOf(state, each).task.title, 80)}”`;
  const along = listDropped(state, id).slice(1);
  const question = [
    `Drop task ${name(id)}?`,
    commit !== null && `Its commit leaves ${result.branch}, and the later ones are checked again.`,
    shown === 'running' && 'Its run is stopped.',
    along.length > 0 && `These need it, and are dropped with it:\n${listSome(along, 8, name).join('\n')}`,
  ];
  const data = { task: id, seen: stampOfDrop(state, id), change, question: question.filter(Boolean).join('\n') };
  return { action: 'drop', label: 'Drop', fullLabel: `Drop: task ${id}`, data };
}

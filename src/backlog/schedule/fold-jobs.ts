// What the start, the progress and the end of a run do to the state.

import { NO_USAGE } from '../../core/fold.js';
import type { Usage } from '../../core/result.js';
import { countTokens, knownCost } from '../../core/usage.js';
import { isCheckFault } from './endings.js';
import type { EventOf, Next } from './events.js';
import { blockDependents, change, FRESH, freeDependents, offerIfReady, survey, without } from './graph.js';
import { withoutLeast } from './heap.js';
import type { TaskRun } from './past.js';
import { type BacklogState, nextReady, placeOf, type TaskState } from './state.js';
import { itemAt } from './table.js';

const MOST_NOTES = 50;
/** Only a drop takes accepted work off the branch, since only that looks after the tasks which need it. */
const NOTHING_LEFT = {
  why: 'After your reply, its agent left no change at all. If you want none, drop the task.',
  detail: '',
};

export function adopt(draft: BacklogState, event: EventOf<'adopted'>): void {
  startJob(draft, { ...event, type: 'job_started', maxCost: null }, event.isInherited ? -1 : draft.revision);
}

export function startJob(
  draft: BacklogState,
  { task, runId, maxCost, maxTokens, at }: EventOf<'job_started'>,
  revision: number = draft.revision,
): void {
  const place = placeOf(draft, task);
  const { runs, replies } = itemAt(draft.tasks, place);
  const run = {
    runId,
    maxCost,
    maxTokens,
    usage: NO_USAGE,
    startedAt: at,
    began: true,
    revision,
    replies: replies.length,
  };
  stopWaiting(draft, place, { phase: 'working', runs: [...runs, run], settledIn: undefined });
  draft.working = [...draft.working, place];
}

export function stopWaiting(draft: BacklogState, place: number, changes: Partial<TaskState>): void {
  const wasNext = nextReady(draft) === place;
  change(draft, place, changes);
  if (wasNext) draft.ready = withoutLeast(draft.ready);
  // The job was adopted, a person chose it, or another release chose another order.
  else if (!draft.rebuild) survey(draft);
}

export function noteProgress(draft: BacklogState, { task, usage, doing, held }: EventOf<'progress'>): void {
  const place = placeOf(draft, task);
  updateRun(draft, place, usage);
  change(draft, place, { live: { doing, held } });
}

/** What was spent stays spent, even if a lost run can no longer say so. */
function updateRun(draft: BacklogState, place: number, usage: Usage, more: Partial<TaskRun> = {}): void {
  const { runs } = itemAt(draft.tasks, place);
  const run = runs.at(-1);
  if (!run) return;
  const kept =
    knownCost(usage) < knownCost(run.usage) || countTokens(usage) < countTokens(run.usage) ? run.usage : usage;
  draft.spentUsd += knownCost(kept) - knownCost(run.usage);
  draft.spentTokens += countTokens(kept) - countTokens(run.usage);
  change(draft, place, { runs: [...runs.slice(0, -1), { ...run, usage: kept, ...more }] });
}

export function endJob(draft: BacklogState, { task, runId, usage, ending, next, at }: EventOf<'job_ended'>): void {
  const place = placeOf(draft, task);
  const began = ending.kind === 'ended' || ending.began;
  updateRun(draft, place, usage, { endedAt: itemAt(draft.tasks, place).runs.at(-1)?.endedAt ?? at, began });
  draft.working = without(draft.working, place);
  const { lossesInARow, continues, trouble, runs, replies, heard, notes } = itemAt(draft.tasks, place);
  const told = runs.at(-1)?.replies ?? heard;
  // A run that was cut short may not have come to its reply, so the next one is told again.
  const hasHeard = ending.kind === 'ended' && (next !== 'continue' || told < replies.length);
  const problem =
    ending.kind === 'lost'
      ? { why: ending.why, detail: '' }
      : { why: ending.digest.summary, detail: ending.digest.detail };
  // A fresh worktree starts from the branch as it is after the cure, and holds nothing of the setup that failed.
  const startsAfresh =
    !continues && ending.kind === 'ended' && isCheckFault(ending.digest) && !ending.digest.hasChanges;
  change(draft, place, {
    live: undefined,
    heard: hasHeard ? told : heard,
    notes: ending.kind === 'ended' ? withNotes(notes, ending.digest.notes) : notes,
    continues: began && next !== 'merge' && !startsAfresh ? { runId } : continues,
    trouble: next === 'merge' || next === 'continue' ? trouble : problem,
    ...(ending.kind === 'lost'
      ? { lossesInARow: draft.halt ? 0 : lossesInARow + 1 }
      : { lossesInARow: 0, digest: { ...ending.digest, runId }, work: ending.work ?? undefined }),
  });
  moveOn(draft, place, next);
}

/** A run that resumes another repeats its notes. */
function withNotes(notes: readonly string[], more: string[] = []): string[] {
  return [...new Set([...notes, ...more])].slice(-MOST_NOTES);
}

export function moveOn(draft: BacklogState, place: number, next: Next): void {
  if (next === 'merge') {
    change(draft, place, { phase: 'passed' });
    draft.queue = [...draft.queue, place];
    return;
  }
  const before = itemAt(draft.tasks, place);
  change(draft, place, { work: undefined, isRequeued: undefined, ...standingAfter(before, next) });
  if (itemAt(draft.tasks, place).phase === 'waiting') offerIfReady(draft, place);
  else if (next !== 'unchanged') blockDependents(draft, place);
  else if (!before.blocksNothing) freeDependents(draft, place);
}

function standingAfter({ failedAttempts, isRevising }: TaskState, next: Exclude<Next, 'merge'>): Partial<TaskState> {
  if (next === 'continue') return { phase: 'waiting' };
  const attemptEnd = { ...FRESH, failedAttempts: failedAttempts + 1, continues: undefined };
  // The next attempt starts without the notes, as it starts without the work that they are about.
  if (next === 'retry') return { ...attemptEnd, phase: 'waiting', ...(!isRevising && { notes: [] }) };
  const end = { ...attemptEnd, isRevising: undefined };
  if (next === 'unchanged' && isRevising)
    return { ...end, phase: 'waiting', unrevised: 'escalated', trouble: NOTHING_LEFT };
  if (next === 'unchanged')
    return { ...end, phase: next, blocksNothing: true, accepted: undefined, trouble: undefined };
  if (next === 'dropped') return { ...end, phase: next, trouble: undefined };
  return isRevising ? { ...end, phase: 'waiting', unrevised: next } : { ...end, phase: next };
}

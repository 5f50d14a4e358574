// What the events of the merge queue do to the state.

import { isRefusalOfHook } from '../../core/hook-refusal.js';
import type { EventOf, MergedWork, MergeSetback } from './events.js';
import { moveOn, stopWaiting } from './fold-jobs.js';
import { handBackOf } from './fold-requests.js';
import { change, freeDependents, leaveFlight, survey } from './graph.js';
import type { Accepted } from './past.js';
import { type BacklogState, placeOf, type TaskState } from './state.js';
import { itemAt } from './table.js';

export function requeue(draft: BacklogState, { task }: EventOf<'requeued'>): void {
  const place = placeOf(draft, task);
  stopWaiting(draft, place, { phase: 'passed', isRequeued: true });
  draft.queue = [...draft.queue, place];
}

export function holdBack(draft: BacklogState, { task }: EventOf<'held_back'>): void {
  const place = placeOf(draft, task);
  const { runs, isRequeued } = itemAt(draft.tasks, place);
  leaveFlight(draft, place);
  const continues = isRequeued ? undefined : { runId: runs.at(-1)?.runId };
  change(draft, place, { phase: 'waiting', continues, work: undefined, isRequeued: undefined });
  survey(draft);
}

export function startMerge(draft: BacklogState, { tasks }: EventOf<'merge_started'>): void {
  const places = tasks.map((id) => placeOf(draft, id));
  for (const place of places) leaveFlight(draft, place);
  draft.merging = places;
}

export function noteMerged(draft: BacklogState, event: EventOf<'merged'>): void {
  const { task, runId, commit } = event;
  const place = placeOf(draft, task);
  const entry = itemAt(draft.tasks, place);
  const { phase, digest, accepted, blocksNothing } = entry;
  const isSameWork = accepted?.runId === runId;
  if (!isSameWork && digest?.runId === runId && digest.fixed?.length) draft.fixed = [...draft.fixed, ...digest.fixed];
  leaveFlight(draft, place);
  change(draft, place, {
    phase: 'merged',
    merged: { runId, commit },
    accepted: acceptedOf(entry, { isChecked: draft.limits.mergeBatch === 1, ...event }),
    continues: undefined,
    live: undefined,
    isRequeued: undefined,
    isRevising: undefined,
    droppedWith: undefined,
    ...(!(isSameWork && entry.unrevised) && { trouble: undefined, unrevised: undefined }),
  });
  draft.line = [...draft.line, place];
  if (!isSameWork) draft.unreleased = [...draft.unreleased, place];
  // Otherwise a person merged it, and it may have been ready, or have blocked others.
  if (phase === 'passed' && !blocksNothing) freeDependents(draft, place);
  else survey(draft);
}

function acceptedOf({ accepted, digest, work }: TaskState, merged: MergedWork): Accepted | undefined {
  const { runId, commit, isChecked = false } = merged;
  const earlier = accepted?.runId === runId ? accepted : undefined;
  const source = digest?.runId === runId ? digest : earlier;
  const shown = { evidence: source?.evidence, level: source?.level, lines: source?.lines, agents: source?.agents };
  if (commit !== null) return { runId, commits: merged.commits ?? [commit], hasLanded: true, isChecked, ...shown };
  // The task that holds this change may be dropped, so the work is kept all the same.
  if (earlier) return { ...earlier, isChecked: false };
  return work === undefined ? undefined : { runId, commits: [work], hasLanded: false, isChecked: false, ...shown };
}

export function startPublishing(draft: BacklogState): void {
  draft.isBranchBusy = true;
  if (draft.rebuild) draft.rebuild = { ...draft.rebuild, mayBePublished: true };
}

export function endRebuild(draft: BacklogState): void {
  Object.assign(draft, { rebuild: undefined, isBranchBusy: false });
  survey(draft);
}

export function splitBatch(draft: BacklogState): void {
  const middle = Math.ceil(draft.merging.length / 2);
  draft.halves = [draft.merging.slice(0, middle), draft.merging.slice(middle), ...draft.halves];
  draft.merging = [];
}

export function setBack(draft: BacklogState, { task, setback, next }: EventOf<'set_back'>): void {
  const place = placeOf(draft, task);
  const entry = itemAt(draft.tasks, place);
  const { runs, work = '', handBacks, isRequeued, accepted } = entry;
  leaveFlight(draft, place);
  const own = { runId: runs.at(-1)?.runId ?? '', handBack: { ...setback, work } };
  change(draft, place, {
    continues: isRequeued && accepted ? handBackOf(accepted, setback) : own,
    handBacks: isRequeued ? 1 : handBacks + 1,
    // A person's commits are kept as they are. An agent's work is now its agent's to make fit.
    ...(isRequeued && !entry.task.isByHand && { accepted: undefined, unrevised: undefined, trouble: undefined }),
    // A change that was asked for and never made is asked for again.
    ...(isRequeued && entry.unrevised && { heard: entry.replies.length - 1 }),
    ...(next !== 'continue' && { trouble: entry.task.isByHand ? misfitOf(setback) : troubleOf(setback) }),
  });
  moveOn(draft, place, next);
}

function misfitOf(setback: MergeSetback): TaskState['trouble'] {
  const problem = setback.conflicts.length > 0 ? 'conflicts with' : 'fails the checks on';
  return { why: `What you committed by hand ${problem} the rebuilt branch.`, detail: troubleOf(setback)?.detail ?? '' };
}

function troubleOf({ conflicts, failures }: MergeSetback): TaskState['trouble'] {
  if (conflicts.length > 0)
    return { why: 'Its work passed, but kept conflicting with the branch.', detail: conflicts.join('\n') };
  const detail = failures.map(({ command, outputTail }) => `${command}\n${outputTail}`).join('\n');
  if (failures.every(isRefusalOfHook))
    return { why: "Its work passed, but the project's commit hooks kept refusing it.", detail };
  return { why: 'Its work passed alone, but kept failing the checks together with the branch.', detail };
}

export function giveUpMerge(draft: BacklogState, { why }: EventOf<'merge_given_up'>): void {
  Object.assign(draft, {
    queue: [...draft.merging, ...draft.queue],
    merging: [],
    mergeFault: true,
    isBranchBusy: false,
  });
  draft.halt ??= { cause: 'fault', why };
}

// What a reply, a drop and an update do to the state. Each only changes the base or the line, and the merge queue does the rest.
import type { BacklogEvent, CommitsByHand, MergeSetback, Request } from './events.js';
import { change, FRESH, leaveFlight, newEntry, survey } from './graph.js';
import type { Accepted } from './past.js';
import { findDroppedWith } from './requests.js';
import { type BacklogState, type Continuation, findMisfits, placeOf, type TaskState } from './state.js';
import { itemAt, tableOf } from './table.js';

type RequestOf<Kind> = Extract<Request, { kind: Kind }>;

export function noteBranch(
  draft: BacklogState,
  { tip, byHand, line }: Extract<BacklogEvent, { type: 'branch_read' }>,
): void {
  const { rebuild } = draft;
  const added = byHand.map((commits) => addByHand(draft, commits));
  Object.assign(draft, { seenTip: tip, isBranchBusy: false });
  if (rebuild) draft.rebuild = { from: tip, order: [...rebuild.order, ...added], mayBePublished: false };
  if (line) draft.line = line.map((id) => placeOf(draft, id));
  if (added.length > 0) survey(draft);
}

function addByHand(draft: BacklogState, { id, title, commits }: CommitsByHand): number {
  const place = draft.places.size;
  const text = `${title}\n\nA person made this change by hand, in: ${commits.join(' ')}`;
  const entry: TaskState = {
    ...newEntry({ id, title, text, needs: [], done: false, isByHand: true }),
    accepted: { runId: '', commits, hasLanded: true, isChecked: false },
    ...(!draft.rebuild && { phase: 'merged', merged: { runId: '', commit: commits.at(-1) ?? null } }),
  };
  draft.places = new Map([...draft.places, [id, place]]);
  draft.dependents = [...draft.dependents, []];
  draft.tasks = tableOf([...draft.tasks.flat(), entry]);
  return place;
}

export function obey(draft: BacklogState, requestId: string): void {
  const request = draft.asked.find((asked) => asked.requestId === requestId)?.request;
  settleRequest(draft, requestId, null);
  if (request?.kind === 'reply') reply(draft, request);
  else if (request?.kind === 'drop') drop(draft, request);
  else if (request?.kind === 'update') update(draft, request);
  draft.mayMoveCheckout = true;
  retryMisfits(draft);
  survey(draft);
}

export function settleRequest(draft: BacklogState, requestId: string, refusal: string | null): void {
  draft.asked = draft.asked.filter((asked) => asked.requestId !== requestId);
  draft.answered = { ...draft.answered, [requestId]: refusal };
}

function reply(draft: BacklogState, { task, text }: RequestOf<'reply'>): void {
  const place = placeOf(draft, task);
  if (itemAt(draft.tasks, place).phase === 'dropped') bringBack(draft, place);
  takeOff(draft, [place]);
  const entry = itemAt(draft.tasks, place);
  change(draft, place, { replies: [...entry.replies, text], olderNotes: entry.notes, settledIn: undefined });
  // Its run is left to end, and another then follows it.
  if (entry.phase === 'working') return;
  leaveFlight(draft, place);
  change(draft, place, {
    ...FRESH,
    phase: 'waiting',
    continues: continuationFor(entry),
    isRevising: entry.accepted !== undefined,
    unrevised: undefined,
    isRequeued: undefined,
    work: undefined,
    trouble: undefined,
  });
}

/** Where the agent's conversation stands. */
function continuationFor({
  phase,
  continues,
  accepted,
  isRevising,
  unrevised,
  runs,
}: TaskState): Continuation | undefined {
  const runId = runs.findLast(({ began }) => began)?.runId;
  if (continues && phase !== 'passed') return continues;
  if (accepted && !isRevising && !unrevised) return handBackOf(accepted, { conflicts: [], failures: [] });
  return runId === undefined || phase === 'done' ? undefined : { runId };
}

export function handBackOf({ runId, commits }: Accepted, setback: MergeSetback): Continuation {
  return { ...(runId !== '' && { runId }), handBack: { ...setback, work: commits.at(-1) ?? '' } };
}

function drop(draft: BacklogState, { tasks }: RequestOf<'drop'>): void {
  const dropped = findDroppedWith(draft, tasks);
  takeOff(draft, [...dropped.keys()]);
  for (const [place, droppedWith] of dropped) {
    change(draft, place, { droppedWith, unrevised: undefined, settledIn: undefined, held: undefined });
    if (itemAt(draft.tasks, place).phase !== 'working') setAside(draft, place, { phase: 'dropped' });
  }
}

function setAside(draft: BacklogState, place: number, changes: Partial<TaskState>): void {
  leaveFlight(draft, place);
  const idle = { continues: undefined, work: undefined, trouble: undefined };
  change(draft, place, { ...FRESH, ...idle, isRequeued: undefined, isRevising: undefined, ...changes });
}

/** Those that were dropped only for its sake come back with it, unless they need another dropped task. */
export function bringBack(draft: BacklogState, place: number): void {
  const { id } = itemAt(draft.tasks, place).task;
  for (const [other, entry] of draft.tasks.flat().entries()) {
    if (entry.phase === 'dropped' && (other === place || entry.droppedWith === id)) {
      change(draft, other, {
        ...FRESH,
        phase: 'waiting',
        droppedWith: undefined,
        settledIn: undefined,
        ...revisionOwed(entry),
      });
    }
  }
}

/** A drop may have overtaken a reply. The accepted work lacks it then, so it goes to its agent before the branch. */
function revisionOwed({ accepted, runs, replies, heard }: TaskState): Partial<TaskState> {
  const told = runs.find(({ runId }) => runId === accepted?.runId)?.replies ?? heard;
  if (!accepted || told === replies.length) return {};
  return { isRevising: true, heard: told, continues: handBackOf(accepted, { conflicts: [], failures: [] }) };
}

function update(draft: BacklogState, { base, baseBranch, landed }: RequestOf<'update'>): void {
  draft.baseBranch = baseBranch;
  if (base === draft.base) return;
  cutAt(draft, 0);
  draft.base = base;
  for (const place of landed.map((id) => placeOf(draft, id))) {
    const { phase, accepted, isRevising } = itemAt(draft.tasks, place);
    if (!accepted || isRevising || phase === 'dropped' || phase === 'working') continue;
    const doneBecause = `its work is in ${baseBranch}`;
    setAside(draft, place, {
      phase: 'done',
      doneBecause,
      held: { runId: accepted.runId, commit: base, branch: baseBranch },
      blocksNothing: true,
      accepted: undefined,
      unrevised: undefined,
    });
  }
}

/** Starts a rebuild from the first of these tasks that is on the branch. */
function takeOff(draft: BacklogState, places: number[]): void {
  const leaving = new Set(places);
  const first = draft.line.findIndex((place) => leaving.has(place));
  if (first >= 0) cutAt(draft, first);
}

/** The cut goes back to a checked commit, since the branch ends there if no task lands after it. */
function cutAt(draft: BacklogState, first: number): void {
  const isChecked = (place: number): boolean => itemAt(draft.tasks, place).accepted?.isChecked === true;
  const kept = draft.line.slice(0, first).findLastIndex(isChecked) + 1;
  const taken = draft.line.slice(kept);
  draft.line = draft.line.slice(0, kept);
  for (const place of taken) change(draft, place, { phase: 'waiting', merged: undefined });
  const { from = draft.seenTip, order = [] } = draft.rebuild ?? {};
  draft.rebuild = { from, order: [...new Set([...taken, ...order])], mayBePublished: false };
}

/** Whatever a person has done since, their commits may fit now. */
export function retryMisfits(draft: BacklogState): void {
  for (const { task } of findMisfits(draft)) change(draft, placeOf(draft, task.id), { ...FRESH, phase: 'waiting' });
}

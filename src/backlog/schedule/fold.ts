// Adds a backlog's events up. Nothing is decided here, and no state is changed in place.
import { NO_USAGE } from '../../core/fold.js';
import { isRefusalOfHook } from '../../core/hook-refusal.js';
import type { Usage } from '../../core/result.js';
import { hasOwnChecks, type Task } from '../task.js';
import { haltFor, isCheckFault } from './endings.js';
import type { BacklogEvent, BacklogStarted, MergedWork, MergeSetback, Next, SettledTerms, Stamped } from './events.js';
import { bringBack, handBackOf, noteBranch, obey, retryMisfits, settleRequest } from './fold-requests.js';
import {
  blockDependents,
  change,
  FRESH,
  freeDependents,
  leaveFlight,
  newEntry,
  offerIfReady,
  survey,
  without,
} from './graph.js';
import { withoutLeast } from './heap.js';
import type { Accepted, TaskRun } from './past.js';
import {
  type BacklogState,
  headOf,
  inFlight,
  nextReady,
  placeOf,
  type RehearsalState,
  type TaskState,
} from './state.js';
import { itemAt, tableOf } from './table.js';

type EventOf<Type> = Stamped<Extract<BacklogEvent, { type: Type }>>;

const MOST_NOTES = 50;
/** Only a drop takes accepted work off the branch, since only that looks after the tasks which need it. */
const NOTHING_LEFT = {
  why: 'After your reply, its agent left no change at all. If you want none, drop the task.',
  detail: '',
};

export function startState(started: Stamped<BacklogStarted>): BacklogState {
  const { tasks, limits, pinned, coordinator, at, flags } = started;
  // An older journal does not say which of its flags were defaults, so all of them count as given.
  const { given = { flags, jobs: limits.jobs }, aboutTerms = [] } = started;
  const terms = { flags, given, aboutTerms };
  const places = new Map(tasks.map(({ id }, place) => [id, place]));
  const dependents = tasks.map((): number[] => []);
  for (const [place, { needs }] of tasks.entries())
    for (const id of needs) dependents[places.get(id) ?? -1]?.push(place);
  const state: BacklogState = {
    started,
    places,
    dependents,
    limits,
    pinned,
    terms,
    revision: 0,
    rehearsal: { phase: firstPhase(terms, tasks), warnings: [] },
    fixed: [],
    coordinator,
    tasks: tableOf(tasks.map(newEntry)),
    base: started.baseCommit,
    baseBranch: started.baseBranch,
    line: [],
    asked: [],
    answered: {},
    isBranchBusy: false,
    seenTip: started.baseCommit,
    mayMoveCheckout: false,
    staysStopped: false,
    ready: null,
    working: [],
    queue: [],
    halves: [],
    merging: [],
    unreleased: [],
    spentUsd: 0,
    limitUntil: null,
    halt: null,
    mergeFault: false,
    lastEventAt: at,
    endedAt: null,
  };
  survey(state);
  return state;
}

export function foldEvent(state: BacklogState, event: Stamped): BacklogState {
  const draft = { ...state, lastEventAt: event.at };
  if (event.type === 'took_over') takeOver(draft, event);
  else if (event.type === 'inherited') takeInheritance(draft, event);
  else if (event.type === 'continued') draft.continuedBy = event.by;
  else if (event.type === 'reopened') reopen(draft, event);
  else if (event.type === 'rehearsing') draft.rehearsal = { ...draft.rehearsal, phase: 'running', doing: event.doing };
  else if (event.type === 'rehearsed') endRehearsal(draft, event);
  else if (event.type === 'rehearsal_given_up') giveUpRehearsal(draft, event);
  else if (event.type === 'adopted') adopt(draft, event);
  else if (event.type === 'job_started') startJob(draft, event);
  else if (event.type === 'progress') noteProgress(draft, event);
  else if (event.type === 'job_ended') endJob(draft, event);
  else if (event.type === 'merge_started') startMerge(draft, event);
  else if (event.type === 'merged') noteMerged(draft, event);
  else if (event.type === 'requeued') requeue(draft, event);
  else if (event.type === 'held_back') holdBack(draft, event);
  else if (event.type === 'asked') draft.asked = [...draft.asked, event];
  else if (event.type === 'reading_branch') draft.isBranchBusy = true;
  else if (event.type === 'branch_read') noteBranch(draft, event);
  else if (event.type === 'obeyed') obey(draft, event.requestId);
  else if (event.type === 'refused') settleRequest(draft, event.requestId, event.why);
  else if (event.type === 'publishing') startPublishing(draft);
  else if (event.type === 'published') endRebuild(draft);
  else if (event.type === 'batch_split') splitBatch(draft);
  else if (event.type === 'set_back') setBack(draft, event);
  else if (event.type === 'merge_given_up') giveUpMerge(draft, event);
  else if (event.type === 'released') draft.unreleased = without(draft.unreleased, placeOf(draft, event.task));
  else if (event.type === 'limit_reached') draft.limitUntil = event.until;
  else if (event.type === 'limit_reset') draft.limitUntil = null;
  else if (event.type === 'may_sleep') draft.maySleep = event.why;
  else if (event.type === 'halted') draft.halt = { cause: event.cause, why: event.why, fault: event.fault };
  else if (event.type === 'ended') draft.endedAt = event.at;
  return draft;
}

function takeInheritance(draft: BacklogState, event: EventOf<'inherited'>): void {
  const { from, base, baseBranch, line, fixed, tasks } = event;
  Object.assign(draft, { continues: from, base, baseBranch, fixed, line: line.map((id) => placeOf(draft, id)) });
  for (const { id, state } of tasks) change(draft, placeOf(draft, id), state);
  draft.seenTip = headOf(draft);
  survey(draft);
}

/** The executor is asked again for all that was in flight, even for work that had passed: git may have dropped it. */
function takeOver(draft: BacklogState, { coordinator }: EventOf<'took_over'>): void {
  const requeued = inFlight(draft).filter((place) => itemAt(draft.tasks, place).isRequeued);
  Object.assign(draft, {
    coordinator,
    working: inFlight(draft).filter((place) => !requeued.includes(place)),
    queue: [],
    halves: [],
    merging: [],
    isBranchBusy: false,
    maySleep: undefined,
  });
  for (const place of draft.working) change(draft, place, { phase: 'working', work: undefined });
  for (const place of requeued) change(draft, place, { phase: 'waiting', isRequeued: undefined });
  if (requeued.length > 0) survey(draft);
  if (draft.rehearsal.phase === 'running') draft.rehearsal = { ...draft.rehearsal, phase: 'due' };
}

function reopen(draft: BacklogState, event: EventOf<'reopened'>): void {
  const { coordinator, retry, limits, pinned, terms = draft.terms, isRevised, staysStopped = false } = event;
  Object.assign(draft, {
    terms,
    staysStopped,
    revision: draft.revision + (isRevised ? 1 : 0),
  });
  if (isRevised || draft.halt?.fault || draft.rehearsal.phase !== 'passed') {
    draft.rehearsal = { ...draft.rehearsal, phase: firstPhase(draft.terms, draft.started.tasks) };
  }
  Object.assign(draft, { coordinator, limits, pinned, halt: null, mergeFault: false, limitUntil: null, endedAt: null });
  for (const place of retry.map((id) => placeOf(draft, id))) {
    if (itemAt(draft.tasks, place).phase === 'dropped') bringBack(draft, place);
    else change(draft, place, { phase: 'waiting', notes: [], olderNotes: undefined, ...FRESH });
  }
  retryMisfits(draft);
  survey(draft);
}

/** A rehearsal tries the backlog's own setup and checks, so it says nothing of tasks that bring theirs. */
function firstPhase({ given }: SettledTerms, tasks: Task[]): RehearsalState['phase'] {
  const open = tasks.filter(({ done }) => !done);
  // A reply can start a task that is done.
  const isOfUse = open.length === 0 || !open.every(hasOwnChecks);
  return given.rehearsal !== false && isOfUse ? 'due' : 'skipped';
}

function endRehearsal(draft: BacklogState, { fault, warnings }: EventOf<'rehearsed'>): void {
  draft.rehearsal = { phase: fault ? 'failed' : 'passed', warnings };
  if (fault) draft.halt ??= haltFor(fault);
}

function giveUpRehearsal(draft: BacklogState, { why }: EventOf<'rehearsal_given_up'>): void {
  draft.rehearsal = { ...draft.rehearsal, phase: 'failed' };
  draft.halt ??= { cause: 'fault', why };
}

function adopt(draft: BacklogState, event: EventOf<'adopted'>): void {
  startJob(draft, { ...event, type: 'job_started', maxCost: null }, event.isInherited ? -1 : draft.revision);
}

function startJob(
  draft: BacklogState,
  { task, runId, maxCost, at }: EventOf<'job_started'>,
  revision: number = draft.revision,
): void {
  const place = placeOf(draft, task);
  const { runs, replies } = itemAt(draft.tasks, place);
  const run = {
    runId,
    maxCost,
    usage: NO_USAGE,
    startedAt: at,
    began: true,
    revision,
    replies: replies.length,
  };
  stopWaiting(draft, place, { phase: 'working', runs: [...runs, run], settledIn: undefined });
  draft.working = [...draft.working, place];
}

function requeue(draft: BacklogState, { task }: EventOf<'requeued'>): void {
  const place = placeOf(draft, task);
  stopWaiting(draft, place, { phase: 'passed', isRequeued: true });
  draft.queue = [...draft.queue, place];
}

function stopWaiting(draft: BacklogState, place: number, changes: Partial<TaskState>): void {
  const wasNext = nextReady(draft) === place;
  change(draft, place, changes);
  if (wasNext) draft.ready = withoutLeast(draft.ready);
  // The job was adopted, a person chose it, or another release chose another order.
  else if (!draft.rebuild) survey(draft);
}

function holdBack(draft: BacklogState, { task }: EventOf<'held_back'>): void {
  const place = placeOf(draft, task);
  const { runs, isRequeued } = itemAt(draft.tasks, place);
  leaveFlight(draft, place);
  const continues = isRequeued ? undefined : { runId: runs.at(-1)?.runId };
  change(draft, place, { phase: 'waiting', continues, work: undefined, isRequeued: undefined });
  survey(draft);
}

function noteProgress(draft: BacklogState, { task, usage, doing, held }: EventOf<'progress'>): void {
  const place = placeOf(draft, task);
  updateRun(draft, place, usage);
  change(draft, place, { live: { doing, held } });
}

/** What was spent stays spent, even if a lost run can no longer say so. */
function updateRun(draft: BacklogState, place: number, usage: Usage, more: Partial<TaskRun> = {}): void {
  const { runs } = itemAt(draft.tasks, place);
  const run = runs.at(-1);
  if (!run) return;
  const added = (usage.costUsd ?? 0) - (run.usage.costUsd ?? 0);
  draft.spentUsd += Math.max(0, added);
  change(draft, place, { runs: [...runs.slice(0, -1), { ...run, usage: added < 0 ? run.usage : usage, ...more }] });
}

function endJob(draft: BacklogState, { task, runId, usage, ending, next, at }: EventOf<'job_ended'>): void {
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

function moveOn(draft: BacklogState, place: number, next: Next): void {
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

function startMerge(draft: BacklogState, { tasks }: EventOf<'merge_started'>): void {
  const places = tasks.map((id) => placeOf(draft, id));
  for (const place of places) leaveFlight(draft, place);
  draft.merging = places;
}

function noteMerged(draft: BacklogState, event: EventOf<'merged'>): void {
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
  const evidence = digest?.runId === runId ? digest.evidence : earlier?.evidence;
  if (commit !== null) return { runId, commits: merged.commits ?? [commit], hasLanded: true, isChecked, evidence };
  // The task that holds this change may be dropped, so the work is kept all the same.
  if (earlier) return { ...earlier, isChecked: false };
  return work === undefined ? undefined : { runId, commits: [work], hasLanded: false, isChecked: false, evidence };
}

function startPublishing(draft: BacklogState): void {
  draft.isBranchBusy = true;
  if (draft.rebuild) draft.rebuild = { ...draft.rebuild, mayBePublished: true };
}

function endRebuild(draft: BacklogState): void {
  Object.assign(draft, { rebuild: undefined, isBranchBusy: false });
  survey(draft);
}

function splitBatch(draft: BacklogState): void {
  const middle = Math.ceil(draft.merging.length / 2);
  draft.halves = [draft.merging.slice(0, middle), draft.merging.slice(middle), ...draft.halves];
  draft.merging = [];
}

function setBack(draft: BacklogState, { task, setback, next }: EventOf<'set_back'>): void {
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

function giveUpMerge(draft: BacklogState, { why }: EventOf<'merge_given_up'>): void {
  Object.assign(draft, {
    queue: [...draft.merging, ...draft.queue],
    merging: [],
    mergeFault: true,
    isBranchBusy: false,
  });
  draft.halt ??= { cause: 'fault', why };
}

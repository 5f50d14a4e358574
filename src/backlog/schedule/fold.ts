// Adds a backlog's events up. Nothing is decided here, and no state is changed in place.
import { NO_USAGE } from '../../core/fold.js';
import type { Usage } from '../../core/result.js';
import { hasOwnChecks, type Task } from '../task.js';
import { haltFor, isCheckFault } from './endings.js';
import type { BacklogEvent, BacklogStarted, MergeSetback, Next, SettledTerms, Stamped } from './events.js';
import { blockDependents, change, freeDependents, offerIfReady, survey } from './graph.js';
import { withoutLeast } from './heap.js';
import {
  type BacklogState,
  inFlight,
  nextReady,
  placeOf,
  type RehearsalState,
  type TaskRun,
  type TaskState,
} from './state.js';
import { itemAt, tableOf } from './table.js';

type EventOf<Type> = Stamped<Extract<BacklogEvent, { type: Type }>>;

const FRESH = { failedAttempts: 0, handBacks: 0, lossesInARow: 0 };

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
    tasks: tableOf(
      tasks.map((task) => ({ task, phase: task.done ? 'done' : 'waiting', unmet: 0, runs: [], ...FRESH })),
    ),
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
  else if (event.type === 'reopened') reopen(draft, event);
  else if (event.type === 'rehearsing') draft.rehearsal = { ...draft.rehearsal, phase: 'running', doing: event.doing };
  else if (event.type === 'rehearsed') endRehearsal(draft, event);
  else if (event.type === 'rehearsal_given_up') giveUpRehearsal(draft, event);
  else if (event.type === 'adopted') startJob(draft, { ...event, type: 'job_started', maxCost: null });
  else if (event.type === 'job_started') startJob(draft, event);
  else if (event.type === 'progress') noteProgress(draft, event);
  else if (event.type === 'job_ended') endJob(draft, event);
  else if (event.type === 'merge_started') startMerge(draft, event);
  else if (event.type === 'merged') noteMerged(draft, event);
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

const without = (places: readonly number[], place: number): number[] => places.filter((other) => other !== place);

/** The executor is asked again for all that was in flight, even for work that had passed: git may have dropped it. */
function takeOver(draft: BacklogState, { coordinator }: EventOf<'took_over'>): void {
  Object.assign(draft, {
    coordinator,
    working: inFlight(draft),
    queue: [],
    halves: [],
    merging: [],
    maySleep: undefined,
  });
  for (const place of draft.working) change(draft, place, { phase: 'working', work: undefined });
  if (draft.rehearsal.phase === 'running') draft.rehearsal = { ...draft.rehearsal, phase: 'due' };
}

function reopen(draft: BacklogState, event: EventOf<'reopened'>): void {
  const { coordinator, retry, limits, pinned, terms = draft.terms, isRevised } = event;
  Object.assign(draft, { terms, revision: draft.revision + (isRevised ? 1 : 0) });
  if (isRevised || draft.halt?.fault || draft.rehearsal.phase !== 'passed') {
    draft.rehearsal = { ...draft.rehearsal, phase: firstPhase(draft.terms, draft.started.tasks) };
  }
  Object.assign(draft, { coordinator, limits, pinned, halt: null, mergeFault: false, limitUntil: null, endedAt: null });
  for (const id of retry) change(draft, placeOf(draft, id), { phase: 'waiting', ...FRESH });
  survey(draft);
}

/** A rehearsal tries the backlog's own setup and checks, so it says nothing of tasks that bring theirs. */
function firstPhase({ given }: SettledTerms, tasks: Task[]): RehearsalState['phase'] {
  return given.rehearsal !== false && tasks.some((task) => !task.done && !hasOwnChecks(task)) ? 'due' : 'skipped';
}

function endRehearsal(draft: BacklogState, { fault, warnings }: EventOf<'rehearsed'>): void {
  draft.rehearsal = { phase: fault ? 'failed' : 'passed', warnings };
  if (fault) draft.halt ??= haltFor(fault);
}

function giveUpRehearsal(draft: BacklogState, { why }: EventOf<'rehearsal_given_up'>): void {
  draft.rehearsal = { ...draft.rehearsal, phase: 'failed' };
  draft.halt ??= { cause: 'fault', why };
}

function startJob(draft: BacklogState, { task, runId, maxCost, at }: EventOf<'job_started'>): void {
  const place = placeOf(draft, task);
  const wasNext = nextReady(draft) === place;
  const run = { runId, maxCost, usage: NO_USAGE, startedAt: at, began: true, revision: draft.revision };
  change(draft, place, { phase: 'working', runs: [...itemAt(draft.tasks, place).runs, run] });
  draft.working = [...draft.working, place];
  // The job was adopted, or another release chose another order.
  if (wasNext) draft.ready = withoutLeast(draft.ready);
  else survey(draft);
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
  const { lossesInARow, continues, trouble } = itemAt(draft.tasks, place);
  const problem =
    ending.kind === 'lost'
      ? { why: ending.why, detail: '' }
      : { why: ending.digest.summary, detail: ending.digest.detail };
  // A fresh worktree starts from the branch as it is after the cure, and holds nothing of the setup that failed.
  const startsAfresh =
    !continues && ending.kind === 'ended' && isCheckFault(ending.digest) && !ending.digest.hasChanges;
  change(draft, place, {
    live: undefined,
    continues: began && next !== 'merge' && !startsAfresh ? { runId } : continues,
    trouble: next === 'merge' || next === 'continue' ? trouble : problem,
    ...(ending.kind === 'lost'
      ? { lossesInARow: draft.halt ? 0 : lossesInARow + 1 }
      : { lossesInARow: 0, digest: { ...ending.digest, runId }, work: ending.work ?? undefined }),
  });
  moveOn(draft, place, next);
}

function moveOn(draft: BacklogState, place: number, next: Next): void {
  if (next === 'merge') {
    change(draft, place, { phase: 'passed' });
    draft.queue = [...draft.queue, place];
    return;
  }
  const failedAttempts = itemAt(draft.tasks, place).failedAttempts + 1;
  const phase = next === 'failed' || next === 'escalated' ? next : 'waiting';
  const attemptEnd: Partial<TaskState> = { ...FRESH, failedAttempts, continues: undefined };
  change(draft, place, { phase, work: undefined, ...(next !== 'continue' && attemptEnd) });
  if (phase === 'waiting') offerIfReady(draft, place);
  else blockDependents(draft, place);
}

function leaveFlight(draft: BacklogState, place: number): void {
  draft.working = without(draft.working, place);
  draft.queue = without(draft.queue, place);
  draft.merging = without(draft.merging, place);
  draft.halves = draft.halves.map((half) => without(half, place)).filter((half) => half.length > 0);
}

function startMerge(draft: BacklogState, { tasks }: EventOf<'merge_started'>): void {
  const places = tasks.map((id) => placeOf(draft, id));
  for (const place of places) leaveFlight(draft, place);
  draft.merging = places;
}

function noteMerged(draft: BacklogState, { task, runId, commit }: EventOf<'merged'>): void {
  const place = placeOf(draft, task);
  const { phase, digest } = itemAt(draft.tasks, place);
  const wasInQueue = phase === 'passed';
  if (digest?.runId === runId && digest.fixed?.length) draft.fixed = [...draft.fixed, ...digest.fixed];
  leaveFlight(draft, place);
  change(draft, place, {
    phase: 'merged',
    merged: { runId, commit },
    trouble: undefined,
    continues: undefined,
    live: undefined,
  });
  draft.unreleased = [...draft.unreleased, place];
  // Otherwise a person merged it, and it may have been ready, or have blocked others.
  if (wasInQueue) freeDependents(draft, place);
  else survey(draft);
}

function splitBatch(draft: BacklogState): void {
  const middle = Math.ceil(draft.merging.length / 2);
  draft.halves = [draft.merging.slice(0, middle), draft.merging.slice(middle), ...draft.halves];
  draft.merging = [];
}

function setBack(draft: BacklogState, { task, setback, next }: EventOf<'set_back'>): void {
  const place = placeOf(draft, task);
  const { runs, work = '', handBacks } = itemAt(draft.tasks, place);
  leaveFlight(draft, place);
  const continues = { runId: runs.at(-1)?.runId ?? '', handBack: { ...setback, work } };
  change(draft, place, {
    continues,
    handBacks: handBacks + 1,
    ...(next !== 'continue' && { trouble: troubleOf(setback) }),
  });
  moveOn(draft, place, next);
}

function troubleOf({ conflicts, failures }: MergeSetback): TaskState['trouble'] {
  if (conflicts.length > 0)
    return { why: 'Its work passed, but kept conflicting with the branch.', detail: conflicts.join('\n') };
  const detail = failures.map(({ command, outputTail }) => `${command}\n${outputTail}`).join('\n');
  return { why: 'Its work passed alone, but kept failing the checks together with the branch.', detail };
}

function giveUpMerge(draft: BacklogState, { why }: EventOf<'merge_given_up'>): void {
  Object.assign(draft, { queue: [...draft.merging, ...draft.queue], merging: [], mergeFault: true });
  draft.halt ??= { cause: 'fault', why };
}

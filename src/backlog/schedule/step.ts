// The scheduler. It makes every decision about a backlog, and touches neither a clock nor the disk.
import type { ProcessIdentity } from '../../core/process.js';
import type { Usage } from '../../core/result.js';
import { sha256 } from '../../system/hash.js';
import { judgeEnding, judgeSetback } from './endings.js';
import type { BacklogEvent, JobEnding, MergeSetback, Progress, RehearsalDigest, Stamped } from './events.js';
import { foldEvent } from './fold.js';
import { type BacklogState, budgetLeft, idAt, inFlight, isBudgetSpent, nextReady, placeOf, taskOf } from './state.js';
import { itemAt } from './table.js';

export interface MergedWork {
  task: string;
  runId: string;
  commit: string | null;
}

export type Observation =
  /** `found` is what git says is on the branch, whatever the journal says. */
  | { type: 'taking_over'; coordinator: ProcessIdentity; found: MergedWork[]; toStop: boolean }
  | ({ type: 'progress'; task: string; runId: string } & Progress)
  | { type: 'job_ended'; task: string; runId: string; usage: Usage; ending: JobEnding }
  | { type: 'rehearsing'; doing: string }
  | ({ type: 'rehearsed' } & RehearsalDigest)
  | { type: 'rehearsal_given_up'; why: string }
  | { type: 'landed'; works: MergedWork[] }
  | { type: 'not_landed'; setback: MergeSetback }
  | { type: 'merge_given_up'; why: string }
  | { type: 'released'; task: string }
  | { type: 'may_sleep'; why: string }
  | { type: 'stop_requested' }
  | { type: 'tick' };

export type Effect =
  | { type: 'rehearse' }
  /** Runs the task's newest job, or finds it if the executor has it already. */
  | { type: 'run'; task: string }
  | { type: 'merge'; tasks: string[] }
  | { type: 'release'; task: string }
  /** Frees the disk that the worktree of an attempt takes, since the backlog will not go on with it. */
  | { type: 'shrink'; runId: string }
  /** Ends the rehearsal too. */
  | { type: 'stop_runs' }
  | { type: 'stop_merge' };

export interface Step {
  state: BacklogState;
  /** For the journal, which must have them before any effect is carried out. */
  events: Stamped[];
  effects: Effect[];
}

interface Draft extends Step {
  now: number;
}

export function step(state: BacklogState, observation: Observation, now: number): Step {
  const draft: Draft = { state, events: [], effects: [], now };
  if (state.endedAt === null) {
    observe(draft, observation);
    advance(draft);
  }
  return { state: draft.state, events: draft.events, effects: draft.effects };
}

function record(draft: Draft, event: BacklogEvent): void {
  const stamped = { ...event, at: draft.now };
  draft.events.push(stamped);
  draft.state = foldEvent(draft.state, stamped);
}

function observe(draft: Draft, seen: Observation): void {
  const { merging, rehearsal } = draft.state;
  if (seen.type === 'taking_over') takeOver(draft, seen);
  else if (seen.type === 'progress' && isCurrent(draft.state, seen)) record(draft, seen);
  else if (seen.type === 'job_ended' && isCurrent(draft.state, seen)) endJob(draft, seen);
  else if (isOfRehearsal(seen) && rehearsal.phase === 'running') record(draft, seen);
  else if (seen.type === 'landed') for (const work of seen.works) noteMerged(draft, work);
  else if (seen.type === 'not_landed') setBack(draft, seen.setback);
  else if (seen.type === 'merge_given_up' && merging.length > 0) record(draft, seen);
  else if (seen.type === 'released' || seen.type === 'may_sleep') record(draft, seen);
  else if (seen.type === 'stop_requested') stop(draft);
}

function isOfRehearsal(seen: Observation): seen is Extract<Observation, { type: `rehears${string}` }> {
  return seen.type === 'rehearsing' || seen.type === 'rehearsed' || seen.type === 'rehearsal_given_up';
}

/** A worker that was given up may still report, late or twice. */
function isCurrent(state: BacklogState, { task, runId }: { task: string; runId: string }): boolean {
  const { phase, runs } = taskOf(state, task);
  return phase === 'working' && runs.at(-1)?.runId === runId;
}

function takeOver(draft: Draft, { coordinator, found, toStop }: Extract<Observation, { type: 'taking_over' }>): void {
  for (const place of draft.state.unreleased) draft.effects.push({ type: 'release', task: idAt(draft.state, place) });
  for (const work of found) noteMerged(draft, work);
  record(draft, { type: 'took_over', coordinator });
  if (toStop) stop(draft);
  else if (draft.state.halt || isBudgetSpent(draft.state)) draft.effects.push({ type: 'stop_runs' });
  for (const place of draft.state.working) draft.effects.push({ type: 'run', task: idAt(draft.state, place) });
}

function stop(draft: Draft): void {
  if (draft.state.halt?.cause !== 'stopped')
    record(draft, { type: 'halted', cause: 'stopped', why: 'It was stopped.' });
  draft.effects.push({ type: 'stop_runs' }, { type: 'stop_merge' });
}

function endJob(draft: Draft, seen: Extract<Observation, { type: 'job_ended' }>): void {
  // Judged with the run's last cost counted.
  const counted = foldEvent(draft.state, { ...seen, type: 'progress', doing: '', held: [], at: draft.now });
  const { next, also } = judgeEnding(counted, taskOf(counted, seen.task), seen.ending, draft.now);
  if (also && !draft.state.halt) record(draft, also);
  record(draft, { ...seen, next });
  if (next !== 'merge') shrinkIfLeft(draft, seen.task);
}

function shrinkIfLeft(draft: Draft, task: string): void {
  const { continues, runs } = taskOf(draft.state, task);
  const run = runs.findLast(({ began }) => began);
  if (run && !continues) draft.effects.push({ type: 'shrink', runId: run.runId });
}

function noteMerged(draft: Draft, work: MergedWork): void {
  if (['merged', 'done'].includes(taskOf(draft.state, work.task).phase)) return;
  record(draft, { type: 'merged', ...work });
  draft.effects.push({ type: 'release', task: work.task });
}

function setBack(draft: Draft, setback: MergeSetback): void {
  const [place, ...others] = draft.state.merging;
  if (place === undefined) return;
  const entry = itemAt(draft.state.tasks, place);
  if (others.length > 0) {
    record(draft, { type: 'batch_split' });
    return;
  }
  record(draft, { type: 'set_back', task: entry.task.id, setback, next: judgeSetback(draft.state, entry) });
  shrinkIfLeft(draft, entry.task.id);
}

/** Starts whatever can start. It looks only at the state, so it also finishes a step that a crash cut short. */
function advance(draft: Draft): void {
  const { limitUntil, halt, limits, working, ready } = draft.state;
  if (limitUntil !== null && draft.now >= limitUntil) record(draft, { type: 'limit_reset' });
  if (!halt && isBudgetSpent(draft.state) && (working.length > 0 || ready)) {
    record(draft, { type: 'halted', cause: 'budget', why: `The budget of $${limits.maxTotalCost} is spent.` });
    draft.effects.push({ type: 'stop_runs' });
  }
  startRehearsal(draft);
  startMerge(draft);
  while (startJob(draft));
  if (isOver(draft.state)) record(draft, { type: 'ended' });
}

function startRehearsal(draft: Draft): void {
  const { rehearsal, halt, ready } = draft.state;
  if (rehearsal.phase !== 'due' || halt || (ready === null && inFlight(draft.state).length === 0)) return;
  record(draft, { type: 'rehearsing', doing: 'Trying the checks in a copy of the project' });
  draft.effects.push({ type: 'rehearse' });
}

/** Checks that are not known to work can neither start a task nor judge a merge. */
function awaitsRehearsal({ rehearsal }: BacklogState): boolean {
  return rehearsal.phase === 'running' || rehearsal.phase === 'failed';
}

function startMerge(draft: Draft): void {
  if (awaitsRehearsal(draft.state)) return;
  const { merging, halves, queue, limits, halt, mergeFault } = draft.state;
  const batch = halves[0] ?? queue.slice(0, limits.mergeBatch);
  if (merging.length > 0 || batch.length === 0 || mergeFault || halt?.cause === 'stopped') return;
  const tasks = batch.map((place) => idAt(draft.state, place));
  record(draft, { type: 'merge_started', tasks });
  draft.effects.push({ type: 'merge', tasks });
}

function startJob(draft: Draft): boolean {
  const { state } = draft;
  const place = nextReady(state);
  if (place === undefined || state.halt || state.limitUntil !== null || awaitsRehearsal(state)) return false;
  if (inFlight(state).length >= state.limits.jobs) return false;
  const { task, runs } = itemAt(state.tasks, place);
  // Named before it starts, so that it can be found after any crash.
  const runId = sha256(`${state.started.backlogId}/${placeOf(state, task.id)}/${runs.length}`).slice(0, 12);
  record(draft, { type: 'job_started', task: task.id, runId, maxCost: budgetLeft(state) });
  draft.effects.push({ type: 'run', task: task.id });
  return true;
}

function isOver({ working, merging, unreleased, ready, halt, rehearsal }: BacklogState): boolean {
  if (rehearsal.phase === 'running') return false;
  return working.length + merging.length + unreleased.length === 0 && (halt !== null || ready === null);
}

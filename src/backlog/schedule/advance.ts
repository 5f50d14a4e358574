// Starts whatever can start. It looks only at the state, so it also finishes a step that a crash cut short.
import { sha256 } from '../../system/hash.js';
import { type Draft, record } from './draft.js';
import {
  areTokensSpent,
  type BacklogState,
  budgetLeft,
  findMisfits,
  idAt,
  inFlight,
  isBudgetSpent,
  nextInRebuild,
  nextReady,
  type TaskState,
  tokensLeft,
} from './state.js';
import { itemAt } from './table.js';

export function advance(draft: Draft): void {
  const { limitUntil } = draft.state;
  if (limitUntil !== null && draft.now >= limitUntil) record(draft, { type: 'limit_reset' });
  startBranchWork(draft);
  haltIfSpent(draft);
  startRehearsal(draft);
  do startMerge(draft);
  while (startNext(draft));
  if (isOver(draft.state)) record(draft, { type: 'ended' });
}

function haltIfSpent(draft: Draft): void {
  const { state } = draft;
  if (state.halt || !isBudgetSpent(state)) return;
  const place = nextToStart(state);
  if (state.working.length === 0 && (place === undefined || !needsAgent(itemAt(state.tasks, place)))) return;
  const budget = areTokensSpent(state) ? `${state.limits.maxTotalTokens} tokens` : `$${state.limits.maxTotalCost}`;
  record(draft, { type: 'halted', cause: 'budget', why: `The budget of ${budget} is spent.` });
  draft.effects.push({ type: 'stop_runs' });
}

/** One thing at a time works on the branch: a merge, a reading, or the move that ends a rebuild. */
function isQueueFree({ merging, isBranchBusy, mergeFault, halt }: BacklogState): boolean {
  return merging.length === 0 && !isBranchBusy && !mergeFault && halt?.cause !== 'stopped';
}

function startBranchWork(draft: Draft): void {
  const { state } = draft;
  const { rebuild, asked } = state;
  if (!isQueueFree(state)) return;
  if (asked.length > 0 && !rebuild?.mayBePublished) {
    record(draft, { type: 'reading_branch' });
    draft.effects.push({ type: 'read_branch' });
  } else if (rebuild && (rebuild.mayBePublished || isRebuilt(state))) {
    record(draft, { type: 'publishing' });
    draft.effects.push({ type: 'publish' });
  }
}

function isRebuilt(state: BacklogState): boolean {
  return nextInRebuild(state) === undefined && findMisfits(state).length === 0;
}

/** What is about to start may be the very task that a request is about. */
function awaitsBranch({ asked, rebuild }: BacklogState): boolean {
  return asked.length > 0 || rebuild?.mayBePublished === true;
}

function startRehearsal(draft: Draft): void {
  const { state } = draft;
  if (state.rehearsal.phase !== 'due' || state.halt || awaitsBranch(state)) return;
  if (nextToStart(state) === undefined && inFlight(state).length === 0) return;
  record(draft, { type: 'rehearsing', doing: 'Trying the checks in a copy of the project' });
  draft.effects.push({ type: 'rehearse' });
}

/** Checks that are not known to work can neither start a task nor judge a merge. */
function awaitsRehearsal({ rehearsal }: BacklogState): boolean {
  return rehearsal.phase === 'running' || rehearsal.phase === 'failed';
}

function startMerge(draft: Draft): void {
  while (isQueueFree(draft.state) && !awaitsRehearsal(draft.state)) {
    const entries = nextBatch(draft.state).map((place) => itemAt(draft.state.tasks, place));
    const early = entries.find(({ unmet }) => unmet > 0);
    if (entries.length === 0) return;
    if (early) {
      record(draft, { type: 'held_back', task: early.task.id });
      startBranchWork(draft);
    } else {
      const tasks = entries.map(({ task }) => task.id);
      record(draft, { type: 'merge_started', tasks });
      draft.effects.push({ type: 'merge', tasks });
    }
  }
}

function nextBatch(state: BacklogState): readonly number[] {
  const { rebuild, halves, queue, limits, tasks } = state;
  if (!rebuild) return halves[0] ?? queue.slice(0, limits.mergeBatch);
  const place = nextInRebuild(state);
  return place !== undefined && itemAt(tasks, place).phase === 'passed' ? [place] : [];
}

/** The waiting task whose turn it is. */
function nextToStart(state: BacklogState): number | undefined {
  if (awaitsBranch(state)) return undefined;
  if (state.rebuild) {
    const place = nextInRebuild(state);
    return place !== undefined && itemAt(state.tasks, place).phase === 'waiting' ? place : undefined;
  }
  if (!state.staysStopped) return nextReady(state);
  const place = state.tasks
    .flat()
    .findIndex(
      ({ phase, unmet, replies, accepted }) => phase === 'waiting' && unmet === 0 && (replies.length > 0 || accepted),
    );
  return place < 0 ? undefined : place;
}

function needsAgent({ accepted, isRevising }: TaskState): boolean {
  return accepted === undefined || isRevising === true;
}

function startNext(draft: Draft): boolean {
  const { state } = draft;
  const place = nextToStart(state);
  if (place === undefined || awaitsRehearsal(state)) return false;
  const task = idAt(state, place);
  const entry = itemAt(state.tasks, place);
  if (!needsAgent(entry)) {
    if (state.halt?.cause === 'stopped') return false;
    record(draft, { type: 'requeued', task });
    return true;
  }
  // Passing work waits for a rebuild, so it must not keep the rebuild from its own run.
  const busy = state.rebuild ? state.working : inFlight(state);
  if (state.halt || state.limitUntil !== null || isBudgetSpent(state) || busy.length >= state.limits.jobs) return false;
  // Its worktree is being removed, and the run would go on in it.
  if (state.unreleased.includes(place)) return false;
  // Named before it starts, so that it can be found after any crash.
  const runId = sha256(`${state.started.backlogId}/${place}/${entry.runs.length}`).slice(0, 12);
  record(draft, { type: 'job_started', task, runId, maxCost: budgetLeft(state), maxTokens: tokensLeft(state) });
  draft.effects.push({ type: 'run', task });
  return true;
}

function isOver(state: BacklogState): boolean {
  const { working, merging, unreleased, halt, rehearsal, isBranchBusy } = state;
  if (rehearsal.phase === 'running' || isBranchBusy) return false;
  return (
    working.length + merging.length + unreleased.length === 0 && (halt !== null || nextToStart(state) === undefined)
  );
}

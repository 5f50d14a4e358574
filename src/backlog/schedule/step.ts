// The scheduler. It makes every decision about a backlog, and touches neither a clock nor the disk.

import type { ProcessIdentity } from '../../core/process.js';
import type { Usage } from '../../core/result.js';
import { advance } from './advance.js';
import { type BranchReading, compareBranch, describeRewritten } from './branch.js';
import { type Draft, record, type Step } from './draft.js';
import { judgeEnding, judgeSetback } from './endings.js';
import type { Asked, JobEnding, MergedWork, MergeSetback, Progress, RehearsalDigest } from './events.js';
import { foldEvent } from './fold.js';
import { findDroppedWith, findRefusal } from './requests.js';
import { setAside, takeoversOf } from './spent-agents.js';
import { type BacklogState, idAt, isBudgetSpent, placeOf, taskOf } from './state.js';
import { itemAt } from './table.js';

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
  | ({ type: 'asked' } & Asked)
  /** The answer to `read_branch`, and to `publish` where a person has moved the branch meanwhile. */
  | ({ type: 'branch_read' } & BranchReading)
  | { type: 'published' }
  | { type: 'released'; task: string }
  | { type: 'may_sleep'; why: string }
  | { type: 'stop_requested' }
  | { type: 'tick' };

export function step(state: BacklogState, observation: Observation, now: number): Step {
  const draft: Draft = { state, events: [], effects: [], now };
  if (state.endedAt === null) {
    observe(draft, observation);
    advance(draft);
  }
  return { state: draft.state, events: draft.events, effects: draft.effects };
}

function observe(draft: Draft, seen: Observation): void {
  const { merging, rehearsal, isBranchBusy } = draft.state;
  if (seen.type === 'taking_over') takeOver(draft, seen);
  else if (seen.type === 'progress' && isCurrent(draft.state, seen)) record(draft, seen);
  else if (seen.type === 'job_ended' && isCurrent(draft.state, seen)) endJob(draft, seen);
  else if (isOfRehearsal(seen) && rehearsal.phase === 'running') record(draft, seen);
  else if (seen.type === 'landed') for (const work of seen.works) noteMerged(draft, work);
  else if (seen.type === 'not_landed') setBack(draft, seen.setback);
  else if (seen.type === 'merge_given_up' && (merging.length > 0 || isBranchBusy)) record(draft, seen);
  else if (seen.type === 'asked' && !isKnown(draft.state, seen.requestId)) record(draft, seen);
  else if (seen.type === 'branch_read' && isBranchBusy) obeyRequests(draft, seen);
  else if (seen.type === 'published' && isBranchBusy) record(draft, seen);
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
  // During a rebuild, the branch still has the tasks that are leaving it.
  if (!draft.state.rebuild) for (const work of found) noteMerged(draft, work);
  record(draft, { type: 'took_over', coordinator });
  if (toStop) stop(draft);
  else if (draft.state.halt || isBudgetSpent(draft.state)) draft.effects.push({ type: 'stop_runs' });
  for (const { task, droppedWith } of draft.state.working.map((place) => itemAt(draft.state.tasks, place))) {
    if (droppedWith !== undefined) draft.effects.push({ type: 'stop_run', task: task.id });
    draft.effects.push({ type: 'run', task: task.id });
  }
}

export function isKnown({ asked, answered }: BacklogState, requestId: string): boolean {
  return requestId in answered || asked.some((each) => each.requestId === requestId);
}

function obeyRequests(draft: Draft, reading: BranchReading): void {
  const read = compareBranch(draft.state, reading);
  if (!read) {
    refuseRequests(draft, describeRewritten(draft.state));
    return;
  }
  record(draft, read);
  for (const { requestId, request } of draft.state.asked) {
    const why = findRefusal(draft.state, request);
    if (why === undefined && request.kind === 'drop') windUp(draft, request.tasks);
    record(draft, why === undefined ? { type: 'obeyed', requestId } : { type: 'refused', requestId, why });
  }
}

/** Other tasks can still land on a rewritten branch. A rebuild cannot, so that waits for the person. */
function refuseRequests(draft: Draft, why: string): void {
  for (const { requestId } of draft.state.asked) record(draft, { type: 'refused', requestId, why });
  if (draft.state.rebuild) record(draft, { type: 'merge_given_up', why: `Cannot rebuild the branch: ${why}` });
  else record(draft, { type: 'branch_read', tip: draft.state.seenTip, byHand: [] });
}

/** Ends the runs of tasks that are dropped, and frees the disk that their worktrees take. */
function windUp(draft: Draft, ids: string[]): void {
  for (const place of findDroppedWith(draft.state, ids).keys()) {
    const { task, phase, runs } = itemAt(draft.state.tasks, place);
    const run = runs.findLast(({ began }) => began);
    if (phase === 'working') draft.effects.push({ type: 'stop_run', task: task.id });
    else if (run && phase !== 'merged') draft.effects.push({ type: 'shrink', runId: run.runId });
  }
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
  for (const takeover of takeoversOf(seen.ending)) record(draft, setAside(takeover, draft.now));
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
  if (draft.state.unreleased.includes(placeOf(draft.state, work.task)))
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

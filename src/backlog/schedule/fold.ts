// Adds a backlog's events up. Nothing is decided here, and no state is changed in place.

import { hasOwnChecks, type Task } from '../task.js';
import { haltFor } from './endings.js';
import type { BacklogStarted, EventOf, SettledTerms, Stamped } from './events.js';
import { adopt, endJob, noteProgress, startJob } from './fold-jobs.js';
import {
  endRebuild,
  giveUpMerge,
  holdBack,
  noteMerged,
  requeue,
  setBack,
  splitBatch,
  startMerge,
  startPublishing,
} from './fold-queue.js';
import { bringBack, noteBranch, obey, retryMisfits, settleRequest } from './fold-requests.js';
import { change, FRESH, newEntry, survey, without } from './graph.js';
import { type BacklogState, headOf, inFlight, placeOf, type RehearsalState } from './state.js';
import { itemAt, tableOf } from './table.js';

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
    spentTokens: 0,
    setAside: {},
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
  else if (event.type === 'agent_set_aside') draft.setAside = { ...draft.setAside, [event.takeover.from]: event };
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
    setAside: {},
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

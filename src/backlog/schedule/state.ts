import type { AgentName } from '../../core/agent-names.js';
import type { ProcessIdentity } from '../../core/process.js';
import type { Task } from '../task.js';
import type {
  Asked,
  BacklogStarted,
  EventOf,
  Halt,
  Limits,
  MergeSetback,
  Progress,
  RunDigest,
  SettledTerms,
  Stamped,
} from './events.js';
import type { Heap } from './heap.js';
import type { Accepted, Holding, TaskRun } from './past.js';
import { itemAt, type Table } from './table.js';

/** `working`: a run is under way. `passed`: its work is in the merge queue. */
type Phase =
  'waiting' | 'working' | 'passed' | 'merged' | 'failed' | 'escalated' | 'blocked' | 'unchanged' | 'dropped' | 'done';

/** The run that the next one goes on from, in the same attempt. */
export interface Continuation {
  /** A person's commits have no run. */
  runId?: string;
  /** Its work passed, and then did not land. Without a conflict or a failure, it had landed and is to be revised. */
  handBack?: MergeSetback & { work: string };
}

export interface TaskState {
  task: Task;
  phase: Phase;
  /** How many of its needs are not merged yet. */
  unmet: number;
  runs: TaskRun[];
  /** Counts since the task's start, or since a person had it tried again. */
  failedAttempts: number;
  /** Counts within the current attempt. */
  handBacks: number;
  lossesInARow: number;
  continues?: Continuation;
  live?: Omit<Progress, 'usage'>;
  /** Of the last run that reached a verdict. */
  digest?: RunDigest & { runId: string };
  /** Why the last attempt failed, or what blocks the task. */
  trouble?: { why: string; detail: string };
  work?: string;
  /** Set while the task is in `line`. */
  merged?: { runId: string; commit: string | null };
  accepted?: Accepted;
  /** What is in the merge queue is `accepted`, and not the work of a run. */
  isRequeued?: boolean;
  /** What a person has said to its agent, and how many of those a run has acted on. */
  replies: readonly string[];
  heard: number;
  /** Its agent is to change the accepted work. */
  isRevising?: boolean;
  /** How the last try at that ended. The accepted work stands. */
  unrevised?: 'failed' | 'escalated';
  /** What its agents assumed or left out. */
  notes: readonly string[];
  /** Those of them that came before the last reply, which may have overruled them. */
  olderNotes?: readonly string[];
  /** It was done or unchanged, so those that need it do not wait, whatever becomes of it later. */
  blocksNothing?: boolean;
  /** Why it is done, unless the list marks it so. */
  doneBecause?: string;
  held?: Holding;
  /** The earlier backlog that merged or dropped it. It shows as done until a person or an agent turns to it. */
  settledIn?: string;
  /** The task that a person dropped: this one, or one that it needs. A run that is under way is stopped first. */
  droppedWith?: string;
}

/** The branch stays at `from` while its tasks are put together again, and then moves once. */
export interface Rebuild {
  from: string;
  /** The tasks that were taken out of `line`, in the order in which they go back. */
  order: readonly number[];
  /** A coordinator has set out to move the branch, and may have died before it could say that it had. */
  mayBePublished: boolean;
}

export interface RehearsalState {
  phase: 'due' | 'running' | 'passed' | 'failed' | 'skipped';
  /** One line, while it runs. */
  doing?: string;
  /** From the last rehearsal that came to its end. */
  warnings: string[];
}

/** All that a backlog's events add up to. A task is known by its place in the list. */
export interface BacklogState {
  started: Stamped<BacklogStarted>;
  /** These two grow only by a person's commits. */
  places: ReadonlyMap<string, number>;
  dependents: readonly (readonly number[])[];
  limits: Limits;
  pinned: BacklogStarted['pinned'];
  terms: SettledTerms;
  /** How often a resume has changed the terms. */
  revision: number;
  rehearsal: RehearsalState;
  /** The tests that merged tasks have fixed. No later merge is excused for them. */
  fixed: readonly string[];
  coordinator: ProcessIdentity;
  tasks: Table<TaskState>;
  /** The branch is `base` with the tasks of `line` on top. In a rebuild, that is what it will be. */
  base: string;
  baseBranch?: string;
  line: readonly number[];
  /** The ids of the backlog that this one took over from, and of the one that took over from it. */
  continues?: string;
  continuedBy?: string;
  rebuild?: Rebuild;
  /** Requests that wait for a moment at which nothing is being merged. */
  asked: readonly Asked[];
  /** By id, the requests that are over: why it was refused, or null. */
  answered: Readonly<Record<string, string | null>>;
  /** The branch is being read or moved for a request. */
  isBranchBusy: boolean;
  /** Where the branch was when it was last read. */
  seenTip: string;
  /** A person works with the branch, so a checkout that they have of it follows it. */
  mayMoveCheckout: boolean;
  staysStopped: boolean;
  /** The tasks that could start, by `turnOf`. It is empty in a rebuild. */
  ready: Heap;
  working: readonly number[];
  /** Passing work, in the order in which it came. */
  queue: readonly number[];
  /** The parts of a batch that failed. They go before the queue. */
  halves: readonly (readonly number[])[];
  merging: readonly number[];
  unreleased: readonly number[];
  spentUsd: number;
  spentTokens: number;
  setAside: Partial<Record<AgentName, EventOf<'agent_set_aside'>>>;
  limitUntil: number | null;
  halt: Halt | null;
  /** The merge queue stands still after git has failed it. */
  mergeFault: boolean;
  /** Why the coordinator cannot keep its machine awake, though it has a program for that. */
  maySleep?: string;
  lastEventAt: number;
  endedAt: number | null;
}

export function placeOf({ places }: BacklogState, id: string): number {
  const place = places.get(id);
  if (place === undefined) throw new RangeError(`no task ${id}`);
  return place;
}

export function taskOf(state: BacklogState, id: string): TaskState {
  return itemAt(state.tasks, placeOf(state, id));
}

export function idAt({ tasks }: BacklogState, place: number): string {
  return itemAt(tasks, place).task.id;
}

export function inFlight({ working, queue, halves, merging }: BacklogState): number[] {
  return [...working, ...merging, ...halves.flat(), ...queue];
}

/** Work that is begun goes first, before the branch moves further from it. Then the list's order counts. */
export function turnOf(state: BacklogState, place: number): number {
  return itemAt(state.tasks, place).continues ? place : place + state.places.size;
}

export function nextReady({ ready, places }: BacklogState): number | undefined {
  return ready ? ready.least % places.size : undefined;
}

/** Whether those that need it may go ahead. */
export function isMet({ phase, blocksNothing }: TaskState): boolean {
  return phase === 'merged' || blocksNothing === true;
}

/** The commit at which `line` ends. */
export function headOf({ line, tasks, base }: BacklogState): string {
  const last = line.findLast((place) => itemAt(tasks, place).merged?.commit);
  return (last !== undefined && itemAt(tasks, last).merged?.commit) || base;
}

/** The task that a rebuild waits for. Later ones may build on its lines, so none goes before it. */
export function nextInRebuild({ rebuild, tasks }: BacklogState): number | undefined {
  return rebuild?.order.find((place) => {
    const { phase, unmet } = itemAt(tasks, place);
    return phase === 'working' || phase === 'passed' || (phase === 'waiting' && unmet === 0);
  });
}

/** A person's commits that do not fit a rebuilt branch. The branch stays as it is until the person has decided. */
export function findMisfits({ rebuild, tasks }: BacklogState): TaskState[] {
  const entries = (rebuild?.order ?? []).map((place) => itemAt(tasks, place));
  return entries.filter(({ task, phase }) => task.isByHand && (phase === 'escalated' || phase === 'failed'));
}

/** Whether the run started before a resume changed the terms. */
export function hasOldTerms({ revision }: BacklogState, { runs }: TaskState, runId: string | undefined): boolean {
  return runs.some((run) => run.runId === runId && run.revision < revision);
}

export function budgetLeft({ limits, spentUsd }: BacklogState): number | null {
  // Sums of cents are not exact in binary.
  return limits.maxTotalCost === null ? null : Math.round((limits.maxTotalCost - spentUsd) * 1e6) / 1e6;
}

export function tokensLeft({ limits: { maxTotalTokens }, spentTokens }: BacklogState): number | undefined {
  return maxTotalTokens === undefined ? undefined : maxTotalTokens - spentTokens;
}

export function areTokensSpent(state: BacklogState): boolean {
  return (tokensLeft(state) ?? 1) <= 0;
}

export function isBudgetSpent(state: BacklogState): boolean {
  return (budgetLeft(state) ?? 1) <= 0 || areTokensSpent(state);
}

/** The command that goes on after the budget is spent. */
export function raiseBudgetCommand(state: BacklogState): string {
  const flag = areTokensSpent(state) ? '--max-total-tokens N' : '--max-total-cost USD';
  return `chaperone backlog resume ${state.started.backlogId} ${flag}`;
}

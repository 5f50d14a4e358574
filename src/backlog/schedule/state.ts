import type { ProcessIdentity } from '../../core/process.js';
import type { Usage } from '../../core/result.js';
import type { Task } from '../task.js';
import type {
  BacklogStarted,
  Halt,
  Limits,
  MergeSetback,
  Progress,
  RunDigest,
  SettledTerms,
  Stamped,
} from './events.js';
import type { Heap } from './heap.js';
import { itemAt, type Table } from './table.js';

/** `working`: a run is under way. `passed`: its work is in the merge queue. */
type Phase = 'waiting' | 'working' | 'passed' | 'merged' | 'failed' | 'escalated' | 'blocked' | 'done';

export interface TaskRun {
  runId: string;
  usage: Usage;
  maxCost: number | null;
  startedAt: number;
  endedAt?: number;
  /** False for a run that was lost before it had a journal. */
  began: boolean;
  /** The backlog's `revision` when it started. */
  revision: number;
}

/** The run that the next one goes on from, in the same attempt. */
export interface Continuation {
  runId: string;
  /** Its work passed, and then did not land. */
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
  merged?: { runId: string; commit: string | null };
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
  /** These two never change. */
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
  /** The tasks that could start, by `turnOf`. */
  ready: Heap;
  working: readonly number[];
  /** Passing work, in the order in which it came. */
  queue: readonly number[];
  /** The parts of a batch that failed. They go before the queue. */
  halves: readonly (readonly number[])[];
  merging: readonly number[];
  unreleased: readonly number[];
  spentUsd: number;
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

/** Whether the run started before a resume changed the terms. */
export function hasOldTerms({ revision }: BacklogState, { runs }: TaskState, runId: string): boolean {
  return runs.some((run) => run.runId === runId && run.revision < revision);
}

export function budgetLeft({ limits, spentUsd }: BacklogState): number | null {
  // Sums of cents are not exact in binary.
  return limits.maxTotalCost === null ? null : Math.round((limits.maxTotalCost - spentUsd) * 1e6) / 1e6;
}

export function isBudgetSpent(state: BacklogState): boolean {
  return (budgetLeft(state) ?? 1) <= 0;
}

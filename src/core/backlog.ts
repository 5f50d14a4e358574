import type { Level, LineEvidence } from './evidence.js';
import type { Usage } from './result.js';
import type { Agents } from './who-worked.js';

export const TASK_STATES = [
  'merged',
  'running',
  'waiting',
  'failed',
  'escalated',
  'blocked',
  'unchanged',
  'dropped',
  'done',
] as const;

/**
 * `blocked` needs a task that failed or escalated. `unchanged` passed its checks without a change. `done` was marked so in
 * the list, or an earlier backlog settled it.
 */
export type BacklogTaskState = (typeof TASK_STATES)[number];

/** Its lines are numbered as its run left the files. Other tasks may have moved them since. */
export interface BacklogTask extends LineEvidence {
  id: string;
  title: string;
  needs: string[];
  state: BacklogTaskState;
  /** The ids of its runs, oldest first. */
  runs: string[];
  /**
   * Its commit on the branch, or null, as where the branch held the change already. A task that is not `merged` has one if
   * an earlier backlog merged it, or if a reply to its merged work has come to nothing.
   */
  commit: string | null;
  /** One line: the evidence, what it is doing, or what went wrong. */
  summary: string;
  /** The output of a failed check, the files that conflicted, or the call that needs a person. */
  detail: string;
  /** What the checks showed of the work that is on the branch, in one line. */
  evidence: string | null;
  /** The level of that evidence. It is also null for work that an earlier release merged. */
  level: Level | null;
  /** What its agent asks, or why it cannot go on. `backlog reply` answers it. */
  question: string | null;
  /** What its agent assumed or left out, in its own words, oldest first. */
  notes: string[];
  /** Calls that wait for `approve` or `deny` now. */
  pending: { runId: string; callId: number; call: string }[];
  /** Calls that were left for a person to make. */
  deferred: string[];
  /** A command to paste, or null. */
  nextStep: string | null;
  /** Which agent did what in its merged work, or else in its last run. Null where that is not known. */
  agents: Agents | null;
  /** Null where none is known, or where a part of the work has none. */
  costUsd: number | null;
  durationMs: number;
}

/** Why the setup, an install or the checks do not work in a copy of the project. */
export interface BacklogFault {
  cause: string;
  cure: string;
  /** The end of what the command printed. It may be empty. */
  output: string;
}

/** Where a backlog stands, live or ended: what `--json` prints. */
export interface BacklogResult {
  schemaVersion: 1;
  backlogId: string;
  /**
   * `finished`: no task can go further. `paused`: the account, the machine or the checks need a person. `lost`: the coordinator
   * died. After all but `running` and `finished`, `backlog resume` goes on.
   */
  state: 'running' | 'finished' | 'paused' | 'stopped' | 'out_of_budget' | 'lost';
  /** Why no task starts, if something holds them back. */
  holdUp: string | null;
  /** What paused it, if that was the setup, an install or the checks. */
  fault: BacklogFault | null;
  nextStep: string | null;
  project: string;
  list: string;
  branch: string;
  /** The commit on which the branch's tasks lie. `backlog update` changes it. */
  baseCommit: string;
  /** The branch that it started from, where that is known. */
  baseBranch: string | null;
  /** True while a reply, a drop or an update has not reached the branch. Until then the branch is as it was before. */
  isRebuilding: boolean;
  startedAt: string;
  durationMs: number;
  maxTotalCost: number | null;
  maxTotalTokens: number | null;
  usage: Usage;
  counts: Record<BacklogTaskState, number>;
  warnings: string[];
  tasks: BacklogTask[];
}

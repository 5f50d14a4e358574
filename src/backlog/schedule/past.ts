// What a task has behind it. The state holds these, and an inheritance writes them into a journal.

import type { Level, LineEvidence } from '../../core/evidence.js';
import type { Usage } from '../../core/result.js';
import type { Agents } from '../../core/who-worked.js';

export interface TaskRun {
  runId: string;
  usage: Usage;
  maxCost: number | null;
  maxTokens?: number;
  startedAt: number;
  endedAt?: number;
  /** False for a run that was lost before it had a journal. */
  began: boolean;
  /** The backlog's `revision` when it started. */
  revision: number;
  /** How many replies the task had when it started. */
  replies: number;
}

/** Work that has been on the branch. It is kept while the task is off the branch, and goes back on without an agent. */
export interface Accepted {
  runId: string;
  commits: string[];
  /** False where the branch held the change already, so that this is still the run's own commit. */
  hasLanded: boolean;
  /** The checks have passed on the last of these very commits. */
  isChecked: boolean;
  evidence?: string;
  level?: Level;
  lines?: LineEvidence;
  agents?: Agents;
}

/** Where work is that has left the backlog's line. */
export interface Holding {
  runId: string;
  /** A commit of `branch` that has the work. */
  commit: string;
  branch: string;
  /** A trailer there names the task, so git can tell without a journal. */
  isNamed?: boolean;
}

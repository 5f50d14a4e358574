// What a backlog's journal holds. Each event is a conclusion, so reading a journal decides nothing anew.

import type { BacklogFault } from '../../core/backlog.js';
import type { HeldCall } from '../../core/events.js';
import type { Level, LineEvidence } from '../../core/evidence.js';
import type { ProcessIdentity } from '../../core/process.js';
import type { CheckResult, Usage } from '../../core/result.js';
import type { SettingsInput } from '../../core/settings.js';
import type { Reason } from '../../core/verdict.js';
import type { Agents, Takeover } from '../../core/who-worked.js';
import type { Task } from '../task.js';
import type { Fleet } from '../temporal/fleet.js';
import type { Accepted, Holding, TaskRun } from './past.js';

/** Raise it when an older release could misread a journal, and add a folder to test/fixtures/formats/. */
export const BACKLOG_FORMAT = 2;

export interface Limits {
  /** Tasks in flight. A task is in flight from its start until it is merged or given up. */
  jobs: number;
  attempts: number;
  mergeBatch: number;
  maxTotalCost: number | null;
  maxTotalTokens?: number;
}

/** The hash of each settings and policy file by its path, for each policy that a task's flags name. */
export type FileHashes = Record<string, Record<string, string>>;

/** What a person gave at the start or at a resume. Unlike a default, it overrules a file that is corrected later. */
export interface Given {
  flags: SettingsInput;
  jobs?: number;
  /** False with `--no-rehearsal`. */
  rehearsal?: boolean;
}

/** What `backlog resume` may change. */
export interface SettledTerms {
  /** For every run, under the task's own settings. */
  flags: SettingsInput;
  given: Given;
  /** Warnings that hold only as long as these terms do. */
  aboutTerms: string[];
}

/** Older journals lack `given` and `aboutTerms`. */
export interface BacklogStarted extends Partial<SettledTerms> {
  type: 'started';
  format: number;
  version: string;
  backlogId: string;
  project: string;
  /** The subfolder of the project in which it was started. */
  startedIn?: string;
  /** The list's file, as the user named it. */
  list: string;
  /** The same for this list in every clone. Older journals lack it. */
  listId?: string;
  /** As written, like the tasks' text and the replies. Older journals have all three masked. */
  introduction: string;
  /** The specification beside the list, from the project. */
  documents?: string[];
  tasks: Task[];
  branch: string;
  baseCommit: string;
  /** The branch of which that was the newest commit. Older journals lack it. */
  baseBranch?: string;
  /** The branch was there before the backlog, so its base may hold commits that no other branch has. */
  isBorrowed?: boolean;
  limits: Limits;
  /** Left out, the runs are processes of this machine. */
  fleet?: Fleet;
  flags: SettingsInput;
  /** Where the reports go at the end. By default the backlog's own folder. */
  reports?: string;
  config?: string;
  configRef?: string;
  settingsFiles: { path: string; sha256: string }[];
  /** What the terms were read from. */
  pinned: FileHashes;
  warnings: string[];
  coordinator: ProcessIdentity;
}

/** How a run stands while it lasts. */
export interface Progress {
  /** In a few words, such as `working` or `checking`. */
  doing: string;
  /** What keeps the run from starting or from being heard, for a person to mend. */
  holdUp?: string;
  usage: Usage;
  held: HeldCall[];
}

/** What the backlog keeps of a run's result. */
export interface RunDigest {
  reason: Reason;
  summary: string;
  evidence: string;
  /** Older journals lack this and `lines`. */
  level?: Level;
  lines?: LineEvidence;
  /** The output of a failed check, or the call that set the verdict off. */
  detail: string;
  agentReport: string;
  /** Calls that were left for a person. */
  deferred: string[];
  nextStep: string | null;
  /** Whether it changed any file. Older journals lack this and `fixed`. */
  hasChanges?: boolean;
  /** The tests that failed before its work and pass after it. */
  fixed?: string[];
  /** The manifests and lock files that it changed. */
  manifests?: string[];
  agents?: Agents;
  /** An agent refused to work for its own settings. */
  isAgentUnfit?: boolean;
  question?: string;
  notes?: string[];
}

/** What came of a rehearsal. */
export interface RehearsalDigest {
  fault?: BacklogFault;
  warnings: string[];
}

export type JobEnding =
  | {
      kind: 'ended';
      digest: RunDigest;
      /** The checked work, after a PASS. */
      work: string | null;
      /** When the usage limit that ended the run resets. */
      resetAt: number | null;
      /** The work passed, and only a person can merge it. */
      isUnmergeable?: boolean;
    }
  /** No fault of the task's. `began` says whether there is a run to go on from. */
  | { kind: 'lost'; why: string; began: boolean };

/** Why passing work did not land. */
export interface MergeSetback {
  conflicts: string[];
  failures: CheckResult[];
  /** What has come onto the branch since the work began, or has left it. Each is one line. */
  others?: string[];
}

/** What a person asks of a backlog, live or ended. */
export type Request =
  | { kind: 'reply'; task: string; text: string }
  | { kind: 'drop'; tasks: string[] }
  /** `landed` are the tasks whose work the new base holds already. */
  | { kind: 'update'; base: string; baseBranch: string; landed: string[] };

export interface Asked {
  requestId: string;
  request: Request;
}

export interface MergedWork {
  task: string;
  /** Empty for a person's commits. */
  runId: string;
  /** Null where the branch held the change already. */
  commit: string | null;
  /** All the commits, where there is more than one. */
  commits?: string[];
  /** Of a batch, only the last commit is checked. Older journals do not say. */
  isChecked?: boolean;
}

/** Commits in a row that a person added to the branch. From here on they are carried like a task's. */
export interface CommitsByHand {
  id: string;
  title: string;
  commits: string[];
}

export interface InheritedTask {
  id: string;
  /** The fields of `TaskState` in which it differs from a new task. */
  state: Partial<{
    phase: 'merged' | 'dropped' | 'done';
    runs: TaskRun[];
    merged: { runId: string; commit: string | null };
    accepted: Accepted;
    digest: RunDigest & { runId: string };
    trouble: { why: string; detail: string };
    replies: readonly string[];
    heard: number;
    isRevising: boolean;
    unrevised: 'failed' | 'escalated';
    notes: readonly string[];
    olderNotes: readonly string[];
    blocksNothing: boolean;
    doneBecause: string;
    held: Holding;
    settledIn: string;
    droppedWith: string;
  }>;
}

/** What a backlog knows from earlier nights. It follows `started`, and the two are written as one. */
export interface Inheritance {
  type: 'inherited';
  /** The backlog that this one continues. */
  from?: string;
  base: string;
  baseBranch?: string;
  line: string[];
  fixed: string[];
  tasks: InheritedTask[];
}

/** Why no further run starts. */
export interface Halt {
  /** `account`: billing, authentication or the provider. `fault`: this machine or the repository. */
  cause: 'stopped' | 'budget' | 'account' | 'fault';
  why: string;
  /** Given where the setup, an install or the checks do not work. */
  fault?: BacklogFault;
}

/** `continue` goes on with the same attempt, and `retry` starts the next one. */
export type Next = 'merge' | 'continue' | 'retry' | 'failed' | 'escalated' | 'unchanged' | 'dropped';

export type BacklogEvent =
  | BacklogStarted
  | Inheritance
  /** A later backlog has taken over the tasks, and the branch if that still waited. */
  | { type: 'continued'; by: string }
  /** A coordinator begins, the first or a later one. */
  | { type: 'took_over'; coordinator: ProcessIdentity }
  | {
      type: 'reopened';
      coordinator: ProcessIdentity;
      retry: string[];
      limits: Limits;
      pinned: FileHashes;
      /** Older journals lack these two. */
      terms?: SettledTerms;
      /** Whether a flag or a file has changed. */
      isRevised?: boolean;
      /** A request has reopened a backlog that was stopped, so only the tasks that a person has turned to go on. */
      staysStopped?: boolean;
    }
  /** The rehearsal begins, or has come to its next step. */
  | { type: 'rehearsing'; doing: string }
  | ({ type: 'rehearsed' } & RehearsalDigest)
  | { type: 'rehearsal_given_up'; why: string }
  /** A run that a person started counts as the task's newest job. */
  /** A run that goes back to an earlier backlog had other terms than this one's. */
  | { type: 'adopted'; task: string; runId: string; isInherited?: boolean }
  | { type: 'job_started'; task: string; runId: string; maxCost: number | null; maxTokens?: number }
  | ({ type: 'progress'; task: string; runId: string } & Progress)
  | { type: 'job_ended'; task: string; runId: string; usage: Usage; ending: JobEnding; next: Next }
  | { type: 'merge_started'; tasks: string[] }
  | ({ type: 'merged' } & MergedWork)
  /** Work that was accepted before enters the merge queue again, without a run. */
  | { type: 'requeued'; task: string }
  /** Passing work leaves the merge queue, since a task that it needs has left the branch. */
  | { type: 'held_back'; task: string }
  | ({ type: 'asked' } & Asked)
  /** A request is carried out only after this, so that no commit of a person's is overlooked. */
  | { type: 'reading_branch' }
  /** `line` has the branch's tasks in git's order. It is left out in a rebuild, where the new commits go last. */
  | { type: 'branch_read'; tip: string; byHand: CommitsByHand[]; line?: string[] }
  | { type: 'obeyed'; requestId: string }
  | { type: 'refused'; requestId: string; why: string }
  /** The branch is about to move to the end of the rebuild. */
  | { type: 'publishing' }
  | { type: 'published' }
  | { type: 'batch_split' }
  | { type: 'set_back'; task: string; setback: MergeSetback; next: Next }
  | { type: 'merge_given_up'; why: string }
  /** What the task's runs left behind is removed. */
  | { type: 'released'; task: string }
  | { type: 'limit_reached'; until: number }
  | { type: 'limit_reset' }
  /** Later runs start with the other agent, until that time. With null, until the backlog is resumed. */
  | { type: 'agent_set_aside'; takeover: Takeover; until: number | null }
  /** It holds until another coordinator takes over. */
  | { type: 'may_sleep'; why: string }
  | ({ type: 'halted' } & Halt)
  | { type: 'ended' };

export type Stamped<Event = BacklogEvent> = Event & { at: number };

export type EventOf<Type> = Stamped<Extract<BacklogEvent, { type: Type }>>;

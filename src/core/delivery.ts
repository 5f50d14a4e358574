// What the commands that hand work to the team print with `--json`.
import type { Changes, CheckResult } from './result.js';

export interface PullRequestWishes {
  draft?: boolean;
  /** The branch that is to take the work. By default the one at which it began. */
  base?: string;
  /** The remote to push to. By default the one that git's settings name. */
  remote?: string;
  /** Also publishes commits below the work that no remote has yet. */
  withUnpushed?: boolean;
  /** The names whose values are no secrets, and so stop no push. */
  notSecret?: string[];
  /** False skips the project's git hooks. */
  hooks?: boolean;
}

export interface PullRequestResult {
  /** After `pushed` a person opens the pull request, with `title` and `body`. `already_merged` has pushed nothing. */
  outcome: 'opened' | 'updated' | 'pushed' | 'already_merged';
  /** The pull request. After `pushed`, the page that opens one, if that is known. */
  url: string | null;
  remote: string;
  branch: string;
  base: string;
  /** Null if the base branch had the work, so that no commit was made. */
  commit: string | null;
  title: string;
  body: string;
  warnings: string[];
}

export interface BacklogDiff {
  backlogId: string;
  /** Null for the whole branch. */
  task: string | null;
  /** Set if the task is not on the branch: the run whose diff this is. */
  runId: string | null;
  changes: Changes;
  patch: string;
  warnings: string[];
}

export interface BacklogMerge {
  backlogId: string;
  outcome: 'merged' | 'already_merged' | 'no_changes' | 'conflict' | 'checks_failed' | 'in_the_way';
  /** The branch that was to take the work. */
  branch: string;
  /** The commits that it has gained, oldest first. One that a person made has no task. */
  commits: { commit: string; task: string | null }[];
  /** Whether the checks ran again, on the merged tree. */
  rechecked: boolean;
  /** The files that conflict, or the uncommitted ones that are in the way. */
  files: string[];
  failures: CheckResult[];
  warnings: string[];
  nextStep: string | null;
}

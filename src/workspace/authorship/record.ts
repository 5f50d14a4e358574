// Whose each change is, in a run that works in the user's own checkout. The record lies in the run's store.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../system/atomic.js';
import { ifExists } from '../../system/expected-errors.js';
import type { Mode, ModeChange } from '../disk-watch.js';
import type { GitState, Position } from '../git-state.js';
import type { IndexEntry } from '../index-entries.js';
import type { GitPath } from '../paths.js';

/**
 * Who was at work when something changed. With `unknown`, both the user and the run may have been. `hooks` are the
 * user's own, which the agent starts.
 */
export type Author = 'user' | 'unknown' | 'hooks' | 'checks' | 'run';

/** The user's hooks start side by side with Chaperone's, and so up to this long before or after it hears of an event. */
export const HOOK_MARGIN_MS = 1000;

export interface Authorship {
  /** The baseline, with the changes that are the user's beyond doubt. The run's diff starts here. */
  diffFrom: string;
  /** The baseline, with each file as anyone but the run last left it. Undo goes back to this. */
  undoTo: string;
  /** The files and folders that the run has changed. `before` goes with the version in `undoTo`. */
  byRun: Map<GitPath, RunsChange>;
  /** The paths that `diffFrom` has taken from the user. */
  byUser: Set<GitPath>;
  /** The paths that changed under an unknown author. Like those of the run, they never leave its diff. */
  inDoubt: Set<GitPath>;
  /** The files whose version in `undoTo` was written by the checks, or in doubt. */
  notUsers: Set<GitPath>;
  /** For each path that is in doubt or shared with the run, the mode that goes with its version in `diffFrom`. */
  firstModes: Map<GitPath, Mode>;
  /** The files that someone else has changed, and that `undoTo` cannot hold, such as ignored ones. */
  unkept: Set<GitPath>;
  /** Uncommitted versions of the user's that the run may have changed, and that `undoTo` has dropped for a later one. */
  displaced: { path: GitPath; entry: string }[];
  /** Missing without a repository. */
  git?: GitAuthorship;
  /** Set while changes may follow that the record lacks: from this time on. */
  openSince?: number;
}

export interface RunsChange extends ModeChange {
  /** Someone else has changed the path after the run last did. */
  isOverlaid?: true;
  /** Of the file as the run last left it. */
  digest?: string;
  /** While it is overlaid: what undo goes back to if the run's version returns, as after `git stash pop`. */
  beneath?: { mode: Mode; entry: string | undefined };
  /** The version that a hook left, which may be later than the run's last snapshot. */
  byHook?: string;
}

export interface GitAuthorship {
  /** As it was last seen. */
  state: GitState;
  /** The branch on which the run works: that of its start, or the one to which it has switched. */
  branch: string | undefined;
  /** How the run has moved HEAD, since anyone else did. */
  head?: HeadMove;
  /** The entries of the index that the run has changed, and nobody since. */
  index: StagedByRun[];
  /** Each commit at which the run has left HEAD. */
  runsTips: string[];
  usersCommits: string[];
  runsStashes: string[];
  /** The stash entries of others that the run has popped or dropped. */
  droppedStashes: string[];
}

export interface HeadMove {
  before: Position;
  after: Position;
  /** Where a branch stands on both sides of the move. It need not be the one that is checked out. */
  tip?: { branch: string; before: string; after: string };
}

export interface StagedByRun {
  path: GitPath;
  /** Null where nothing was staged. */
  before: IndexEntry | null;
  after: IndexEntry;
}

type Sets = 'byUser' | 'inDoubt' | 'unkept';
interface Stored extends Omit<Authorship, Sets | 'byRun' | 'notUsers' | 'firstModes'>, Record<Sets, GitPath[]> {
  byRun: RunsChange[];
  notUsers?: GitPath[];
  firstModes?: { path: GitPath; mode: Mode }[];
}

const fileIn = (store: string): string => join(store, 'authorship.json');

export function newAuthorship(baseline: string): Authorship {
  return {
    diffFrom: baseline,
    undoTo: baseline,
    byRun: new Map(),
    byUser: new Set(),
    inDoubt: new Set(),
    notUsers: new Set(),
    firstModes: new Map(),
    unkept: new Set(),
    displaced: [],
  };
}

/** Undefined where every change counts as the run's: in a worktree, and in a run of an earlier release. */
export function readAuthorship({ folder }: { folder: string }): Authorship | undefined {
  const text = ifExists(() => readFileSync(fileIn(folder), 'utf8'));
  if (text === undefined) return undefined;
  const stored = JSON.parse(text) as Stored;
  return {
    ...stored,
    byRun: new Map(stored.byRun.map((change) => [change.path, change])),
    byUser: new Set(stored.byUser),
    inDoubt: new Set(stored.inDoubt),
    notUsers: new Set(stored.notUsers),
    firstModes: new Map(stored.firstModes?.map(({ path, mode }) => [path, mode])),
    unkept: new Set(stored.unkept),
  };
}

export function writeAuthorship({ folder }: { folder: string }, record: Authorship): void {
  const stored: Stored = {
    ...record,
    byRun: [...record.byRun.values()],
    byUser: [...record.byUser],
    inDoubt: [...record.inDoubt],
    notUsers: [...record.notUsers],
    firstModes: [...record.firstModes].map(([path, mode]) => ({ path, mode })),
    unkept: [...record.unkept],
  };
  writeAtomically(fileIn(folder), JSON.stringify(stored));
}

// Whose each change is, in a run that works in the user's own checkout. The record lies in the run's store.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../system/atomic.js';
import { ifExists } from '../../system/expected-errors.js';
import type { ModeChange } from '../disk-watch.js';
import type { GitState, Position } from '../git-state.js';
import type { IndexEntry } from '../index-entries.js';
import type { GitPath } from '../paths.js';

/** Who was at work when something changed. With `unknown`, both the user and the run may have been. */
export type Author = 'user' | 'unknown' | 'checks' | 'run';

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

type Lists = 'byRun' | 'byUser' | 'inDoubt' | 'unkept';
type Stored = Omit<Authorship, Lists> & { byRun: RunsChange[] } & Record<Exclude<Lists, 'byRun'>, GitPath[]>;

const fileIn = (store: string): string => join(store, 'authorship.json');

export function newAuthorship(baseline: string): Authorship {
  return {
    diffFrom: baseline,
    undoTo: baseline,
    byRun: new Map(),
    byUser: new Set(),
    inDoubt: new Set(),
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
    unkept: new Set(stored.unkept),
  };
}

export function writeAuthorship({ folder }: { folder: string }, record: Authorship): void {
  const stored: Stored = {
    ...record,
    byRun: [...record.byRun.values()],
    byUser: [...record.byUser],
    inDoubt: [...record.inDoubt],
    unkept: [...record.unkept],
  };
  writeAtomically(fileIn(folder), JSON.stringify(stored));
}

// A run's store: its snapshots as git trees, and one record of what else it found at the start.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import type { TakenBaseline } from '../../core/snapshots.js';
import { writeAtomically } from '../../system/atomic.js';
import { ifExists } from '../../system/expected-errors.js';
import type { GitPath } from '../paths.js';
import type { DataFile } from './data-files.js';
import type { Shadow, StoreLocation } from './shadow.js';
import { openShadow } from './shadow.js';

export const STORE_FORMAT = 2;

export interface StoreRecord {
  format: typeof STORE_FORMAT;
  /** Every commit that a ref named at the start. */
  tips: string[];
  /** Where Chaperone and the agent write inside the project, for `matchOwnPaths`. */
  ownPaths: string[];
  /** What git ignored at the start. A folder ends in a slash. */
  ignored: GitPath[];
  /** The committed files that the baseline holds anew, because git stores them in another form than the disk does. */
  converted: GitPath[];
  /** The large files that the baseline holds only in a filter's form, each with a mark of its real content. */
  largeFiltered: Record<GitPath, string>;
  /** Missing without a repository. */
  repository?: RepositoryAtStart;
  /** Missing if it is not known what data there was. */
  data?: StoredData;
  /** The files that conflicted, where the work was handed back onto this baseline. From the repository's root. */
  conflicts?: string[];
  /** Set in an upgraded store whose trees hold files as git stores them, and not as they lay on the disk. */
  holdsConvertedFiles?: true;
}

export interface RepositoryAtStart {
  /** Undefined before the first commit. */
  head: string | undefined;
  /** The paths in which the baseline differs from that commit: the user's work. Undefined where that is not known. */
  uncommitted: GitPath[] | undefined;
  /** The ids of the stash entries. */
  stashes: string[];
  /** Set for a run in a worktree of its own, while the user may go on stashing in theirs. */
  ownBranch: string | undefined;
}

export interface StoredData {
  files: DataFile[];
  /** Holds those files that have a copy. Missing if none has. */
  tree?: string;
  /** The size of the copies that were made after the start. */
  laterBytes?: number;
  /** How the run left them. */
  atEnd?: DataAtEnd;
}

export interface DataAtEnd {
  tree?: string;
  changes: DataChange[];
}

export interface DataChange {
  /** From the project's folder. */
  path: string;
  status: 'removed' | 'changed';
  /** Why the change cannot be undone. Only with `may_be_users` may the trees hold it. */
  obstacle?: 'no_copy' | 'too_large' | 'unreadable' | 'changed_later' | 'may_be_users';
}

export interface Store extends Shadow {
  baseline: TakenBaseline;
  record: StoreRecord;
}

const recordFile = (folder: string): string => join(folder, 'store.json');

export function openStore(location: StoreLocation, baseline: TakenBaseline): Store {
  const record = readRecord(location.folder);
  if (!record) throw new UsageError(`the run's snapshots are gone: ${location.folder}`);
  return { ...openShadow(location, baseline.prefix), baseline, record };
}

/** Undefined until the baseline has been taken. */
export function readRecord(folder: string): StoreRecord | undefined {
  const text = ifExists(() => readFileSync(recordFile(folder), 'utf8'));
  const record = text === undefined ? undefined : (JSON.parse(text) as StoreRecord);
  if (record && record.format > STORE_FORMAT) {
    throw new UsageError(`${folder} has store format ${record.format}: upgrade Chaperone to read it`);
  }
  return record;
}

export function writeRecord(folder: string, record: StoreRecord): void {
  writeAtomically(recordFile(folder), JSON.stringify(record));
}

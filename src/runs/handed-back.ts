import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Baseline } from '../core/snapshots.js';
import type { RunFolder } from '../journal/folders.js';
import { writeAtomically } from '../system/atomic.js';
import { ifExists } from '../system/expected-errors.js';

/** An ended run's worktree has been moved onto a newer commit. The run that resumes it starts from there. */
export interface HandedBack {
  /** When the move began. Older records lack it. */
  startedAt?: number;
  at: number;
  baseCommit: string;
  /** A snapshot of that commit, in `handedBackStore`. */
  baseline: Baseline;
  /** What the agent is to mend. */
  note: string;
}

const fileOf = (folder: RunFolder): string => join(folder.dir, 'handed-back.json');

export const handedBackStore = (folder: RunFolder): string => join(folder.dir, 'handed-back');

/** `moving` while the worktree is in neither state, and so after a crash. */
export function readHandedBack(folder: RunFolder): HandedBack | 'moving' | undefined {
  return ifExists(() => JSON.parse(readFileSync(fileOf(folder), 'utf8')) as HandedBack | 'moving');
}

export function writeHandedBack(folder: RunFolder, record: HandedBack | 'moving'): void {
  writeAtomically(fileOf(folder), JSON.stringify(record));
}

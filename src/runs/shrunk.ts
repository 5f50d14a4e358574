// What was removed from a run's worktree to free the disk. The run that resumes it must get that again.
import { join } from 'node:path';
import type { RunFolder } from '../journal/folders.js';
import { writeAtomically } from '../system/atomic.js';
import { readText } from '../system/read-text.js';

const fileOf = ({ dir }: RunFolder): string => join(dir, 'dropped.json');

/** The paths are from the worktree's root. */
export function noteDropped(folder: RunFolder, paths: string[]): void {
  writeAtomically(fileOf(folder), JSON.stringify([...new Set([...listDropped(folder), ...paths])]));
}

export function listDropped(folder: RunFolder): string[] {
  return JSON.parse(readText(fileOf(folder)) || '[]') as string[];
}

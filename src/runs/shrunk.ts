// The mark of a run whose worktree has lost its dependencies. The run that resumes it must make them again.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunFolder } from '../journal/folders.js';

const markOf = ({ dir }: RunFolder): string => join(dir, 'shrunk');

export function markShrunk(folder: RunFolder): void {
  writeFileSync(markOf(folder), '');
}

export function isShrunk(folder: RunFolder): boolean {
  return existsSync(markOf(folder));
}

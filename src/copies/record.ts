// What is known of a furnished worktree. A resumed run takes it over, so it lies in the state folder, out of the agent's reach.

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { runFolder } from '../journal/folders.js';
import { writeAtomically } from '../system/atomic.js';
import { ifExists } from '../system/expected-errors.js';
import type { Copy } from './copy.js';
import type { Manifests } from './installs.js';

export interface WorkingCopy extends Copy {
  /** Where this record is kept. */
  file: string;
  /** The project's folder from the root: empty, or ending in a slash. */
  prefix: string;
  /** Files that the agent was given to read, from the workspace, each with a hash. They are no part of its work. */
  lent: Record<string, string>;
  /** Code that the task names and that no commit holds, from the root. A merged tree will lack it. */
  uncommitted: string[];
  /** The manifests as the user has them. */
  ofCheckout: Manifests;
  installedFrom: Manifests;
}

/** A worktree is named after its first run, and its record lies with that run. */
export function recordFileOf(state: string, root: string): string {
  return join(runFolder(state, basename(root)).dir, 'copy.json');
}

/** A temporary worktree belongs to no run, and keeps no record. */
export function saveRecord(copy: WorkingCopy): void {
  ifExists(() => writeAtomically(copy.file, JSON.stringify(copy)));
}

export function readRecord(file: string): WorkingCopy | undefined {
  const text = ifExists(() => readFileSync(file, 'utf8'));
  return text === undefined ? undefined : (JSON.parse(text) as WorkingCopy);
}

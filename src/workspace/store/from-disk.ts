// Reads files from the disk into the store.

import type { Stats } from 'node:fs';
import { accessSync, constants, copyFileSync, mkdirSync } from 'node:fs';
import { posix } from 'node:path';
import { MAX_FILE_MB } from '../../core/snapshots.js';
import { ifExists, OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { GitError, gitText } from '../git.js';
import type { GitPath } from '../paths.js';
import { fileAt, foldersAbove, statsAt } from '../paths.js';
import { createMisspellingTest } from '../spelling.js';
import { addToIndex, removeFromIndex, withIndexOf, withScratchFolder, withWorkTree } from '../trees.js';
import type { Shadow } from './shadow.js';

/** A file that was written this recently may be written again while git reads it. */
const IN_USE_MS = 60_000;

/** Git refuses a file that changes while it is read, as a database in use does. Such files are then read from copies. */
export async function addFromDisk(shadow: Shadow, paths: GitPath[]): Promise<void> {
  try {
    await addToIndex(shadow, paths);
  } catch (error) {
    if (!(error instanceof GitError && /unstable object source|short read/.test(error.stderr))) throw error;
    const since = Date.now() - IN_USE_MS;
    const inUse = new Set(
      paths.filter((path) => {
        const stats = statsAt(shadow.cwd, path);
        return stats?.isFile() && stats.ctimeMs > since;
      }),
    );
    await addToIndex(
      shadow,
      paths.filter((path) => !inUse.has(path)),
    );
    await withScratchFolder((folder) => {
      for (const path of inUse) {
        mkdirSync(fileAt(folder, posix.dirname(path) as GitPath), { recursive: true });
        ifExists(() => copyFileSync(fileAt(shadow.cwd, path), fileAt(folder, path)));
      }
      return addToIndex(withWorkTree(shadow, folder), [...inUse]);
    });
  }
}

/** Makes the index hold these paths as they are on the disk now. */
export async function rereadFromDisk(shadow: Shadow, paths: GitPath[]): Promise<void> {
  const isMisspelled = createMisspellingTest(shadow.cwd);
  await removeFromIndex(shadow, paths);
  await addFromDisk(
    shadow,
    paths.filter((path) => statsOfFile(shadow.cwd, path) && !isMisspelled(path)),
  );
}

/** `tree`, or an empty one, with these paths as they are on the disk now. */
export function treeOnDisk(shadow: Shadow, tree: string | undefined, paths: GitPath[]): Promise<string> {
  return withIndexOf(shadow, tree, async (indexed) => {
    await rereadFromDisk(indexed, paths);
    return gitText(['write-tree', '--missing-ok'], indexed);
  });
}

/** Undefined unless a file or a link is there, with no link among the folders above it. */
export function statsOfFile(root: string, path: GitPath): Stats | undefined {
  const stats = statsAt(root, path);
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
  return foldersAbove(path).every((folder) => statsAt(root, folder)?.isDirectory()) ? stats : undefined;
}

export function whyNotStorable(root: string, path: GitPath, stats: Stats): 'too_large' | 'unreadable' | undefined {
  if (stats.size > MAX_FILE_MB * 1024 * 1024) return 'too_large';
  if (!stats.isFile()) return undefined;
  const isReadable = tolerate(OUT_OF_REACH, () => {
    accessSync(fileAt(root, path), constants.R_OK);
    return true;
  });
  return isReadable ? undefined : 'unreadable';
}

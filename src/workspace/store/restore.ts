// Moves the files on the disk from one tree of the store to another, where they are still as the first has them.

import type { GitPath } from '../paths.js';
import type { TreeChange } from '../trees.js';
import { listTreeChanges, pathsOf } from '../trees.js';
import { treeOnDisk } from './from-disk.js';
import type { Shadow } from './shadow.js';

export interface Restoration {
  /** What is left to do. A file that is already as it should be is passed over, so a restore can be run again. */
  changes: TreeChange[];
  /** Those of them whose file is no longer as `from` has it. */
  changedSince: TreeChange[];
}

export async function planRestoration(
  shadow: Shadow,
  from: string,
  to: string,
  isWanted: (path: GitPath) => boolean = () => true,
): Promise<Restoration> {
  const now = await treeOnDisk(shadow, from, pathsOf(await listTreeChanges(shadow, from, to)).filter(isWanted));
  const touched = new Set(pathsOf(await listTreeChanges(shadow, from, now)));
  const changes = (await listTreeChanges(shadow, now, to)).filter(({ path }) => isWanted(path));
  return { changes, changedSince: changes.filter(({ path }) => touched.has(path)) };
}

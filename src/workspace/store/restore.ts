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

/** A file may also be as `halfway` has it, where an earlier restore has gone a part of the way. */
export async function planRestoration(
  shadow: Shadow,
  from: string,
  to: string,
  isWanted: (path: GitPath) => boolean = () => true,
  halfway = to,
): Promise<Restoration> {
  const now = await treeOnDisk(shadow, from, pathsOf(await listTreeChanges(shadow, from, to)).filter(isWanted));
  const touched = new Set(pathsOf(await listTreeChanges(shadow, from, now)));
  const changes = (await listTreeChanges(shadow, now, to)).filter(({ path }) => isWanted(path));
  const astray = new Set(pathsOf(halfway === to ? changes : await listTreeChanges(shadow, now, halfway)));
  return { changes, changedSince: changes.filter(({ path }) => touched.has(path) && astray.has(path)) };
}

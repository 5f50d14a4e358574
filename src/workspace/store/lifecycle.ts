// What happens to a store when a run resumes another, and when it ends.

import { cp } from 'node:fs/promises';
import type { TakenBaseline } from '../../core/snapshots.js';
import { readAuthorship } from '../authorship/record.js';
import { gitText } from '../git.js';
import { listTreeChanges, objectOf } from '../trees.js';
import { readLedger } from './byproducts.js';
import { rereadFromDisk } from './from-disk.js';
import { dropObjects, isPinnedObject, keepObjects, listBlobs, listLostFiles, unpinObjects } from './objects.js';
import type { StoreLocation } from './shadow.js';
import type { DataAtEnd, Store } from './store.js';
import { readRecord, writeRecord } from './store.js';

/** A resumed run measures its changes from where the first run began, so it starts with a copy of that store. */
export async function copyStore(from: string, { folder, signal }: StoreLocation): Promise<void> {
  const filter = (path: string): boolean => !signal?.aborted && !isPinnedObject(from, path);
  await cp(from, folder, { recursive: true, preserveTimestamps: true, filter });
  signal?.throwIfAborted();
  const record = readRecord(folder);
  if (record?.data) writeRecord(folder, { ...record, data: { ...record.data, atEnd: undefined } });
}

/**
 * A sealed store has no old version of a file that its run did not change. Where the user's repository has none either,
 * the file counts as it is now.
 */
export async function repairBaseline(store: Store): Promise<TakenBaseline> {
  const lost = await listLostFiles(store);
  if (lost.length === 0) return store.baseline;
  await rereadFromDisk(store, lost);
  return { ...store.baseline, tree: await gitText(['write-tree', '--missing-ok'], store) };
}

/** After this, the diff, `merge` and `undo` of the run need nothing from the user's repository. */
export async function sealStore(store: Store, snapshot: string, dataAtEnd?: DataAtEnd): Promise<void> {
  const dataTree = store.record.data?.tree;
  const pairs: [from: string, to: string][] = [[store.baseline.tree, snapshot]];
  const authorship = readAuthorship(store);
  const undoTo = authorship?.undoTo ?? store.baseline.tree;
  if (undoTo !== store.baseline.tree) pairs.push([undoTo, snapshot]);
  if (authorship && authorship.diffFrom !== undoTo)
    pairs.push([authorship.diffFrom, undoTo], [authorship.diffFrom, snapshot]);
  if (dataTree) pairs.push([dataTree, dataAtEnd?.tree ?? dataTree]);
  const changes = await Promise.all(pairs.map(([from, to]) => listTreeChanges(store, from, to)));
  const entries = [...changes.flat(), ...Object.values(readLedger(store).files)].flatMap(({ before, after }) => [
    before,
    after,
  ]);
  // A resumed run goes on from that tree.
  await keepObjects(store, entries, [...pairs.flat(), authorship?.diffFrom ?? store.baseline.tree]);
  await dropUnchangedConverted(store, new Set(entries.map((entry) => entry && objectOf(entry))));
  await unpinObjects(store);
}

async function dropUnchangedConverted(store: Store, needed: Set<string | undefined>): Promise<void> {
  if (store.record.converted.length === 0) return;
  const blobs = await listBlobs(store);
  const unneeded = store.record.converted.flatMap((path) => blobs.get(path) ?? []).filter((blob) => !needed.has(blob));
  dropObjects(store, unneeded);
}

// What happens to a store when a run resumes another, and when it ends.

import { cp } from 'node:fs/promises';
import { listTreeChanges } from '../trees.js';
import { readLedger } from './byproducts.js';
import { isPinnedObject, keepObjects, unpinObjects } from './objects.js';
import type { StoreLocation } from './shadow.js';
import type { Store } from './store.js';
import { readRecord, writeRecord } from './store.js';
import type { DataAtEnd } from './user-data.js';

/** A resumed run measures its changes from where the first run began, so it starts with a copy of that store. */
export async function copyStore(from: string, { folder, signal }: StoreLocation): Promise<void> {
  const filter = (path: string): boolean => !signal?.aborted && !isPinnedObject(from, path);
  await cp(from, folder, { recursive: true, preserveTimestamps: true, filter });
  signal?.throwIfAborted();
  const record = readRecord(folder);
  if (record?.data) writeRecord(folder, { ...record, data: { ...record.data, atEnd: undefined } });
}

/** After this, the diff, `merge` and `undo` of the run need nothing from the user's repository. */
export async function sealStore(store: Store, snapshot: string, dataAtEnd: DataAtEnd): Promise<void> {
  const dataTree = store.record.data?.tree;
  const hasDataChanged = dataTree && dataAtEnd.tree && dataTree !== dataAtEnd.tree;
  const pairs = [[store.baseline.tree, snapshot], ...(hasDataChanged ? [[dataTree, dataAtEnd.tree]] : [])] as [
    string,
    string,
  ][];
  const changes = await Promise.all(pairs.map(([from, to]) => listTreeChanges(store, from, to)));
  const entries = [...changes.flat(), ...Object.values(readLedger(store).files)].flatMap(({ before, after }) => [
    before,
    after,
  ]);
  await keepObjects(store, entries, pairs.flat());
  await unpinObjects(store);
}

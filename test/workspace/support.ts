import { join } from 'node:path';
import { collectChanges } from '../../src/verify/changes.js';
import { takeBaseline } from '../../src/workspace/store/baseline.js';
import { pinObjects } from '../../src/workspace/store/objects.js';
import { openStore } from '../../src/workspace/store/store.js';
import { tempDir } from '../support/temp.js';

/** The store of a run that starts now in `project`. */
export async function storeOf(project: string, request = {}) {
  const location = { project, folder: tempDir() };
  // A baseline is read back from the journal.
  const baseline = JSON.parse(JSON.stringify(await takeBaseline({ ...location, ...request })));
  const store = openStore(location, baseline);
  await pinObjects(store);
  return store;
}

export async function start(project: string, request = {}) {
  const store = await storeOf(project, request);
  const patch = join(store.folder, 'changes.patch');
  return { store, patch, collect: () => collectChanges(store, { patch, checks: [] }) };
}

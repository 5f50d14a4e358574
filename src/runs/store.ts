import { join } from 'node:path';
import type { TakenBaseline } from '../core/snapshots.js';
import type { RunFolder } from '../journal/folders.js';
import type { StoreLocation } from '../workspace/store/shadow.js';
import type { Store } from '../workspace/store/store.js';
import { openStore, readRecord } from '../workspace/store/store.js';

/** The store of a run that has a baseline. One that an earlier release wrote is upgraded first. */
export async function openRunStore(
  folder: RunFolder,
  { project, signal }: Omit<StoreLocation, 'folder'>,
  baseline: TakenBaseline,
): Promise<Store> {
  const location = { folder: folder.baseline, project, signal };
  if (!readRecord(location.folder)) {
    const { upgradeStore } = await import('../workspace/store/upgrade.js');
    await upgradeStore(location, baseline, join(folder.dir, 'undone'));
  }
  return openStore(location, baseline);
}

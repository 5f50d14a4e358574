// The user's ignored data is a second tree in the store, beside the baseline.

import { type Authorship, readAuthorship } from '../authorship/record.js';
import { statsAt } from '../paths.js';
import { listTreeChanges, pathsOf } from '../trees.js';
import type { DataFile } from './data-files.js';
import { statsOfFile, treeOnDisk, whyNotStorable } from './from-disk.js';
import type { Shadow } from './shadow.js';
import { fromProjectPath } from './shadow.js';
import type { DataAtEnd, DataChange, Store, StoredData } from './store.js';
import { writeRecord } from './store.js';

export async function storeUserData(shadow: Shadow, found: DataFile[]): Promise<StoredData> {
  const files = found.map((file) => ({ ...file, hasCopy: file.hasCopy && isStorable(shadow, file) }));
  const copied = files.filter(({ hasCopy }) => hasCopy).map(({ path }) => fromProjectPath(shadow, path));
  return { files, tree: copied.length === 0 ? undefined : await treeOnDisk(shadow, undefined, copied) };
}

/** Stores how the data stands now. A file that changed after `endedAt` is not taken for the run's doing. */
export async function noteDataAtEnd(store: Store, endedAt = Number.POSITIVE_INFINITY): Promise<DataAtEnd> {
  const { data } = store.record;
  if (!data) return { changes: [] };
  const authorship = readAuthorship(store);
  const touched = data.files
    .flatMap((file) => findChange(store, file, endedAt) ?? [])
    .flatMap((change) => withoutOthersWork(store, authorship, change));
  const isCopied = ({ obstacle }: DataChange): boolean => !obstacle || obstacle === 'may_be_users';
  const paths = touched.filter(isCopied).map(({ path }) => fromProjectPath(store, path));
  let atEnd: DataAtEnd = { tree: data.tree, changes: touched };
  if (data.tree && paths.length > 0) {
    const tree = await treeOnDisk(store, data.tree, paths);
    // A file may have been written again with the same bytes.
    const differing = new Set(pathsOf(await listTreeChanges(store, data.tree, tree)));
    for (const { path, newer } of data.files) if (newer) differing.add(fromProjectPath(store, path));
    atEnd = {
      tree,
      changes: touched.filter((change) => !isCopied(change) || differing.has(fromProjectPath(store, change.path))),
    };
  }
  writeRecord(store.folder, { ...store.record, data: { ...data, atEnd } });
  return atEnd;
}

/** Undo writes over the data only where the run wrote last, and the version before that is kept. */
function withoutOthersWork(store: Store, authorship: Authorship | undefined, change: DataChange): DataChange[] {
  const path = fromProjectPath(store, change.path.replace(/\/$/, ''));
  if (!authorship?.unkept.has(path)) return [change];
  if (!authorship.byRun.has(path) && !authorship.inDoubt.has(path)) return [];
  const isRunsLast = authorship.byRun.has(path) && !authorship.byRun.get(path)?.isOverlaid;
  const hasNewer = store.record.data?.files.some((file) => file.path === change.path && file.newer !== undefined);
  if (isRunsLast && hasNewer) return [change];
  return [change.status === 'removed' ? change : { ...change, obstacle: change.obstacle ?? 'may_be_users' }];
}

function findChange(store: Store, file: DataFile, endedAt: number): DataChange | undefined {
  const { path, size, modifiedAt, hasCopy } = file;
  const gitPath = fromProjectPath(store, path);
  const stats = statsAt(store.cwd, gitPath);
  if (stats === undefined) return { path, status: 'removed', obstacle: hasCopy ? undefined : 'no_copy' };
  if (path.endsWith('/') || (stats.size === size && stats.mtimeMs === modifiedAt)) return undefined;
  if (!hasCopy) return { path, status: 'changed', obstacle: 'no_copy' };
  if (Math.floor(stats.ctimeMs) > endedAt) return { path, status: 'changed', obstacle: 'changed_later' };
  return { path, status: 'changed', obstacle: whyNotStorable(store.cwd, gitPath, stats) };
}

function isStorable(shadow: Shadow, file: DataFile): boolean {
  const path = fromProjectPath(shadow, file.path);
  const stats = statsOfFile(shadow.cwd, path);
  return stats !== undefined && whyNotStorable(shadow.cwd, path, stats) === undefined;
}

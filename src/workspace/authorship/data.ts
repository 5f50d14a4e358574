// Keeps what others write into the user's ignored data during a run, so that undo does not bring back a stale copy.

import { readTree } from '../index-entries.js';
import type { GitPath } from '../paths.js';
import { COPY_LIMITS, type DataFile } from '../store/data-files.js';
import { statsOfFile, treeOnDisk, whyNotStorable } from '../store/from-disk.js';
import { keepObjects } from '../store/objects.js';
import { fromProjectPath } from '../store/shadow.js';
import { type Store, writeRecord } from '../store/store.js';
import { editTree, type TreeChange } from '../trees.js';
import type { Author, Authorship } from './record.js';

/** A file such as `.env` is copied however much else has been. */
const SMALL_BYTES = 64 * 1024;

export function dataPathsOf(store: Store): Set<GitPath> {
  return new Set(store.record.data?.files.map((file) => pathOf(store, file)));
}

function pathOf(store: Store, { path }: DataFile): GitPath {
  return fromProjectPath(store, path.replace(/\/$/, ''));
}

/** A version that is the user's beyond doubt takes the place of the copy. Any other is kept beside it. */
export async function keepData(store: Store, record: Authorship, authors: Map<GitPath, Author>): Promise<void> {
  const { data } = store.record;
  const own = [...authors.keys()].filter(
    (path) => authors.get(path) === 'user' && !record.byRun.has(path) && !record.unkept.has(path),
  );
  for (const path of authors.keys()) record.unkept.add(path);
  if (!data?.tree) return;

  // A database in use changes at every cut, so all later copies share one limit.
  let laterBytes = data.laterBytes ?? 0;
  const fitting: GitPath[] = [];
  for (const file of data.files.filter((each) => each.hasCopy && authors.has(pathOf(store, each)))) {
    const path = pathOf(store, file);
    const stats = statsOfFile(store.cwd, path);
    if (!stats?.isFile() || whyNotStorable(store.cwd, path, stats) || stats.size > COPY_LIMITS.fileBytes) continue;
    if (stats.size > SMALL_BYTES && laterBytes + stats.size > COPY_LIMITS.totalBytes) continue;
    laterBytes += stats.size;
    fitting.push(path);
  }
  const [copies, versions] = await Promise.all([
    readTree(store, data.tree),
    treeOnDisk(store, undefined, fitting).then((tree) => readTree(store, tree)),
  ]);
  await keepObjects(store, [...versions.values()]);

  const replaced: TreeChange[] = [];
  const files = data.files.map((file): DataFile => {
    const path = pathOf(store, file);
    const [entry, stats] = [versions.get(path), statsOfFile(store.cwd, path)];
    // If the run's own process has removed the file, the last version of it is still the one to bring back.
    if (!authors.has(path) || (!stats && authors.get(path) !== 'user')) return file;
    const replaces = entry !== undefined && stats !== undefined && own.includes(path);
    const dropped = replaces ? copies.get(path) : file.newer;
    const superseded = [...new Set([...(file.superseded ?? []), ...(dropped ? [dropped] : [])])];
    if (!replaces) return { ...file, superseded, newer: entry };
    record.unkept.delete(path);
    replaced.push({ path, before: dropped, after: entry });
    return { ...file, superseded, size: stats.size, modifiedAt: stats.mtimeMs, mode: stats.mode & 0o777 };
  });
  store.record.data = { ...data, files, laterBytes, tree: await editTree(store, data.tree, replaced) };
  writeRecord(store.folder, store.record);
}

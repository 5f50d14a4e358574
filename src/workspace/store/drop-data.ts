// Takes copies of the user's ignored data out of a store, since such a file may hold secrets.

import { readAuthorship } from '../authorship/record.js';
import { git, gitText } from '../git.js';
import { fileAt, type GitPath, pathOfListed, pathsIn, statsAt } from '../paths.js';
import { removeFromIndex, withIndexOf } from '../trees.js';
import { readLedger } from './byproducts.js';
import { dropObjects } from './objects.js';
import { fromProjectPath, toProjectPath } from './shadow.js';
import type { DataChange, Store } from './store.js';
import { writeRecord } from './store.js';

/** The files that undo can still put back: the run changed them, and they are as it found them or as it left them. */
export async function listRestorable(store: Store): Promise<string[]> {
  const { tree, atEnd } = store.record.data ?? {};
  if (tree === undefined) return [];
  // Without a note of the run's end, any of the files may have been changed by it.
  if (atEnd?.tree === undefined) return listCopied(store);
  const [before, after] = await Promise.all([blobsIn(store, tree), blobsIn(store, atEnd.tree)]);
  const restorable: string[] = [];
  for (const [path, blob] of before) {
    if (blob === after.get(path)) continue;
    if ([blob, after.get(path)].includes(await blobOnDisk(store, path))) restorable.push(toProjectPath(store, path));
  }
  return restorable;
}

export function listCopied({ record }: Store): string[] {
  return (record.data?.files ?? []).filter(({ hasCopy }) => hasCopy).map(({ path }) => path);
}

/** A file of the baseline or of a snapshot may have the same content, and then that content stays. */
export async function dropCopies(store: Store, paths: string[], snapshots: string[]): Promise<void> {
  const { data } = store.record;
  if (data?.tree === undefined || paths.length === 0) return;
  const gone = new Set(paths);
  const without = (whole: string): Promise<string> =>
    withIndexOf(store, whole, async (indexed) => {
      await removeFromIndex(
        indexed,
        paths.map((path) => fromProjectPath(store, path)),
      );
      return gitText(['write-tree', '--missing-ok'], indexed);
    });
  const tree = await without(data.tree);
  const treeAtEnd = data.atEnd?.tree && (await without(data.atEnd.tree));
  const withoutCopy = (change: DataChange): DataChange =>
    gone.has(change.path) ? { ...change, obstacle: change.obstacle ?? 'no_copy' } : change;

  const held = await blobsInAll(store, [data.tree, data.atEnd?.tree]);
  const { diffFrom, undoTo, displaced = [] } = readAuthorship(store) ?? {};
  const needed = await blobsInAll(store, [tree, treeAtEnd, store.baseline.tree, diffFrom, undoTo, ...snapshots]);
  const entries = [
    ...Object.values(readLedger(store).files).flatMap(({ before, after }) => [before, after]),
    ...displaced.map(({ entry }) => entry),
  ];
  writeRecord(store.folder, {
    ...store.record,
    data: {
      tree,
      files: data.files.map((file) => ({ ...file, hasCopy: file.hasCopy && !gone.has(file.path) })),
      atEnd: data.atEnd && { tree: treeAtEnd, changes: data.atEnd.changes.map(withoutCopy) },
    },
  });
  dropObjects(
    store,
    [...held].filter((blob) => !needed.has(blob) && !entries.some((entry) => entry?.endsWith(blob))),
  );
}

async function blobsIn(store: Store, tree: string): Promise<Map<GitPath, string>> {
  const lines = pathsIn(await git(['ls-tree', '-r', '-z', '--full-tree', tree], store));
  return new Map(lines.map((line) => [pathOfListed(line), line.split(/[ \t]/, 3)[2] ?? '']));
}

async function blobsInAll(store: Store, trees: (string | undefined)[]): Promise<Set<string>> {
  const listings = await Promise.all([...new Set(trees)].flatMap((tree) => (tree ? blobsIn(store, tree) : [])));
  return new Set(listings.flatMap((blobs) => [...blobs.values()]));
}

/** Nothing is written to the store. Undefined where the file is gone, and empty where something else is in its place. */
async function blobOnDisk(store: Store, path: GitPath): Promise<string | undefined> {
  const stats = statsAt(store.cwd, path);
  if (!stats?.isFile()) return stats && '';
  return gitText(['hash-object', '--no-filters', '--', fileAt(store.cwd, path).toString()], store);
}

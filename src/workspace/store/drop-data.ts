// Takes copies of the user's ignored data out of a store, since such a file may hold secrets.

import { readAuthorship } from '../authorship/record.js';
import { git, gitText } from '../git.js';
import { type GitPath, pathOfListed, pathsIn } from '../paths.js';
import { objectOf, removeFromIndex, withIndexOf } from '../trees.js';
import { readLedger } from './byproducts.js';
import { dropObjects } from './objects.js';
import { fromProjectPath } from './shadow.js';
import type { DataChange, Store } from './store.js';
import { writeRecord } from './store.js';

/** The files of which the store may have the only old version, since the run changed or removed them. */
export function listChangedByRun(store: Store): string[] {
  const atEnd = store.record.data?.atEnd;
  // Without a note of the run's end, any of the files may have been changed by it.
  return atEnd?.tree === undefined ? listCopied(store) : atEnd.changes.map(({ path }) => path);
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
  for (const { newer, superseded = [] } of data.files.filter(({ path }) => gone.has(path))) {
    for (const entry of newer ? [newer, ...superseded] : superseded) held.add(objectOf(entry));
  }
  const files = data.files.map((file) =>
    gone.has(file.path) ? { ...file, hasCopy: false, newer: undefined, superseded: undefined } : file,
  );
  const { diffFrom, undoTo, displaced = [], byRun } = readAuthorship(store) ?? {};
  const needed = await blobsInAll(store, [tree, treeAtEnd, store.baseline.tree, diffFrom, undoTo, ...snapshots]);
  const entries = [
    ...Object.values(readLedger(store).files).flatMap(({ before, after }) => [before, after]),
    ...displaced.map(({ entry }) => entry),
    ...[...(byRun?.values() ?? [])].flatMap(({ byHook, beneath }) => [byHook, beneath?.entry]),
    ...files.map(({ newer }) => newer),
  ];
  writeRecord(store.folder, {
    ...store.record,
    data: {
      tree,
      files,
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

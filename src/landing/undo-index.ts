// The part of an undo that concerns the index.

import type { GitAuthorship, StagedByRun } from '../workspace/authorship/record.js';
import { findCommit } from '../workspace/branches.js';
import { type GitOptions, git } from '../workspace/git.js';
import type { IndexChange, IndexEntry } from '../workspace/index-entries.js';
import { readIndex, readTree, versionsOf, writeIndex } from '../workspace/index-entries.js';
import type { GitPath } from '../workspace/paths.js';
import { pathOfListed, pathsIn } from '../workspace/paths.js';
import { markLeftOut } from '../workspace/sparse.js';
import { keepObjects } from '../workspace/store/objects.js';
import type { Store } from '../workspace/store/store.js';
import { importChange, type StoredChange } from '../workspace/store/stored-change.js';
import { isSubmodule, listTreeChanges, objectOf, pathsOf } from '../workspace/trees.js';

type Entries = Map<GitPath, IndexEntry>;

export interface IndexRequest {
  /** The commit of HEAD now, and after the undo. Undefined before the first commit. */
  from: string | undefined;
  to: string | undefined;
  /** Each goes back to its `before`, if it still is as its `after`. */
  entries: StagedByRun[];
  /** The run's files, to take out of the index where the user has staged them since. */
  unstage?: { change: StoredChange; atEnd: GitAuthorship['state']['staged'] };
}

/** The index follows HEAD, but for what is staged. */
export async function planIndex(repository: GitOptions, request: IndexRequest): Promise<IndexChange[]> {
  const { from, to, entries, unstage } = request;
  const treeOf = async (commit: string | undefined): Promise<Entries> =>
    commit ? readTree(repository, commit) : new Map();
  const [index, head] = await Promise.all([readIndex(repository), treeOf(from)]);
  const newHead = to === from ? head : await treeOf(to);
  const at = (among: Entries, path: GitPath): IndexEntry => among.get(path) ?? '';
  const isStaged = (path: GitPath): boolean => at(index, path) !== at(head, path);

  const moved = from && to && from !== to ? pathsOf(await listTreeChanges(repository, from, to)) : [];
  const unstaged = unstage && from ? await findStagedAsLeft(repository, unstage, { from, index, isStaged }) : [];
  const wanted: Entries = new Map(
    [...moved.filter((path) => !isStaged(path)), ...unstaged].map((path) => [path, at(newHead, path)]),
  );
  for (const { path, before, after } of entries) {
    if (at(index, path) === after) wanted.set(path, before ?? at(newHead, path));
  }
  return [...wanted].flatMap(([path, after]) =>
    after === at(index, path) ? [] : { path, before: at(index, path), after },
  );
}

async function findStagedAsLeft(
  repository: GitOptions,
  { change, atEnd }: NonNullable<IndexRequest['unstage']>,
  { from, index, isStaged }: { from: string; index: Entries; isStaged(path: GitPath): boolean },
): Promise<GitPath[]> {
  const earlier = new Map(atEnd);
  const changes = change.changes.filter(({ path }) => isStaged(path) && earlier.get(path) !== (index.get(path) ?? ''));
  if (changes.length === 0) return [];
  // The index has files in git's form, and the store as they lay on the disk.
  const asRunLeft = await readTree(repository, await importChange(repository, { ...change, changes }, from));
  return pathsOf(changes).filter((path) => asRunLeft.get(path) === index.get(path));
}

/** A version that is only staged has no commit to keep it from `git gc`, so both sides pass through the store. */
export async function changeIndex(repository: GitOptions, store: Store, changes: IndexChange[]): Promise<void> {
  if (changes.length === 0) return;
  const blobsOf = (entries: IndexEntry[]): string[] =>
    entries.flatMap(versionsOf).flatMap((entry) => (entry === undefined || isSubmodule(entry) ? [] : entry));
  const findLacking = async (place: GitOptions, entries: string[]): Promise<Set<string>> => {
    const input = entries.map((entry) => `${objectOf(entry)}\n`).join('');
    const answers = (await git(['cat-file', '--batch-check'], { ...place, input })).toString().split('\n');
    return new Set(entries.filter((_entry, at) => answers[at]?.endsWith(' missing')));
  };
  const [leaving, coming] = [blobsOf(changes.map(({ before }) => before)), blobsOf(changes.map(({ after }) => after))];
  const [notInStore, pruned] = await Promise.all([
    findLacking(store, [...leaving, ...coming]),
    findLacking(repository, coming),
  ]);
  await keepObjects(
    store,
    leaving.filter((entry) => !notInStore.has(entry)),
  );
  const input = [...pruned].flatMap((entry) => (notInStore.has(entry) ? [] : `${objectOf(entry)}\n`)).join('');
  if (input !== '') {
    const pack = await git(['pack-objects', '--quiet', '--stdout'], { ...store, input });
    await git(['unpack-objects', '-q'], { ...repository, input: pack });
  }
  await writeIndex(repository, changes);
}

/** The run brought in files that a sparse checkout had left out. Git must not take their removal for a deletion. */
export async function leaveOutAgain(repository: GitOptions, { store, changes }: StoredChange): Promise<void> {
  const { head, uncommitted } = store.record.repository ?? {};
  const deletedByUser = new Set(uncommitted);
  const added = pathsOf(changes.filter(({ path, before }) => before === undefined && !deletedByUser.has(path)));
  if (added.length === 0 || !head || !uncommitted || !(await findCommit(repository, head))) return;
  const [atStart, now, inBaseline] = await Promise.all([
    git(['ls-tree', '-r', '-z', head], repository),
    git(['ls-files', '-z'], repository),
    readTree(store, store.baseline.tree),
  ]);
  const [wasTracked, isTracked] = [new Set(pathsIn(atStart).map(pathOfListed)), new Set(pathsIn(now))];
  await markLeftOut(
    repository,
    added.filter((path) => wasTracked.has(path) && isTracked.has(path) && !inBaseline.has(path)),
  );
}

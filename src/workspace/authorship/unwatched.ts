// Enters in the record what changed while nothing watched: between two runs, and after the death of a supervisor.

import { changeTimeOf } from '../disk-watch.js';
import { rethrowUnlessOutsideRepository } from '../git.js';
import { readGitState } from '../git-state.js';
import { readTree } from '../index-entries.js';
import type { GitPath } from '../paths.js';
import { foldersAbove, statsAt } from '../paths.js';
import { fromProjectPath } from '../store/shadow.js';
import { takeSnapshot } from '../store/snapshot.js';
import type { Store } from '../store/store.js';
import { listTreeChanges, pathsOf } from '../trees.js';
import { dataPathsOf } from './data.js';
import { type AuthoredChange, noteFileChanges, SOME_FILE } from './files.js';
import { inferMove, newGitAuthorship, noteGitState, repositoryOf } from './git.js';
import { type Author, type Authorship, newAuthorship, readAuthorship, writeAuthorship } from './record.js';

/** How the run that is resumed left the project. */
export interface EarlierEnd {
  /** Its last snapshot. Undefined where its changes are not known. */
  tree: string | undefined;
  at: number;
  commits: { id: string }[];
}

/** The earlier run's record, with what has changed since. `authorAt` tells who was at work at a time. */
export async function continueAuthorship(
  store: Store,
  end: EarlierEnd,
  authorAt: (time: number) => Author,
): Promise<Authorship> {
  const record = readAuthorship(store) ?? (await takeAllForRuns(store, end));
  const isKnown = end.tree !== undefined && record.openSince === undefined;
  const files = pathsOf(await listTreeChanges(store, end.tree ?? record.diffFrom, (await takeSnapshot(store)).tree));
  const data = [...dataPathsOf(store)].filter((path) => hasChangedSince(store, record, path, end.at));
  const changes = [...files, ...data].map((path) =>
    changeOf(store, path, isKnown ? authorAt(changeTimeOf(store.cwd, path)) : 'unknown'),
  );
  await noteFileChanges(store, record, changes);
  return record;
}

/** Closes a record that its supervisor left open. Nobody knows whose the changes since its last entry are. */
export async function closeAuthorship(store: Store): Promise<void> {
  const record = readAuthorship(store);
  const since = record?.openSince;
  if (!record || since === undefined) return;
  const files = pathsOf(await listTreeChanges(store, record.diffFrom, (await takeSnapshot(store)).tree));
  const changes = [...new Set([...files, ...dataPathsOf(store)])]
    .filter((path) => hasChangedSince(store, record, path, since))
    .map((path) => changeOf(store, path, 'unknown'));
  await noteFileChanges(store, record, changes);
  const state = record.git && (await readGitState(repositoryOf(store)).catch(rethrowUnlessOutsideRepository));
  if (state) await noteGitState(store, record, state, 'unknown');
  writeAuthorship(store, { ...record, openSince: undefined });
}

/** A run that kept no record has its whole diff for its work, and all data that is no longer as it found it. */
async function takeAllForRuns(store: Store, { tree, commits }: EarlierEnd): Promise<Authorship> {
  const record = newAuthorship(store.baseline.tree);
  const files = pathsOf(await listTreeChanges(store, record.diffFrom, tree ?? record.diffFrom));
  const data = (store.record.data?.files ?? []).flatMap(({ path: name, size, modifiedAt }) => {
    const path = fromProjectPath(store, name.replace(/\/$/, ''));
    const stats = statsAt(store.cwd, path);
    return stats?.isDirectory() || (stats?.size === size && stats.mtimeMs === modifiedAt) ? [] : path;
  });
  for (const path of [...files, ...data]) record.byRun.set(path, { path, before: undefined, after: undefined });

  const found = [...(await readTree(store, record.diffFrom)).keys(), ...dataPathsOf(store)];
  const older = new Set([...found, ...found.flatMap(foldersAbove)]);
  for (const path of new Set(files.flatMap(foldersAbove))) {
    if (!older.has(path)) record.byRun.set(path, { path, before: undefined, after: statsAt(store.cwd, path)?.mode });
  }

  const repository = repositoryOf(store);
  const now = store.record.repository && (await readGitState(repository).catch(rethrowUnlessOutsideRepository));
  const head = now && (await inferMove(repository, commits, now));
  if (head?.tip && now) {
    record.git = { ...newGitAuthorship({ ...now, ...head.after, staged: [] }), head, runsTips: [head.tip.after] };
  }
  return record;
}

function hasChangedSince(store: Store, { byRun }: Authorship, path: GitPath, time: number): boolean {
  const wasRemovedByRun = byRun.has(path) && byRun.get(path)?.after === undefined && !statsAt(store.cwd, path);
  return !wasRemovedByRun && changeTimeOf(store.cwd, path) > time;
}

function changeOf(store: Store, path: GitPath, author: Author): AuthoredChange {
  return { path, before: SOME_FILE, after: statsAt(store.cwd, path)?.mode, author };
}

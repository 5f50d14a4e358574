// Enters changes of files and folders in the record.

import { looksLikePlaceholder } from '../../core/placeholder.js';
import { isFolder, type ModeChange } from '../disk-watch.js';
import { git, rethrowUnlessNo } from '../git.js';
import { readTree } from '../index-entries.js';
import type { GitPath } from '../paths.js';
import { pathList, pathsIn } from '../paths.js';
import { statsOfFile, treeOnDisk, whyNotStorable } from '../store/from-disk.js';
import { keepObjects } from '../store/objects.js';
import { fromProjectPath, toProjectPath } from '../store/shadow.js';
import type { Store } from '../store/store.js';
import { editTree, listTreeChanges } from '../trees.js';
import type { Author, Authorship } from './record.js';

export interface AuthoredChange extends ModeChange {
  author: Author;
}

/** Git is started only for what others have changed, whose versions have to be kept before the run writes over them. */
export async function noteFileChanges(store: Store, record: Authorship, changes: AuthoredChange[]): Promise<void> {
  if (changes.length === 0) return;
  const data = dataPathsOf(store);
  const toKeep: GitPath[] = [];
  const overlaid: GitPath[] = [];
  const ofUser = new Set<GitPath>();
  for (const { author, ...change } of changes) {
    const { path, before, after } = change;
    const isRuns = record.byRun.has(path);
    // A formatter among the checks rewrites the run's files, and a test may empty the user's database.
    if (author === 'run' || (author === 'checks' && (isRuns || data.has(path)))) {
      noteRunsChange(record, change);
      continue;
    }
    const isFirstDoubt = author === 'unknown' && !record.inDoubt.has(path) && before !== undefined;
    if (isRuns ? !record.byRun.get(path)?.isOverlaid : isFirstDoubt) overlaid.push(path);
    if (isRuns) record.byRun.set(path, { path, before: after, after, isOverlaid: true });
    if (author === 'unknown') record.inDoubt.add(path);
    if (author === 'user' && !isRuns && !record.inDoubt.has(path)) ofUser.add(path);
    if (data.has(path)) record.unkept.add(path);
    const isOnlyFolder = isFolder(before ?? after) && isFolder(after ?? before);
    if (!isOnlyFolder && !record.unkept.has(path)) toKeep.push(path);
  }
  if (overlaid.length > 0) await noteDisplaced(store, record, overlaid);
  if (toKeep.length > 0) await keepVersions(store, record, toKeep, ofUser);
}

export function dataPathsOf(store: Store): Set<GitPath> {
  return new Set(store.record.data?.files.map(({ path }) => fromProjectPath(store, path.replace(/\/$/, ''))));
}

function noteRunsChange({ byRun }: Authorship, { path, before, after }: ModeChange): void {
  const earlier = byRun.get(path);
  // The user may have changed the permissions between two runs.
  const first = earlier && earlier.after === before ? earlier.before : before;
  if (first === undefined && after === undefined) byRun.delete(path);
  else byRun.set(path, { path, before: first, after });
}

/** The run may have removed or moved what the user had in such a file, and undo can no longer put that back in place. */
async function noteDisplaced(store: Store, record: Authorship, paths: GitPath[]): Promise<void> {
  const [versions, baseline] = await Promise.all([
    readTree(store, record.undoTo),
    readTree(store, store.baseline.tree),
  ]);
  const uncommitted = store.record.repository?.uncommitted;
  const displaced = paths.flatMap((path) => {
    const entry = versions.get(path);
    const wasCommitted = entry === baseline.get(path) && uncommitted?.includes(path) === false;
    return entry === undefined || wasCommitted ? [] : { path, entry };
  });
  await keepObjects(
    store,
    displaced.map(({ entry }) => entry),
  );
  record.displaced.push(...displaced);
}

async function keepVersions(store: Store, record: Authorship, paths: GitPath[], ofUser: Set<GitPath>): Promise<void> {
  for (const path of await findUnkeepable(store, record, paths)) record.unkept.add(path);
  const kept = paths.filter((path) => !record.unkept.has(path));
  if (kept.length === 0) return;
  record.undoTo = await treeOnDisk(store, record.undoTo, kept);
  if (!kept.some((path) => ofUser.has(path))) return;
  const changes = (await listTreeChanges(store, record.diffFrom, record.undoTo)).filter(
    ({ path }) => ofUser.has(path) && !record.unkept.has(path),
  );
  record.diffFrom = await editTree(store, record.diffFrom, changes);
  for (const { path } of changes) record.byUser.add(path);
}

/** The files that no snapshot would hold either. */
async function findUnkeepable(store: Store, { byUser }: Authorship, paths: GitPath[]): Promise<GitPath[]> {
  const files = paths.flatMap((path) => {
    const stats = statsOfFile(store.cwd, path);
    return stats ? [{ path, stats }] : [];
  });
  const unfit = files.filter(
    ({ path, stats }) =>
      whyNotStorable(store.cwd, path, stats) || looksLikePlaceholder(toProjectPath(store, path), () => stats),
  );
  // Without the dot, git would read a leading colon as magic.
  const asked = files.filter(({ path }) => !byUser.has(path)).map(({ path }) => `./${path}`);
  const ignored =
    asked.length === 0
      ? undefined
      : await git(['check-ignore', '-z', '--stdin'], { ...store, input: pathList(asked) }).catch(rethrowUnlessNo);
  return [
    ...unfit.map(({ path }) => path),
    ...(ignored ? pathsIn(ignored) : []).map((path) => path.slice('./'.length) as GitPath),
  ];
}

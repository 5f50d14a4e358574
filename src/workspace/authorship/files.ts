// Enters changes of files and folders in the record.

import { looksLikePlaceholder } from '../../profiles/profiles.js';
import { isFolder, type ModeChange } from '../disk-watch.js';
import { git, rethrowUnlessNo } from '../git.js';
import { readTree } from '../index-entries.js';
import type { GitPath } from '../paths.js';
import { pathList, pathsIn } from '../paths.js';
import { statsOfFile, treeOnDisk, whyNotStorable } from '../store/from-disk.js';
import { keepObjects } from '../store/objects.js';
import { toProjectPath } from '../store/shadow.js';
import type { Store } from '../store/store.js';
import { editTree, listTreeChanges, pathsOf, type TreeChange } from '../trees.js';
import { dataPathsOf, keepData } from './data.js';
import { readDigests } from './digest.js';
import type { Author, Authorship } from './record.js';

export interface AuthoredChange extends ModeChange {
  author: Author;
}

/** The mode of what is known to have been a file, though not with which permissions. */
export const SOME_FILE = 0o100000;

/** Git is started only for what others have changed, whose versions have to be kept before the run writes over them. */
export async function noteFileChanges(store: Store, record: Authorship, changes: AuthoredChange[]): Promise<void> {
  if (changes.length === 0) return;
  const data = dataPathsOf(store);
  const wasRunsLast = (path: GitPath): boolean => record.byRun.has(path) && !record.byRun.get(path)?.isOverlaid;
  const isRuns = ({ path, author }: AuthoredChange): boolean =>
    author === 'run' ||
    // A formatter rewrites the run's files, and a test may empty the user's database.
    (author === 'checks' && (wasRunsLast(path) || data.has(path))) ||
    (author === 'hooks' && wasRunsLast(path));
  const digests = await readDigests(
    store,
    pathsOf(changes.filter((change) => isRuns(change) || record.byRun.has(change.path))),
  );
  const byOthers: AuthoredChange[] = [];
  const byHooks: GitPath[] = [];
  const returned: ModeChange[] = [];
  for (const change of changes) {
    const { path, author } = change;
    const [earlier, digest] = [record.byRun.get(path), digests.get(path)];
    if (author !== 'run' && digest !== undefined && digest === earlier?.digest) {
      if (earlier.isOverlaid) returned.push(change);
    } else if (isRuns(change)) {
      noteRunsChange(record, change, digest);
      if (author === 'hooks' && !data.has(path)) byHooks.push(path);
    } else byOthers.push({ ...change, author: author === 'hooks' ? 'unknown' : author });
  }
  if (returned.length > 0) await noteReturned(store, record, returned);
  if (byHooks.length > 0) await keepHooksVersions(store, record, byHooks);
  if (byOthers.length > 0) await noteOthersChanges(store, record, byOthers, data);
}

function noteRunsChange({ byRun }: Authorship, { path, before, after }: ModeChange, digest: string | undefined): void {
  const earlier = byRun.get(path);
  // The user may have changed the permissions between two runs.
  const first = earlier && earlier.after === before ? earlier.before : before;
  if (first === undefined && after === undefined) byRun.delete(path);
  else byRun.set(path, { path, before: first, after, digest });
}

/** These files are again as the run left them, so nothing of anyone else's is in them. */
async function noteReturned(store: Store, record: Authorship, changes: ModeChange[]): Promise<void> {
  const versions = await readTree(store, record.undoTo);
  const edits: TreeChange[] = [];
  for (const { path, after } of changes) {
    const { beneath, digest } = record.byRun.get(path) ?? {};
    if (!beneath) continue;
    record.byRun.set(path, { path, before: beneath.mode, after, digest });
    record.displaced = record.displaced.filter((each) => each.path !== path || each.entry !== beneath.entry);
    edits.push({ path, before: versions.get(path), after: beneath.entry });
  }
  record.undoTo = await editTree(store, record.undoTo, edits);
}

async function keepHooksVersions(store: Store, record: Authorship, paths: GitPath[]): Promise<void> {
  const unfit = new Set(await findUnkeepable(store, record, paths));
  const kept = paths.filter((path) => !unfit.has(path));
  const versions = await readTree(store, await treeOnDisk(store, undefined, kept));
  await keepObjects(store, [...versions.values()]);
  for (const [path, byHook] of versions) {
    const change = record.byRun.get(path);
    if (change) record.byRun.set(path, { ...change, byHook });
  }
}

async function noteOthersChanges(
  store: Store,
  record: Authorship,
  changes: AuthoredChange[],
  data: Set<GitPath>,
): Promise<void> {
  const { byRun, inDoubt, notUsers, firstModes, unkept, undoTo } = record;
  const isOnlyFolder = ({ before, after }: ModeChange): boolean =>
    isFolder(before ?? after) && isFolder(after ?? before);
  const files = changes.filter((change) => !data.has(change.path) && !isOnlyFolder(change));
  const ofUser = files.filter(({ path, author }) => author === 'user' && !byRun.has(path) && !inDoubt.has(path));
  const ofData = changes.filter(({ path }) => data.has(path));
  if (ofData.length > 0) await keepData(store, record, new Map(ofData.map(({ path, author }) => [path, author])));
  await keepVersions(store, record, pathsOf(files), new Set(pathsOf(ofUser)));

  const isKept = new Set(pathsOf(files).filter((path) => !unkept.has(path)));
  const needsOld = files.length > ofUser.length;
  const [old, now] = needsOld ? await Promise.all([readTree(store, undoTo), readTree(store, record.undoTo)]) : [];
  const displaced: Authorship['displaced'] = [];
  for (const { path, before, after, author } of changes) {
    const [earlier, entry] = [byRun.get(path), old?.get(path)];
    const hasSameBytes = isKept.has(path) && entry === now?.get(path);
    if (!earlier && author !== 'user' && hasSameBytes && before === after) continue;
    const coversRun = earlier !== undefined && !earlier.isOverlaid;
    const coversUser = author !== 'user' && !notUsers.has(path) && !hasSameBytes;
    if (entry !== undefined && (coversRun || coversUser)) displaced.push({ path, entry });
    if (earlier) {
      const beneath = coversRun ? { mode: earlier.before, entry } : earlier.beneath;
      const { digest } = earlier;
      byRun.set(path, {
        path,
        before: after,
        after,
        isOverlaid: true,
        digest,
        ...(isKept.has(path) && { beneath }),
      });
    }
    if (author === 'user') notUsers.delete(path);
    else if (!hasSameBytes) notUsers.add(path);
    if (author === 'unknown') inDoubt.add(path);
    if ((earlier || author === 'unknown') && !firstModes.has(path)) {
      firstModes.set(path, earlier ? earlier.before : before === SOME_FILE ? after : before);
    }
  }
  if (displaced.length > 0) await noteDisplaced(store, record, displaced);
}

/** Undo can no longer put these versions back in place. One that a commit holds needs no copy. */
async function noteDisplaced(store: Store, record: Authorship, versions: Authorship['displaced']): Promise<void> {
  const [baseline] = await Promise.all([
    readTree(store, store.baseline.tree),
    keepObjects(
      store,
      versions.map(({ entry }) => entry),
    ),
  ]);
  const uncommitted = store.record.repository?.uncommitted;
  const isNeeded = ({ path, entry }: Authorship['displaced'][number]): boolean =>
    (entry !== baseline.get(path) || uncommitted?.includes(path) !== false) &&
    !record.displaced.some((each) => each.path === path && each.entry === entry);
  record.displaced.push(...versions.filter(isNeeded));
}

async function keepVersions(store: Store, record: Authorship, paths: GitPath[], ofUser: Set<GitPath>): Promise<void> {
  const wanted = paths.filter((path) => !record.unkept.has(path));
  for (const path of await findUnkeepable(store, record, wanted)) record.unkept.add(path);
  const kept = wanted.filter((path) => !record.unkept.has(path));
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

import { readlinkSync, type Stats } from 'node:fs';
import { posix } from 'node:path';
import type { LeftOutFile, Snapshot } from '../../core/snapshots.js';
import { looksLikePlaceholder } from '../../profiles/profiles.js';
import { MISSING, tolerate } from '../../system/expected-errors.js';
import { readAuthorship } from '../authorship/record.js';
import { git, gitIfInRepository, gitText } from '../git.js';
import type { GitPath } from '../paths.js';
import { fileAt, foldersAbove, pathsIn } from '../paths.js';
import { listTreeChanges, pathsOf, updateIndex } from '../trees.js';
import { noteByproducts, readLedger, undoByproducts } from './byproducts.js';
import { statsOfFile, treeOnDisk } from './from-disk.js';
import { scanProject } from './scan.js';
import type { Shadow } from './shadow.js';
import { toProjectPath, userOf, withOwnIndex, withPrefix } from './shadow.js';
import type { Store } from './store.js';

const TRACKED_THOUGH_IGNORED = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];

/** What the checks wrote is not part of it. In a worktree, nor is a new link that would lead elsewhere once it is merged. */
export function takeSnapshot(store: Store): Promise<Snapshot & { outwardLinks: string[] }> {
  const { takenAt } = store.baseline;
  const authorship = readAuthorship(store);
  const ignored = new Set<string>(store.record.ignored);
  // A `.env` that was there all along is not the run's work just because its ignore rule went away.
  const wasIgnored = (path: GitPath, since: number): boolean =>
    ignored.has(path) || (since < takenAt && foldersAbove(path).some((folder) => ignored.has(`${folder}/`)));

  return withOwnIndex(store, async (shadow) => {
    const forced = await listForced(shadow);
    const older = forced.filter(({ path, stats }) => wasIgnored(path, stats.birthtimeMs || stats.ctimeMs));
    const outward: GitPath[] = [];
    const skipped = await scanProject(shadow, {
      skipsLink(path): boolean {
        const isSkipped = store.record.repository?.ownBranch !== undefined && leadsOutward(store.cwd, path);
        if (isSkipped) outward.push(path);
        return isSkipped;
      },
      ownPaths: store.record.ownPaths,
      // A file of the user's that has been ignored since must not look as if the run had removed it.
      tracked: [...pathsOf(forced.filter((file) => !older.includes(file))), ...(authorship?.byUser ?? [])],
      staysOut: (path, stats) =>
        wasIgnored(path, stats.ctimeMs) || looksLikePlaceholder(toProjectPath(shadow, path), () => stats),
    });
    await updateIndex(shadow, undoByproducts(shadow));
    const leftOut: LeftOutFile[] = [
      ...skipped.filter(({ changedAt }) => changedAt > takenAt + 1).map(({ path, reason }) => ({ path, reason })),
      ...older.map(({ path }): LeftOutFile => ({ path: toProjectPath(shadow, path), reason: 'ignored_at_start' })),
    ];
    const tree = await gitText(['write-tree', '--missing-ok'], shadow);
    // Git also lists a link that was merely written again, which the tree holds as it is.
    const changed =
      outward.length === 0 ? [] : await listTreeChanges(shadow, tree, await treeOnDisk(shadow, tree, outward));
    return {
      tree,
      ...(authorship && authorship.diffFrom !== store.baseline.tree && { from: authorship.diffFrom }),
      leftOut,
      outwardLinks: changed.flatMap(({ path }) => (outward.includes(path) ? [toProjectPath(shadow, path)] : [])),
    };
  });
}

/** Call it when checks have ended. Gives the files of their snapshot that changed while they ran. */
export async function settleChecks(store: Store): Promise<string[]> {
  const { checking } = readLedger(store);
  if (checking === undefined) return [];
  const changes = await listTreeChanges(store, checking, (await takeSnapshot(store)).tree);
  noteByproducts(store, changes);
  return changes.filter(({ before }) => before !== undefined).map(({ path }) => toProjectPath(store, path));
}

function leadsOutward(root: string, link: GitPath): boolean {
  const text = tolerate([...MISSING, 'EINVAL'], () => readlinkSync(fileAt(root, link), 'latin1')) ?? '';
  return posix.isAbsolute(text) || `${posix.join(posix.dirname(link), text)}/`.startsWith('../');
}

/** The ignored files that `git add -f` has put in the user's index since the baseline. */
async function listForced(shadow: Shadow): Promise<{ path: GitPath; stats: Stats }[]> {
  const tracked = pathsIn(await gitIfInRepository(TRACKED_THOUGH_IGNORED, userOf(shadow)));
  if (tracked.length === 0) return [];
  const known = new Set(pathsIn(await git(['ls-files', '-z'], shadow)));
  return tracked.flatMap((listed) => {
    const path = withPrefix(shadow, listed);
    const stats = known.has(path) ? undefined : statsOfFile(shadow.cwd, path);
    return stats ? [{ path, stats }] : [];
  });
}

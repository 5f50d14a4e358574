import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import type { Baseline, TakenBaseline } from '../../core/snapshots.js';
import { GitError, git, gitText, isGitMissing } from '../git.js';
import type { GitPath } from '../paths.js';
import { foldersAbove, pathsIn, toGitPath } from '../paths.js';
import type { TrackedFile } from '../repository.js';
import { readRepository } from '../repository.js';
import { findDeleted } from '../sparse.js';
import { readStashes } from '../stashes.js';
import type { TreeChange } from '../trees.js';
import { editTree, isSubmodule, listTreeChanges, pathsOf } from '../trees.js';
import { findDataFiles } from './data-files.js';
import { keepObjects } from './objects.js';
import { scanProject, withoutPartlyIgnored } from './scan.js';
import type { Shadow, StoreLocation } from './shadow.js';
import { createShadow, openShadow, toProjectPath, userOf } from './shadow.js';
import type { RepositoryAtStart } from './store.js';
import { STORE_FORMAT, writeRecord } from './store.js';
import { dropUntrustedEntries, NOTHING_TRACKED } from './untrusted-entries.js';
import { storeUserData } from './user-data.js';

const MOST_TRIES = 3;

export interface BaselineRequest extends StoreLocation {
  /** Where Chaperone and the agent write inside the project. */
  ownPaths?: string[];
  /** Chaperone's state folder, which holds no data of the user's even if it lies in the project. */
  state?: string;
  /** Set for a run in a worktree of its own. A new worktree has no data of the user's. */
  ownBranch?: string;
}

/** Makes the store, and takes its first snapshot. It rejects if git fails, unless git is not installed at all. */
export async function takeBaseline(request: BaselineRequest): Promise<Baseline> {
  for (let tries = 1; ; tries++) {
    try {
      return await takeOnce(request);
    } catch (error) {
      rmSync(join(request.folder, 'git'), { recursive: true, force: true });
      if (isGitMissing(error)) return { tree: null, problem: messageOf(error) };
      if (tries === MOST_TRIES || !(error instanceof GitError && error.wasKilled)) throw error;
    }
  }
}

async function takeOnce(request: BaselineRequest): Promise<TakenBaseline> {
  const { ownPaths = [], state, ownBranch } = request;
  const repository = await readRepository(userOf(request));
  const shadow = openShadow(request, repository?.prefix ?? '');
  createShadow(shadow, repository);

  const { reread, converted, largeFiltered } = repository
    ? await dropUntrustedEntries(shadow, repository)
    : NOTHING_TRACKED;
  const [ignored, skipped] = await Promise.all([
    listIgnored(shadow),
    scanProject(shadow, { ownPaths, tracked: reread }),
  ]);
  const tree = await gitText(['write-tree', '--missing-ok'], shadow);

  const tooLarge = skipped.filter(({ reason }) => reason === 'too_large').map(({ path }) => path);
  const notHeld = ownBranch ? [] : [...ignored.map((path) => toProjectPath(shadow, path)), ...tooLarge];
  const [data, atStart] = await Promise.all([
    storeUserData(shadow, findDataFiles(shadow.project, notHeld, state)),
    repository && describeRepository(shadow, await withEntries(shadow, tree, converted), repository.head, ownBranch),
  ]);
  const tips = repository?.tips ?? [];
  writeRecord(shadow.folder, {
    format: STORE_FORMAT,
    tips,
    ownPaths,
    ignored,
    converted: pathsOf(converted),
    largeFiltered,
    repository: atStart,
    data,
  });
  return { tree, prefix: shadow.prefix, takenAt: Date.now() };
}

async function listIgnored(shadow: Shadow): Promise<GitPath[]> {
  const args = ['ls-files', '-z', '--full-name', '--others', '--ignored', '--exclude-standard', '--directory'];
  return withoutPartlyIgnored(pathsIn(await git(args, { ...shadow, cwd: shadow.project })));
}

/** The tree with these files as git stores them, so that it can be compared with a commit. */
function withEntries(shadow: Shadow, tree: string, files: TrackedFile[]): Promise<string> {
  return editTree(
    shadow,
    tree,
    files.map(({ path, entry }) => ({ path, before: undefined, after: entry })),
  );
}

async function describeRepository(
  shadow: Shadow,
  tree: string,
  head: string | undefined,
  ownBranch: string | undefined,
): Promise<RepositoryAtStart> {
  const [stashes, uncommitted] = await Promise.all([
    readStashes(userOf(shadow)),
    head === undefined ? undefined : listUncommitted(shadow, head, tree),
  ]);
  // No commit holds what is merely staged, so it is the first thing that `git gc` would remove.
  await keepObjects(
    shadow,
    withoutSubmodules(uncommitted ?? []).map(({ after }) => after),
  );
  return { head, uncommitted: uncommitted && pathsOf(uncommitted), stashes: stashes.map(({ id }) => id), ownBranch };
}

/** A submodule's files differ from the commit only because the baseline holds them one by one. */
function withoutSubmodules(changes: TreeChange[]): TreeChange[] {
  const submodules = new Set(pathsOf(changes.filter(({ before }) => isSubmodule(before))));
  return changes.filter(({ path }) => !foldersAbove(path).some((folder) => submodules.has(folder)));
}

/** How the project's folder in `tree` differs from that in the commit. */
async function listUncommitted(shadow: Shadow, head: string, tree: string): Promise<TreeChange[]> {
  const prefix = toGitPath(shadow.prefix);
  const changes = (await listTreeChanges(shadow, head, tree)).filter(({ path }) => path.startsWith(prefix));
  const deleted = new Set(await findDeleted(userOf(shadow), pathsOf(changes.filter(({ after }) => !after))));
  return changes.filter(({ path, after }) => after !== undefined || deleted.has(path));
}

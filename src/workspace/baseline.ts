import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/errors.js';
import { attempt } from '../system/attempt.js';
import { noteLargeFiltered } from './filtered.js';
import { fieldsOf, GitError, git, gitText } from './git.js';
import { type Repository, readRepository, readTips } from './repository.js';
import { removeFromIndex, scanProject } from './scan.js';
import { createShadow, openShadow, type Shadow, type Store } from './shadow.js';

/** From this many tracked files on, copying them all would hold up the start. */
const BORROW_FROM = 300;
const LARGEST_FILTERED = 1024 * 1024;

/** The project as a run found it. The content lies in the store, which may be moved or copied. */
export interface TakenBaseline {
  /** The id of a tree in the store. */
  tree: string;
  /** The project's folder in its repository. */
  prefix: string;
  /** In milliseconds since the epoch. */
  takenAt: number;
}

export type Baseline = TakenBaseline | { tree: null; problem: string };

/** Never rejects: a failure is kept, and becomes a warning when the changes are collected. */
export async function takeBaseline(store: Store, ownPaths: string[] = [], triesLeft = 3): Promise<Baseline> {
  const user = { cwd: store.project, signal: store.signal };
  try {
    const [repository, tips] = await Promise.all([readRepository(user), readTips(user)]);
    const shadow = openShadow(store, repository?.prefix ?? '');
    const tree = canBorrow(repository)
      ? await borrowFiles(shadow, repository, ownPaths).catch(() => copyFiles(shadow, repository, ownPaths))
      : await copyFiles(shadow, repository, ownPaths);
    writeFileSync(join(shadow.gitDir, 'tips'), tips);
    return { tree, prefix: shadow.prefix, takenAt: Date.now() };
  } catch (error) {
    attempt(() => rmSync(join(store.store, 'git'), { recursive: true, force: true }));
    if (error instanceof GitError && error.wasKilled && triesLeft > 1)
      return takeBaseline(store, ownPaths, triesLeft - 1);
    return { tree: null, problem: messageOf(error) };
  }
}

/** What is too long for the journal: the tips of all refs, and the files and folders that were ignored. */
export function readBaselineLists({ gitDir }: Shadow): { tips: string; ignored: Set<string> } {
  // Git also lists a folder that merely holds nothing but ignored files, followed by those. A new file there counts.
  const ignored = fieldsOf(readFileSync(join(gitDir, 'ignored'))).filter(
    (path, at, paths) => !(path.endsWith('/') && paths[at + 1]?.startsWith(path)),
  );
  return {
    tips: readFileSync(join(gitDir, 'tips'), 'utf8'),
    ignored: new Set(ignored),
  };
}

function canBorrow(repository: Repository | undefined): repository is Repository {
  return (repository?.tracked.length ?? 0) >= BORROW_FROM;
}

function copyFiles(shadow: Shadow, repository: Repository | undefined, ownPaths: string[]): Promise<string> {
  shadow.signal?.throwIfAborted();
  createShadow(shadow, repository, { borrows: false, ownPaths });
  const tracked = repository?.tracked.map(({ path }) => path) ?? [];
  return writeTree(shadow, tracked);
}

async function borrowFiles(shadow: Shadow, repository: Repository, ownPaths: string[]): Promise<string> {
  createShadow(shadow, repository, { borrows: true, ownPaths });
  const submodules = repository.tracked.filter(({ isSubmodule }) => isSubmodule).map(({ path }) => path);
  // An entry marked assume-unchanged or skip-worktree would hide a change, so these files are read from the disk.
  const marked = repository.tracked.filter(({ isPlain }) => !isPlain).map(({ path }) => path);
  const { small, large } = await listFiltered(shadow);
  noteLargeFiltered(shadow, large);
  const copied = [...marked, ...small];
  await removeFromIndex(shadow, [...submodules, ...copied]);
  const [tree, head] = await Promise.all([
    writeTree(shadow, copied),
    gitText(['rev-parse', '--verify', 'HEAD^{tree}'], { cwd: shadow.cwd, signal: shadow.signal }),
  ]);
  // No commit holds on to what is merely staged, so `git gc` could take it from the user's objects.
  const pack = ['pack-objects', '--revs', '--quiet', '--window=0', join(shadow.gitDir, 'objects/pack/pack')];
  if (tree !== head) await git(pack, { ...shadow, input: `${tree}\n^${head}\n` });
  return tree;
}

/**
 * What git holds of a file under a filter, such as git-crypt, is not what lies on the disk. Borrowed, a mere touch would
 * put its plain text in the patch. Large ones are LFS's as a rule, and too costly to copy.
 */
async function listFiltered({ cwd, signal }: Shadow): Promise<Record<'small' | 'large', string[]>> {
  const paths = fieldsOf(await git(['ls-files', '-z', '--', '.', ':(exclude,attr:!filter)'], { cwd, signal }));
  const sizeOf = (path: string): number =>
    attempt(() => statSync(join(cwd, Buffer.from(path, 'latin1').toString())).size) ?? 0;
  const large = new Set(paths.filter((path) => sizeOf(path) > LARGEST_FILTERED));
  return { small: paths.filter((path) => !large.has(path)), large: [...large] };
}

async function writeTree(shadow: Shadow, tracked: string[]): Promise<string> {
  const [ignored] = await Promise.all([
    git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'], shadow),
    scanProject(shadow, { tracked }),
  ]);
  writeFileSync(join(shadow.gitDir, 'ignored'), ignored);
  return gitText(['write-tree', '--missing-ok'], shadow);
}

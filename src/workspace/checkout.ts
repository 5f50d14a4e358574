import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf, UsageError } from '../core/errors.js';
import { bestEffortAsync } from '../system/best-effort.js';
import { currentBranch, type Move, swapBranch, tipOf } from './branches.js';
import { type GitOptions, git, gitText } from './git.js';
import { refuseIfLocked } from './git-locks.js';
import { mergeTrees, scratchCommit } from './merge-trees.js';
import { type GitPath, statsAt } from './paths.js';
import { changeFiles, findObstacles } from './place-files.js';
import { changeIndexSparsely, findLeftOut } from './sparse.js';
import { createMisspellingTest } from './spelling.js';
import { isSubmodule, listTreeChanges, treeWithFiles } from './trees.js';

/** Its reflog holds uncommitted files as they were before a merge wrote into them. */
const BEFORE_MERGE = 'refs/chaperone/before-merge';

const UNFINISHED = {
  MERGE_HEAD: 'a merge',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase',
};

interface Step {
  from: string;
  to: string;
}

/** How the index and the files follow a branch, with what is uncommitted in each carried along. */
export interface CheckoutPlan {
  index: Step;
  files: Step;
  /** Paths that a sparse checkout keeps off the disk. They change in the index alone. */
  leftOut: Set<GitPath>;
  /** Uncommitted files that cannot be carried along. With any, the plan is of no use. */
  inTheWay: string[];
}

/** The branch of a checkout that can take a commit now. */
export async function branchToCommitOn(repository: GitOptions): Promise<string> {
  const names = Object.keys(UNFINISHED).flatMap((name) => ['--git-path', name]);
  const paths = (await gitText(['rev-parse', ...names], repository)).split('\n');
  const unfinished = Object.values(UNFINISHED)[paths.findIndex((path) => existsSync(resolve(repository.cwd, path)))];
  if (unfinished) throw new UsageError(`git is in the middle of ${unfinished} in ${repository.cwd}. Finish it first.`);
  const branch = await currentBranch(repository);
  if (branch === undefined) throw new UsageError(`no branch is checked out in ${repository.cwd}. Switch to one first.`);
  await refuseIfLocked(repository, ['index', 'HEAD', `refs/heads/${branch}`, BEFORE_MERGE]);
  return branch;
}

/** Writes nothing but git objects. */
export async function planCheckout(repository: GitOptions, { from, to }: Step): Promise<CheckoutPlan> {
  const root = repository.cwd;
  const staged = await gitText(['write-tree'], repository).catch((error: unknown) => {
    throw new UsageError(`cannot use the index of ${root}: ${messageOf(error)}`, { cause: error });
  });
  const index = await mergeTrees(repository, { base: from, ours: staged, theirs: to });
  // A staged rename takes a change to another path, so that one is looked at too.
  const all = [
    ...(await listTreeChanges(repository, from, to)),
    ...(await listTreeChanges(repository, staged, index.tree)),
  ];
  const leftOut = await findLeftOut(repository, all);
  const changes = all.filter(({ path }) => !leftOut.has(path));
  const obstacles = findObstacles(root, changes);
  const isMisspelled = createMisspellingTest(root);
  const isOnDisk = (path: GitPath): boolean => statsAt(root, path)?.isDirectory() === false && !isMisspelled(path);
  const paths = changes
    .filter(({ before, after }) => !isSubmodule(before) && !isSubmodule(after))
    .filter(({ path, before }) => before !== undefined || isOnDisk(path))
    .map(({ path }) => path);
  const onDisk = obstacles.length > 0 ? staged : await treeWithFiles(repository, staged, [...new Set(paths)]);
  const files = await mergeTrees(repository, { base: from, ours: onDisk, theirs: to });
  return {
    index: { from: staged, to: index.tree },
    files: { from: onDisk, to: files.tree },
    leftOut,
    inTheWay: [...new Set([...obstacles, ...index.conflicts, ...files.conflicts])],
  };
}

/**
 * Moves the branch that is checked out: the files first, then the index, and the branch last. After a crash at any
 * point the same move can be planned again, since a change that both sides hold is no conflict.
 */
export async function moveCheckout(repository: GitOptions, move: Move, plan: CheckoutPlan): Promise<boolean> {
  const { index, files, leftOut } = plan;
  if ((await currentBranch(repository)) !== move.branch)
    throw new UsageError(`${move.branch} is no longer checked out`);
  if ((await tipOf(repository, move.branch)) !== move.from) return false;
  await saveBeforeMerge(repository, files.from, move.reason);

  let hasMoved = false;
  try {
    await changeFiles(repository, files, leftOut);
    await changeIndex(repository, index, leftOut);
    hasMoved = await swapBranch(repository, move);
    return hasMoved;
  } finally {
    if (!hasMoved) {
      await changeFiles(repository, { from: files.to, to: files.from }, leftOut);
      await changeIndex(repository, { from: index.to, to: index.from }, leftOut);
    }
  }
}

/** Keeps a tree of uncommitted files, and the commit that is checked out, where git will find them again. */
export async function saveBeforeMerge(repository: GitOptions, tree: string, reason: string): Promise<void> {
  const backup = await scratchCommit(repository, tree, 'HEAD', `Before ${reason}`);
  await git(['update-ref', '--create-reflog', '-m', reason, BEFORE_MERGE, backup], repository);
}

async function changeIndex(repository: GitOptions, { from, to }: Step, leftOut: Set<GitPath>): Promise<void> {
  await changeIndexSparsely(repository, await listTreeChanges(repository, from, to), leftOut);
  // This only saves later commands a look at the files.
  await bestEffortAsync(git(['update-index', '-q', '--refresh'], repository));
}

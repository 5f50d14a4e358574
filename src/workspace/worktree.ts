import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UsageError } from '../core/errors.js';
import type { Worktree } from '../core/result.js';
import { oneLine } from '../core/text.js';
import { git, gitText } from './git.js';
import { discardNewWorktree, forgetHalfAdded } from './remove-worktree.js';

const ATTEMPTS = 6;

interface Request {
  project: string;
  path: string;
  branch: string;
  /** A git ref. By default HEAD. */
  base?: string;
  /** Ends the checkout, which is then taken back. */
  signal?: AbortSignal;
}

/** A new branch from `base`, checked out at `path`. `workspace` is the project's folder within it. */
export async function createWorktree({
  project,
  path,
  branch,
  base,
  signal,
}: Request): Promise<Worktree & { workspace: string }> {
  const run = (args: string[], failure: string): Promise<string> =>
    gitText(args, { cwd: project }).catch((error: unknown) => {
      throw new UsageError(`${failure}: ${messageOf(error)}`, { cause: error });
    });
  const prefix = await run(['rev-parse', '--show-prefix'], '--worktree needs a git repository');
  const baseCommit = await run(
    ['rev-parse', '--verify', '--end-of-options', `${base ?? 'HEAD'}^{commit}`],
    base === undefined ? '--worktree needs a first commit' : `--base: "${oneLine(base)}" names no commit`,
  );
  await run(['branch', '--no-track', '--', branch, baseCommit], `cannot create the branch ${branch}`);
  try {
    await addWorktree(project, resolve(path), branch, signal);
  } catch (error) {
    await discardNewWorktree(project, { path: resolve(path), branch, baseCommit });
    throw new UsageError(`cannot create a worktree at ${path}: ${messageOf(error)}`, { cause: error });
  }
  const root = realpathSync(path);
  const workspace = resolve(root, prefix);
  // The project's folder may hold no committed file yet.
  mkdirSync(workspace, { recursive: true });
  return { path: root, branch, baseCommit, workspace };
}

export async function addWorktree(
  project: string,
  path: string,
  branchOrCommit: string,
  signal?: AbortSignal,
): Promise<void> {
  await registerWorktree(project, path, branchOrCommit);
  await shareEncryptionKeys(project, path);
  // The checkout of a partial clone, or of files in LFS, has to fetch.
  const env = { GIT_ALLOW_PROTOCOL: process.env.GIT_ALLOW_PROTOCOL };
  // A step of its own, since a `git worktree add` that is killed leaves its checkout running.
  await git(['reset', '--quiet', '--hard', '--no-recurse-submodules'], { cwd: path, env, signal });
}

/** Git-crypt looks for its keys in each worktree's own git folder. With a link, `git-crypt lock` still removes them all. */
async function shareEncryptionKeys(project: string, worktree: string): Promise<void> {
  const folderIn = async (cwd: string): Promise<string> =>
    resolve(cwd, await gitText(['rev-parse', '--git-path', 'git-crypt'], { cwd }));
  const keys = await folderIn(project);
  if (existsSync(keys)) symlinkSync(realpathSync(keys), await folderIn(worktree));
}

/** Git reads its list of worktrees without a lock, and fails on one that another process has half written. */
async function registerWorktree(project: string, path: string, branchOrCommit: string): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  for (let attempt = 1; ; attempt++) {
    try {
      await git(['worktree', 'add', '--quiet', '--no-checkout', '--', path, branchOrCommit], { cwd: project });
      return;
    } catch (error) {
      await forgetHalfAdded(project, path);
      if (attempt === ATTEMPTS || !/worktrees|\.lock/.test(messageOf(error))) throw error;
      await sleep(attempt * 50 * (1 + Math.random()));
    }
  }
}

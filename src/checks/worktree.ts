import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UsageError } from '../core/errors.js';
import { ARTIFACTS_ROOT, SIGNAL_FILE } from '../core/layout.js';
import type { Worktree } from '../core/result.js';
import { git, tryGit } from './git.js';

const ATTEMPTS = 6;

/** A new branch from HEAD, checked out at `path`. `workspace` is the project's folder within it. */
export async function createWorktree(options: {
  project: string;
  path: string;
  branch: string;
}): Promise<Worktree & { workspace: string }> {
  const { project: cwd, branch } = options;
  const [prefix, baseCommit] = await Promise.all([
    tryGit(['rev-parse', '--show-prefix'], { cwd }),
    tryGit(['rev-parse', '--verify', '-q', 'HEAD'], { cwd }),
  ]);
  if (prefix === undefined) throw new UsageError(`--worktree needs git and a repository, and ${cwd} is not in one`);
  if (baseCommit === undefined) throw new UsageError('--worktree needs a commit to start from: commit once first');
  mkdirSync(dirname(resolve(cwd, options.path)), { recursive: true });
  // A checkout may need to fetch, as in a partial clone.
  const env = { GIT_ALLOW_PROTOCOL: process.env.GIT_ALLOW_PROTOCOL };
  try {
    await retryRaces(() => git(['branch', '--no-track', '--', branch, baseCommit], { cwd }));
    await retryRaces(() => git(['worktree', 'add', '--quiet', '--', options.path, branch], { cwd, env })).catch(
      async (error: unknown) => {
        await tryGit(['branch', '-D', '--', branch], { cwd });
        throw error;
      },
    );
  } catch (error) {
    throw new UsageError(`cannot create the worktree: ${messageOf(error)}`);
  }
  const path = realpathSync(resolve(cwd, options.path));
  const workspace = resolve(path, prefix);
  mkdirSync(workspace, { recursive: true });
  return { path, branch, baseCommit, workspace };
}

/** Keeps the branch. False, with nothing removed, if the worktree holds uncommitted work or git cannot tell. */
export async function removeWorktree({ path }: { path: string }): Promise<boolean> {
  if (!existsSync(path)) return true;
  const own = [`${ARTIFACTS_ROOT}/**`, SIGNAL_FILE].map((glob) => `:(exclude,glob)**/${glob}`);
  const filters = (await tryGit(['config', '--name-only', '--get-regexp', '^filter\\.'], { cwd: path })) ?? '';
  const noFilters = filters.split('\n').flatMap((key) => (key === '' ? [] : ['-c', `${key}=`]));
  const status = [...noFilters, 'status', '--porcelain', '--untracked-files=all', '--', '.', ...own];
  if ((await tryGit(status, { cwd: path })) !== '') return false;
  return (await tryGit(['worktree', 'remove', '--force', '--', path], { cwd: path })) !== undefined;
}

/** Git stumbles over the locks and half-made entries of worktrees that others add at the same moment. */
async function retryRaces(action: () => Promise<string>): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await action();
    } catch (error) {
      if (attempt === ATTEMPTS || !/\.lock|worktrees\//.test(messageOf(error))) throw error;
      await sleep(attempt * (20 + 40 * Math.random()));
    }
  }
}

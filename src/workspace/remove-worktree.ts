import { existsSync, realpathSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Worktree } from '../core/result.js';
import { bestEffortAsync } from '../system/best-effort.js';
import { ifExists } from '../system/expected-errors.js';
import { readText } from '../system/read-text.js';
import { git, gitText } from './git.js';
import { findOnlyCopy, type Origins } from './only-copy.js';

/** Whether the worktree is gone now. Its branch stays, and so does a worktree that holds the only copy of anything. */
export async function removeWorktree(path: string, signal?: AbortSignal, origins?: Origins): Promise<boolean> {
  if (!existsSync(path)) return true;
  if ((await findOnlyCopy(path, { signal, origins })) !== undefined) return false;
  await git(['worktree', 'remove', '--force', '--', realpathSync(path)], { cwd: path });
  return true;
}

/** Takes back a worktree and its branch that no run has worked in. It never rejects. */
export async function discardNewWorktree(project: string, { path, branch, baseCommit }: Worktree): Promise<void> {
  const run = (...args: string[]): Promise<void> => bestEffortAsync(git(args, { cwd: project }));
  await run('worktree', 'remove', '--force', '--', path);
  await run('update-ref', '-d', `refs/heads/${branch}`, baseCommit);
}

/**
 * A `git worktree add` that is killed can leave a record with an empty `commondir`. Every git command that lists worktrees
 * then fails, and git cannot remove the record. Call this only once the git that was adding `path` has ended.
 */
export async function forgetHalfAdded(project: string, path: string): Promise<void> {
  const common = await gitText(['rev-parse', '--git-common-dir'], { cwd: project });
  const record = resolve(project, common, 'worktrees', basename(path));
  const isOurs = readText(join(record, 'gitdir')).trim() === join(ifExists(() => realpathSync(path)) ?? path, '.git');
  if (!isOurs || readText(join(record, 'commondir')) !== '') return;
  rmSync(record, { recursive: true, force: true });
  rmSync(join(path, '.git'), { force: true });
}

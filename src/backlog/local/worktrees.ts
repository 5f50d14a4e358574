import { join } from 'node:path';
import type { Environment } from '../../core/layout.js';
import { type RunFolder, runFolder } from '../../journal/folders.js';
import { readOverview } from '../../journal/overview.js';
import { cleanWorktree, removeWithBranch } from '../../landing/clean.js';
import { shrinkWorktree } from '../../landing/shrink.js';
import { findCommit, openRepository } from '../../workspace/branches.js';
import { forgetHalfAdded } from '../../workspace/remove-worktree.js';
import type { MergedTask } from '../executor.js';

/** As `chaperone clean` does it: a worktree stays, without its dependencies, if it holds anything that is not merged, such as a failed attempt. */
export async function removeMergedWorktrees(
  { runIds, mergedInto }: MergedTask,
  state: string,
  env: Environment,
): Promise<void> {
  const seen = new Set<string>();
  for (const folder of runIds.map((id) => runFolder(state, id))) {
    const overview = readOverview(folder);
    if (!overview?.worktree || seen.has(overview.worktree.path)) continue;
    seen.add(overview.worktree.path);
    const cleaned = await cleanWorktree({ folder, overview }, overview.worktree, { mergedInto }, env);
    if (cleaned?.removed === false) await shrinkWorktree(folder);
  }
}

/** A process that dies before its run has a journal may leave a worktree, or half of one, that no agent has seen. */
export async function removeUnusedWorktree({ state, id }: RunFolder, project: string, env: Environment): Promise<void> {
  const repository = await openRepository(project, env);
  const worktree = { path: join(state, 'worktrees', id), branch: `chaperone/${id}` };
  await forgetHalfAdded(project, worktree.path);
  await removeWithBranch(repository, worktree, await findCommit(repository, `refs/heads/${worktree.branch}`));
}

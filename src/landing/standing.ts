import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { Overview } from '../journal/overview.js';
import { openRepository } from '../workspace/branches.js';
import { GitError } from '../workspace/git.js';
import { readLandings } from './message.js';

/** How a worktree run stands to its project's current branch. `ready` is a PASS that waits to be merged, and `in_backlog` one that its backlog merges. */
export type Standing = 'merged' | 'undone' | 'ready' | 'in_backlog' | 'unmerged' | 'resumed' | 'no_changes';

/** Where `merge` may have landed these runs: in their projects, or in `folder`, where the user stands. */
export function listCheckouts(runs: Overview[], folder: string): string[] {
  return runs.length === 0 ? [] : [...new Set([folder, ...runs.map(({ status }) => status.project)])];
}

/** By run id, for the ended worktree runs among these. Git is asked once for each checkout. */
export async function findStandings(
  runs: Overview[],
  folder: string,
  env: Environment,
): Promise<Map<string, Standing>> {
  const ended = runs.filter(({ worktree, outcome }) => worktree && outcome);
  const merged = new Set<string>();
  const undone = new Set<string>();
  const readable = new Set<string>();
  for (const checkout of listCheckouts(ended, folder)) {
    // A checkout that git cannot read has no run that is ready to merge, and must not hide those of the others.
    const found = await openRepository(checkout, env)
      .then((repository) => readLandings(repository, 'HEAD'))
      .catch((error: unknown) => {
        if (error instanceof GitError || error instanceof UsageError) return undefined;
        throw error;
      });
    if (found) readable.add(checkout);
    for (const runId of found?.merged.keys() ?? []) merged.add(runId);
    for (const runId of found?.undone ?? []) undone.add(runId);
  }
  const resumed = new Set(runs.map(({ resumedFrom }) => resumedFrom));
  function standingOf({ status, outcome, backlogId }: Overview): Standing {
    if (merged.has(status.runId)) return 'merged';
    if (undone.has(status.runId)) return 'undone';
    if (resumed.has(status.runId)) return 'resumed';
    if (outcome?.files === 0) return 'no_changes';
    if (status.verdict === 'PASS' && backlogId !== undefined) return 'in_backlog';
    return status.verdict === 'PASS' && readable.has(status.project) ? 'ready' : 'unmerged';
  }
  return new Map(ended.map((run) => [run.status.runId, standingOf(run)]));
}

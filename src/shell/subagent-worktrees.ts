import type { Checkouts } from './user-data.js';

/** Claude Code's names for the worktrees of subagents. Others in that folder are the user's own. */
const WORKTREE = /^(.*)\/\.claude\/worktrees\/(agent-a[\da-f]+|wf[_-][\w-]+)(\/.*)?$/;

/** A file in a subagent's worktree is judged as the same file of the project. Any other path stays as it is. */
export function asInProject(
  { project, checkouts }: { project: string; checkouts?: () => Checkouts },
  path: string,
): string {
  const [, holder, name, rest] = WORKTREE.exec(path) ?? [];
  if (holder === undefined) return path;
  const { own, main } = checkouts?.() ?? { own: project, main: project };
  if (![project, own, main].includes(holder)) return path;
  return rest === undefined ? `${project}/${name}` : own + rest;
}

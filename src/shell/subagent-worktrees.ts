import { PROFILES } from '../profiles/profiles.js';
import type { Checkouts } from './user-data.js';

const WORKTREES = PROFILES.flatMap(({ files }) => files.subagentWorktree ?? []);

/** A file in a subagent's worktree is judged as the same file of the project. Any other path stays as it is. */
export function asInProject(
  { project, checkouts }: { project: string; checkouts?: () => Checkouts },
  path: string,
): string {
  const [, holder, name, rest] = WORKTREES.find((shape) => shape.test(path))?.exec(path) ?? [];
  if (holder === undefined) return path;
  const { own, main } = checkouts?.() ?? { own: project, main: project };
  if (![project, own, main].includes(holder)) return path;
  return rest === undefined ? `${project}/${name}` : own + rest;
}

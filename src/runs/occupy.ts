import { mkdirSync, readdirSync, readlinkSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { ProcessIdentity } from '../core/process.js';
import type { RunFolder } from '../journal/folders.js';
import { isAlive } from '../process/processes.js';
import { bestEffort } from '../system/best-effort.js';
import { ifExists } from '../system/expected-errors.js';
import { isWithin } from '../system/within.js';
import { claim, ownIdentity, workspaceClaims } from './claim.js';

interface Occupant extends ProcessIdentity {
  runId: string;
  workspace: string;
}

/** `dead` are the runs whose supervisor died there, and whose agent may still be at work. */
type Occupation = { release(): void; dead: string[] } | { heldBy: string; workspace: string };

/** Keeps other runs out of a workspace, and out of the folders above and below it, where they would share its files. */
export async function occupy({ state, id }: RunFolder, workspace: string): Promise<Occupation> {
  const lock = claim(workspaceClaims(state, workspace), id);
  if ('heldBy' in lock) return { ...lock, workspace };
  const marks = join(state, 'claims', 'live');
  const release = (): void => {
    bestEffort(() => rmSync(join(marks, id)));
    lock.release();
  };
  try {
    // Each run marks itself before it looks, so that of two that start together at least one sees the other.
    mkdirSync(marks, { recursive: true });
    symlinkSync(JSON.stringify({ ...ownIdentity(), runId: id, workspace } satisfies Occupant), join(marks, id));
    const dead = lock.tookOverFrom === undefined ? [] : [lock.tookOverFrom];
    for (const name of readdirSync(marks).filter((other) => other !== id)) {
      const other = ifExists(() => JSON.parse(readlinkSync(join(marks, name))) as Occupant);
      if (!other || !(await shareFiles(state, workspace, other.workspace))) continue;
      if (isAlive(other)) {
        release();
        return { heldBy: other.runId, workspace: other.workspace };
      }
      dead.push(other.runId);
      rmSync(join(marks, name), { force: true });
    }
    return { release, dead: [...new Set(dead)] };
  } catch (error) {
    release();
    throw error;
  }
}

/** A run's worktree, or an ignored folder, is no part of the project around it. */
async function shareFiles(state: string, one: string, other: string): Promise<boolean> {
  const [outer, inner] = one.length < other.length ? [one, other] : [other, one];
  if (!isWithin(outer, inner)) return false;
  const worktrees = realpathSync(join(state, 'worktrees'));
  if (isWithin(worktrees, inner) && !isWithin(worktrees, outer)) return false;
  const { git, GitError } = await import('../workspace/git.js');
  try {
    await git(['check-ignore', '--quiet', '--', inner], { cwd: outer });
    return false;
  } catch (error) {
    // Where git does not say that it is ignored, the safe answer is that the files are shared.
    if (error instanceof GitError) return true;
    throw error;
  }
}

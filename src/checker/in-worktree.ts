// Temporary worktrees, in which a commit is checked without touching the user's checkout.

import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../config/folders.js';
import type { Furnished } from '../copies/worktree.js';
import { SECOND } from '../core/duration.js';
import { createStateFolder, newRunId, runFolder } from '../journal/folders.js';
import { claim } from '../runs/claim.js';
import { killMarkedProcesses } from '../runs/processes.js';
import { writeAtomically } from '../system/atomic.js';
import { bestEffortAsync } from '../system/best-effort.js';
import { ifExists } from '../system/expected-errors.js';
import { removeFolder } from '../system/remove.js';
import type { GitOptions } from '../workspace/git.js';
import { git } from '../workspace/git.js';
import { addWorktree } from '../workspace/worktree.js';
import type { Checker, CheckSite } from './checker.js';
import { furnishFor, withChecker } from './outside-run.js';
import type { CheckHost, CheckTerms } from './terms.js';

/** In the state folder: one folder for each temporary worktree. */
const TEMPORARY = 'merging';
const CLAIMING_TIME = 3 * SECOND;

export interface CheckedCommit {
  repository: GitOptions;
  commit: string;
  terms: CheckTerms;
}

/** Checks a commit out as a run's worktree would be, and lends a checker for it. */
export function withCheckerAt<Value>(
  checked: CheckedCommit,
  host: CheckHost,
  work: (checker: Checker, furnished: Furnished) => Promise<Value>,
): Promise<Value> {
  return withWorktreeAt(checked, host, (site, furnished) =>
    withChecker(checked.terms, site, host, (checker) => work(checker, furnished)),
  );
}

/** Lends the worktree alone, for work that has to change it before a checker is opened there. */
export async function withWorktreeAt<Value>(
  { repository, commit, terms }: CheckedCommit,
  host: CheckHost,
  work: (site: Required<Pick<CheckSite, 'owner' | 'workspace' | 'worktree'>>, furnished: Furnished) => Promise<Value>,
): Promise<Value> {
  const state = stateFolder(host.env);
  createStateFolder(state);
  await removeAbandonedWorktrees(state);
  const id = newRunId();
  const folder = join(state, TEMPORARY, id);
  claim(join(folder, 'claim'), id);
  try {
    writeAtomically(join(folder, 'repository'), repository.cwd);
    const root = join(folder, id);
    await addWorktree(repository.cwd, root, commit);
    const furnished = await furnishFor(terms, { checkout: repository, root: realpathSync(root) }, host);
    const site = { owner: runFolder(state, id), workspace: furnished.copy.workspace, worktree: furnished.copy };
    return await work(site, furnished);
  } finally {
    await removeTemporary(folder, id);
  }
}

/** Ends the checks, and removes the worktrees, of merges that were killed. */
export async function removeAbandonedWorktrees(state: string): Promise<void> {
  for (const id of ifExists(() => readdirSync(join(state, TEMPORARY))) ?? []) {
    const folder = join(state, TEMPORARY, id);
    // Its owner writes this file just after it has claimed the folder, unless it is killed in between.
    const age = Date.now() - (statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    if (!existsSync(join(folder, 'repository')) && age < CLAIMING_TIME) continue;
    const lock = ifExists(() => claim(join(folder, 'claim'), id));
    if (!lock || 'heldBy' in lock) continue;
    await killMarkedProcesses('RUN', runFolder(state, id), []);
    await removeTemporary(folder, id);
  }
}

async function removeTemporary(folder: string, id: string): Promise<void> {
  const cwd = ifExists(() => readFileSync(join(folder, 'repository'), 'utf8'));
  await bestEffortAsync(removeFolder(join(folder, id)));
  if (cwd) await bestEffortAsync(git(['worktree', 'remove', '--force', '--force', '--', join(folder, id)], { cwd }));
  await bestEffortAsync(removeFolder(folder));
}

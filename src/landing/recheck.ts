import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../config/folders.js';
import type { CheckResult } from '../core/result.js';
import { createStateFolder, newRunId, runFolder } from '../journal/folders.js';
import { trialOf } from '../run/trials/checks.js';
import { claim } from '../runs/claim.js';
import { endCircle } from '../runs/processes.js';
import { findExcused } from '../supervisor/evidence/excuses.js';
import { writeAtomically } from '../system/atomic.js';
import { attempt } from '../system/attempt.js';
import { type CommandOptions, runChecks, runCommand } from '../verify/checks.js';
import { furnishWorktree } from '../workspace/furnish.js';
import { type GitOptions, git } from '../workspace/git.js';
import { addWorktree } from '../workspace/worktree.js';
import { type CheckTerms, type LandingHost, withCommandOptions } from './commands.js';

/** In the state folder: one folder for each check of a merged tree. */
const RECHECKS = 'merging';

/** Runs the setup and the checks on a commit, in a temporary worktree. Gives those that failed. */
export async function recheck(
  repository: GitOptions,
  commit: string,
  terms: CheckTerms,
  host: LandingHost,
): Promise<CheckResult[]> {
  if (terms.checks.length === 0) return [];
  return inTemporaryWorktree({ repository, commit, terms }, host, (options) => findFailures(terms, options, host));
}

/** Checks a commit out as a run's worktree would be, and lends the options with which to run commands in it. */
export async function inTemporaryWorktree<Value>(
  { repository, commit, terms }: { repository: GitOptions; commit: string; terms: CheckTerms },
  host: LandingHost,
  work: (options: CommandOptions) => Promise<Value>,
): Promise<Value> {
  const state = stateFolder(host.env);
  createStateFolder(state);
  await removeAbandonedRechecks(state);
  const id = newRunId();
  const folder = join(state, RECHECKS, id);
  claim(join(folder, 'claim'), id);
  try {
    writeAtomically(join(folder, 'repository'), repository.cwd);
    const root = join(folder, id);
    await addWorktree(repository.cwd, root, commit);
    for (const warning of await furnishWorktree(repository, root)) host.onProgress?.(warning);
    const cwd = join(root, terms.prefix);
    mkdirSync(cwd, { recursive: true });
    const place = { owner: runFolder(state, id), cwd, terms };
    return await withCommandOptions(place, host, work);
  } finally {
    await removeRecheck(folder, id);
  }
}

async function findFailures(terms: CheckTerms, options: CommandOptions, host: LandingHost): Promise<CheckResult[]> {
  const { setup } = terms.settings;
  host.onProgress?.(`Checking the merged tree: ${[setup ?? [], terms.checks].flat().join(', ')}`);
  const prepared = setup === undefined ? undefined : await runCommand(setup, options);
  if (prepared && prepared.status !== 'passed') return [prepared];
  const runs = await runChecks(terms.checks, options);
  const excused = findExcused(trialOf('after', runs), terms.before, terms.settings.allowFailing ?? []);
  return runs.map(({ result }) => result).filter(({ status }, at) => status !== 'passed' && !excused.includes(at));
}

/** Ends the checks, and removes the worktrees, of merges that were killed. */
export async function removeAbandonedRechecks(state: string): Promise<void> {
  for (const id of attempt(() => readdirSync(join(state, RECHECKS))) ?? []) {
    const folder = join(state, RECHECKS, id);
    // Its owner writes this file after it has claimed the folder.
    if (!existsSync(join(folder, 'repository'))) continue;
    if ('heldBy' in (attempt(() => claim(join(folder, 'claim'), id)) ?? { heldBy: id })) continue;
    await endCircle('RUN', runFolder(state, id), []);
    await removeRecheck(folder, id);
  }
}

async function removeRecheck(folder: string, id: string): Promise<void> {
  const cwd = attempt(() => readFileSync(join(folder, 'repository'), 'utf8'));
  attempt(() => rmSync(join(folder, id), { recursive: true, force: true }));
  if (cwd) await git(['worktree', 'remove', '--force', '--force', '--', join(folder, id)], { cwd }).catch(() => {});
  attempt(() => rmSync(folder, { recursive: true, force: true }));
}

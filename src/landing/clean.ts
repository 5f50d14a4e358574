import { existsSync, renameSync } from 'node:fs';
import { removeAbandonedWorktrees } from '../checker/in-worktree.js';
import { stateFolder } from '../config/folders.js';
import { messageOf } from '../core/errors.js';
import { type Environment, PLAN_FILE } from '../core/layout.js';
import type { Worktree } from '../core/result.js';
import type { StoredRun } from '../journal/overview.js';
import { claim, workspaceClaims } from '../runs/claim.js';
import { originsIn } from '../runs/origins.js';
import { bestEffortAsync } from '../system/best-effort.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { removeFolder } from '../system/remove.js';
import { isWithin } from '../system/within.js';
import { findCommit, openRepositoryIfAny } from '../workspace/branches.js';
import { type GitOptions, git } from '../workspace/git.js';
import { refuseIfLocked } from '../workspace/git-locks.js';
import { findOnlyCopy } from '../workspace/only-copy.js';
import { statsAt, toGitPath } from '../workspace/paths.js';
import { filesBelow } from '../workspace/place-files.js';
import { type EndedRun, openEndedRun } from './ended-run.js';
import { findLaterWork } from './later-work.js';
import { findMerged } from './message.js';
import { refuseInsideRun } from './only-a-person.js';

export interface CleanOptions {
  dryRun?: boolean;
  /** Removes a worktree whatever it holds, unless a run is live in it. */
  force?: boolean;
  /** The ref or range of commits in which a run counts as merged. By default HEAD. */
  mergedInto?: string;
  /** Where the user stands. If the project has moved there, the worktree's branch is found. */
  folder?: string;
}

export interface Cleaned extends Pick<Worktree, 'path' | 'branch'> {
  /** The latest run in the worktree. */
  runId: string;
  /** With `dryRun`, whether it would be. */
  removed: boolean;
  reason: string;
  bytes: number;
}

type Finding = Pick<Cleaned, 'removed' | 'reason'>;

/** Removes the worktrees and branches of those `runs`, newest first, that are merged or changed nothing. The runs stay. */
export async function cleanRuns(runs: StoredRun[], options: CleanOptions, env: Environment): Promise<Cleaned[]> {
  refuseInsideRun('clean', env);
  if (!options.dryRun) await removeAbandonedWorktrees(stateFolder(env));
  const seen = new Set<string>();
  const cleaned: Cleaned[] = [];
  for (const run of runs) {
    const { worktree } = run.overview;
    if (!worktree || seen.has(worktree.path)) continue;
    seen.add(worktree.path);
    const { path, branch } = worktree;
    const bytes = tolerate(OUT_OF_REACH, () =>
      filesBelow(path, toGitPath('.')).reduce((sum, file) => sum + (statsAt(path, file)?.size ?? 0), 0),
    );
    const finding = await cleanWorktree(run, worktree, options, env).catch((error: unknown) =>
      bytes === undefined && !existsSync(run.overview.status.project) ? undefined : kept(messageOf(error)),
    );
    if (finding) cleaned.push({ runId: run.folder.id, path, branch, ...finding, bytes: bytes ?? 0 });
  }
  return cleaned;
}

/** Undefined where nothing is left of it. */
export async function cleanWorktree(
  { folder, overview }: StoredRun,
  worktree: Worktree,
  { dryRun, force, mergedInto = 'HEAD', folder: usersFolder }: CleanOptions,
  env: Environment,
): Promise<Finding | undefined> {
  const { project } = overview.status;
  const tipIn = async (place: GitOptions | undefined): Promise<string | undefined> =>
    place && findCommit(place, `refs/heads/${worktree.branch}`);
  const atOldPath = await openRepositoryIfAny(project, env);
  const oldTip = await tipIn(atOldPath);
  // Another repository may have taken the project's place.
  const moved = oldTip === undefined ? await findMovedProject(worktree, usersFolder, env) : undefined;
  const [repository, inProject] = moved ? [moved, undefined] : [atOldPath, atOldPath];
  const tip = oldTip ?? (await tipIn(moved));
  if (tip === undefined && !existsSync(worktree.path) && !existsSync(trashOf(worktree))) return undefined;
  const lock = claim(workspaceClaims(folder.state, overview.workspace), 'clean');
  if ('heldBy' in lock) return kept('its run is live');
  try {
    const run = await openEndedRun(folder, env);
    const reason = repository
      ? 'forced'
      : `forced. If the project has moved, it still has the branch ${worktree.branch}`;
    const finding = force
      ? { removed: true, reason }
      : inProject
        ? await judge(inProject, run, { ...worktree, tip }, mergedInto)
        : kept(`its project is no longer at ${project}`);
    if (finding.removed && !dryRun) {
      await (repository ? removeWithBranch(repository, worktree, tip) : removeFiles(worktree));
    }
    return finding;
  } finally {
    lock.release();
  }
}

/** The branch has the run's id in its name, so a repository that has it is the run's. */
async function findMovedProject(
  { path, branch }: Worktree,
  folder: string | undefined,
  env: Environment,
): Promise<GitOptions | undefined> {
  const here = folder === undefined || isWithin(path, folder) ? undefined : await openRepositoryIfAny(folder, env);
  return here && (await findCommit(here, `refs/heads/${branch}`)) ? here : undefined;
}

async function judge(
  repository: GitOptions,
  run: EndedRun,
  { tip, ...worktree }: Worktree & { tip?: string },
  mergedInto: string,
): Promise<Finding> {
  const { runId, changes } = run.result;
  const isMerged = (await findMerged(repository, mergedInto)).has(runId);
  const isEmpty = changes.commits.length === 0 && changes.files.every(({ path }) => path === PLAN_FILE);
  if (!isMerged && !isEmpty) return kept('it is not merged');
  if (![undefined, worktree.baseCommit, changes.commits.at(-1)?.id].includes(tip)) {
    return kept('its branch has commits from after the run');
  }
  if (existsSync(worktree.path)) {
    const later = run.view.baseline?.tree ? await findLaterWork(run) : undefined;
    if (later?.files[0]) return kept(`it has changed since the run, such as in ${later.files[0]}`);
    const filesAreSaved = run.view.closed?.isComplete === true && later?.hasLeftOut === false;
    const onlyCopy = await findOnlyCopy(worktree.path, {
      filesAreSaved,
      origins: originsIn(worktree.path, run.folder),
    });
    if (onlyCopy) return kept(`it holds ${onlyCopy}`);
  }
  return { removed: true, reason: isMerged ? 'merged' : 'changed nothing' };
}

/** The branch goes last. */
export async function removeWithBranch(
  repository: GitOptions,
  worktree: Pick<Worktree, 'path' | 'branch'>,
  tip: string | undefined,
): Promise<void> {
  const { path, branch } = worktree;
  await refuseIfLocked(repository, [`refs/heads/${branch}`, 'packed-refs']);
  await removeFiles(worktree);
  // It fails if git has forgotten the worktree already.
  await bestEffortAsync(git(['worktree', 'remove', '--force', '--force', '--', path], repository));
  if (tip !== undefined) await git(['branch', '--quiet', '-D', '--', branch], repository);
}

/** The folder leaves its place in one step, since a half-removed worktree would look like work. */
async function removeFiles(worktree: Pick<Worktree, 'path'>): Promise<void> {
  if (existsSync(worktree.path)) renameSync(worktree.path, trashOf(worktree));
  await removeFolder(trashOf(worktree));
}

const trashOf = ({ path }: Pick<Worktree, 'path'>): string => `${path}.removing`;

const kept = (reason: string): Finding => ({ removed: false, reason });

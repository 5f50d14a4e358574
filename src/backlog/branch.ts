// Reads and moves a backlog's branch in git.
import { rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HookCannotRun } from '../checker/hooks/cannot-run.js';
import type { CheckHost } from '../checker/terms.js';
import { stateFolder } from '../config/folders.js';
import { SECOND } from '../core/duration.js';
import { UsageError } from '../core/errors.js';
import { moveWithFiles } from '../landing/land.js';
import { withTurnIn } from '../landing/project-checkout.js';
import { listSome } from '../report/phrases.js';
import { bestEffortAsync } from '../system/best-effort.js';
import { checkoutOf, moveIdleBranch, tipOf } from '../workspace/branches.js';
import { branchToCommitOn } from '../workspace/checkout.js';
import { isAncestor, listCommits } from '../workspace/commits.js';
import { type GitOptions, git, gitText } from '../workspace/git.js';
import { type BranchReading, knownStart } from './schedule/branch.js';
import { type BacklogState, headOf } from './schedule/state.js';
import type { Observation } from './schedule/step.js';

const TRIES = 4;
/** Git holds the lock of a branch for milliseconds. */
const STALE_LOCK = 3 * SECOND;
/** Its reflog keeps from `git gc` the commits that no branch has: those of a rebuild, and those of dropped tasks. */
const KEPT = 'refs/chaperone/kept';

/** Git may be killed or find a lock, so this rejects only after several tries. */
export async function withTries<Value>(
  repository: GitOptions,
  { started: { branch } }: BacklogState,
  { signal }: CheckHost,
  work: () => Promise<Value>,
): Promise<Value> {
  for (let tried = 1; ; tried++) {
    try {
      return await work();
    } catch (error) {
      if (tried === TRIES || signal?.aborted || error instanceof HookCannotRun) throw error;
      await sleep(tried * SECOND, undefined, { signal });
      for (const ref of [`refs/heads/${branch}`, KEPT]) await bestEffortAsync(removeStaleLock(repository, ref));
    }
  }
}

/** A git that is killed while it moves a ref leaves its lock. Only the backlog's own refs are freed. */
async function removeStaleLock(repository: GitOptions, ref: string): Promise<void> {
  const lock = resolve(repository.cwd, await gitText(['rev-parse', '--git-path', `${ref}.lock`], repository));
  if (Date.now() - statSync(lock).mtimeMs > STALE_LOCK) rmSync(lock);
}

export async function makeBranch(repository: GitOptions, branch: string, commit: string): Promise<void> {
  await git(['branch', '--no-track', '--', branch, commit], repository);
}

/** The next night compares these commits with a squash, long after the branch was deleted. Each list has one such ref. */
export async function keepForNextNight(repository: GitOptions, state: BacklogState): Promise<void> {
  const { listId } = state.started;
  if (listId === undefined || state.line.length === 0) return;
  await git(['update-ref', '--create-reflog', `refs/chaperone/lists/${listId}`, headOf(state)], repository);
}

export async function keepCommit(repository: GitOptions, commit: string): Promise<void> {
  await git(['update-ref', '--create-reflog', '-m', 'chaperone backlog', KEPT, commit], repository);
}

export async function lookAtBranch(repository: GitOptions, state: BacklogState): Promise<BranchReading> {
  const [tip, start] = [await tipOf(repository, state.started.branch), knownStart(state)];
  return {
    tip,
    commits: (await isAncestor(repository, start, tip)) ? await listCommits(repository, start, tip) : null,
  };
}

export function readBranch(repository: GitOptions, state: BacklogState, host: CheckHost): Promise<Observation> {
  return withTries(repository, state, host, async () => {
    const reading = await lookAtBranch(repository, state);
    await keepCommit(repository, reading.tip);
    return { type: 'branch_read', ...reading };
  });
}

/** Moves the branch to the end of the rebuild, unless a person has moved it meanwhile. It can be done again after a crash. */
export async function publishRebuild(
  repository: GitOptions,
  state: BacklogState,
  host: CheckHost,
): Promise<Observation> {
  const { branch } = state.started;
  const move = { branch, from: knownStart(state), to: headOf(state), reason: 'chaperone backlog: rebuild' };
  const hasMoved = await withTries(repository, state, host, async () => {
    if (await isPublished(repository, state)) return true;
    const moved = await withCheckoutOf(repository, state, host, (checkout) =>
      checkout ? moveWithFiles(checkout, move) : moveIdleBranch(repository, move),
    );
    if (Array.isArray(moved)) throw inTheWay(branch, moved);
    return moved;
  });
  return hasMoved ? { type: 'published' } : readBranch(repository, state, host);
}

/** A person may have added commits since. Where the last task was dropped, the new end is also in the old history. */
export async function isPublished(repository: GitOptions, state: BacklogState): Promise<boolean> {
  const [tip, from, to] = [await tipOf(repository, state.started.branch), knownStart(state), headOf(state)];
  if (!(await isAncestor(repository, to, tip))) return false;
  if (tip === to || (await isAncestor(repository, from, to))) return true;
  if (await isAncestor(repository, from, tip)) return false;
  // Someone who rewrote the branch may have kept that commit too, so git's own record has to show the move.
  const moves = await gitText(['rev-list', '--walk-reflogs', `refs/heads/${state.started.branch}`, '--'], repository);
  return moves.includes(`${to}\n${from}`);
}

/** Lends the checkout that has the branch, if there is one and it may be written. */
export async function withCheckoutOf<Value>(
  repository: GitOptions,
  { started, mayMoveCheckout }: BacklogState,
  host: CheckHost,
  use: (checkout: GitOptions | undefined) => Promise<Value>,
): Promise<Value> {
  const root = mayMoveCheckout ? await checkoutOf(repository, started.branch) : undefined;
  if (root === undefined) return use(undefined);
  const checkout = { ...repository, cwd: root };
  return withTurnIn({ state: stateFolder(host.env), root }, host, async () => {
    await branchToCommitOn(checkout);
    return use(checkout);
  });
}

export function inTheWay(branch: string, files: string[]): UsageError {
  const names = listSome(files, 5, String).join(', ');
  return new UsageError(`${branch} is checked out with uncommitted changes in ${names}. Commit or stash them.`);
}

// The part of an undo that concerns the branch: the agent's commits, and its switches to other branches.

import { UsageError } from '../core/errors.js';
import { plural } from '../core/text.js';
import type { GitAuthorship, HeadMove } from '../workspace/authorship/record.js';
import { checkoutOf, findCommit, swapBranch } from '../workspace/branches.js';
import { type GitOptions, git, gitText } from '../workspace/git.js';
import { isSamePosition, type Position } from '../workspace/git-state.js';
import type { EndedRun } from './ended-run.js';

const REASON = 'chaperone undo';

/** On another branch, the run's files are other files. `undone` is the move of an earlier undo. */
export function refuseOtherBranch(
  { result }: EndedRun,
  { branch }: GitAuthorship,
  now: Position,
  undone: HeadMove | undefined,
): void {
  if (now.branch === branch || (undone && now.branch === undone.after.branch)) return;
  const nameOf = (name: string | undefined): string => (name === undefined ? 'a detached HEAD' : `the branch ${name}`);
  throw new UsageError(
    `nothing was done, because run ${result.runId} worked on ${nameOf(branch)}, and the checkout is now on ${nameOf(now.branch)}. Switch back first.`,
  );
}

export function reverseMove({ before, after, tip }: HeadMove): HeadMove {
  return { before: after, after: before, tip: tip && { ...tip, before: tip.after, after: tip.before } };
}

/** Whether all stands as the move needs it. The branch may have moved already, if the last try was cut short. */
export async function canMove(
  repository: GitOptions,
  { before, after, tip }: HeadMove,
  now: Position,
): Promise<boolean> {
  const isHalfDone = tip !== undefined && isSamePosition(now, { branch: tip.branch, commit: tip.after });
  if (isSamePosition(now, after) || !(isSamePosition(now, before) || isHalfDone)) return false;
  const tipOf = (branch: string): Promise<string | undefined> => findCommit(repository, `refs/heads/${branch}`);
  if (!after.commit || !(await findCommit(repository, after.commit))) return false;
  if (tip && ![tip.before, tip.after].includes((await tipOf(tip.branch)) ?? '')) return false;
  if (after.branch === undefined || after.branch === now.branch) return true;
  const isInPlace = after.branch === tip?.branch || (await tipOf(after.branch)) === after.commit;
  return isInPlace && (await checkoutOf(repository, after.branch)) === undefined;
}

/** Whether the move would take a commit off its branch that a remote branch has. */
export async function dropsPushed(repository: GitOptions, { tip }: HeadMove): Promise<boolean> {
  if (!tip) return false;
  const count = (...more: string[]): Promise<string> =>
    gitText(['rev-list', '--count', tip.before, `^${tip.after}`, ...more, '--'], repository);
  return (await count()) !== (await count('--not', '--remotes'));
}

/** No file is touched, and the index must have followed already. */
export async function moveHead(repository: GitOptions, { before, after, tip }: HeadMove): Promise<void> {
  if (tip && (await findCommit(repository, `refs/heads/${tip.branch}`)) !== tip.after) {
    const hasMoved = await swapBranch(repository, {
      branch: tip.branch,
      from: tip.before,
      to: tip.after,
      reason: REASON,
    });
    if (!hasMoved) throw new UsageError(`the branch ${tip.branch} moved during the undo. Run it again.`);
  }
  if (after.branch === undefined) {
    await git(['update-ref', '--no-deref', '-m', REASON, 'HEAD', String(after.commit)], repository);
  } else if (after.branch !== before.branch) {
    await git(['symbolic-ref', '-m', REASON, 'HEAD', `refs/heads/${after.branch}`], repository);
  }
}

/** `start` is the commit at which the run began. */
export function describeMove({ before, after, tip }: HeadMove, redo: boolean, start: string | undefined): string[] {
  const place = tip?.after === start ? 'where the run found it' : `to ${tip?.after.slice(0, 12)}`;
  const nameOf = ({ branch, commit }: Position): string => branch ?? String(commit).slice(0, 12);
  const moved = redo
    ? `Put the run's commits back on ${tip?.branch}.`
    : `Put ${tip?.branch} back ${place}. Its tip was ${tip?.before.slice(0, 12)}.`;
  return [
    ...(tip && tip.before !== tip.after ? [moved] : []),
    ...(nameOf(before) !== nameOf(after) ? [`Switched from ${nameOf(before)} back to ${nameOf(after)}.`] : []),
  ];
}

/** For the run's commits that the checkout still has after an undo. */
export async function describeStayed(repository: GitOptions, { result }: EndedRun): Promise<string[]> {
  const ids = result.changes.commits.map(({ id }) => id);
  if (ids.length === 0) return [];
  const input = ids.map((id) => `${id}\n`).join('');
  const args = ['rev-list', '--ignore-missing', '--stdin'];
  const [existing, off] = await Promise.all([
    gitText([...args, '--no-walk', '--'], { ...repository, input }),
    gitText([...args, '^HEAD', '--'], { ...repository, input }),
  ]);
  const stayed = ids.filter((id) => existing.includes(id) && !off.includes(id));
  if (stayed.length === 0) return [];
  return [
    `${plural(stayed.length, 'commit')} of the run stayed, being pushed, under a later one, or possibly yours. What was put back is uncommitted.`,
  ];
}

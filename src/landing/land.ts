import { UsageError } from '../core/errors.js';
import type { CheckResult } from '../core/result.js';
import { type Move, moveIdleBranch, tipOf } from '../workspace/branches.js';
import { moveCheckout, planCheckout } from '../workspace/checkout.js';
import { type GitOptions, gitText } from '../workspace/git.js';
import { findConflictMarkers, type MergedTree, mergeTrees, userCommit } from '../workspace/merge-trees.js';
import { treeOf } from '../workspace/trees.js';

/** How often the work is combined anew because the branch moved meanwhile. */
const ATTEMPTS = 5;

/** A change as one commit. Its parent is where the change began. */
export interface WorkCommit {
  commit: string;
  /** The tree on which the change has passed its checks already, if that is known. */
  checkedTree?: string;
}

export interface Landing {
  repository: GitOptions;
  branch: string;
  /** Each becomes one commit of the branch, in this order. */
  works: WorkCommit[];
  /** Checks the last of those commits and gives what failed. Left out, nothing is checked. */
  check?(commit: string): Promise<CheckResult[]>;
  /** The branch is checked out in `repository`, whose files and index are to follow it. Else neither is touched. */
  inCheckout?: boolean;
}

/** What the work's agent could mend. */
type Setback =
  | { outcome: 'conflict'; tip: string; work: string; files: string[] }
  | { outcome: 'checks_failed'; tip: string; failures: CheckResult[] };

export type Landed =
  /** A commit for each work, or null where the branch held that change already. */
  | { outcome: 'landed'; commits: (string | null)[]; rechecked: boolean }
  /** Only with `inCheckout`: uncommitted files that conflict with the work. */
  | { outcome: 'in_the_way'; files: string[] }
  | Setback;

/** Puts all the works on the branch, or none. Until the branch moves, only git objects have been written. */
export async function land(landing: Landing): Promise<Landed> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const landed = await landOn(await tipOf(landing.repository, landing.branch), landing);
    if (landed) return landed;
  }
  throw new UsageError(`${landing.branch} moved ${ATTEMPTS} times while the work was checked. Try again.`);
}

/** Undefined if the branch has left `tip` by the time that the work is ready. */
async function landOn(tip: string, landing: Landing): Promise<Landed | undefined> {
  const { repository, branch, works, check, inCheckout } = landing;
  const commits: (string | null)[] = [];
  let head = tip;
  for (const { commit: work } of works) {
    const { tree, conflicts } = await combine(repository, head, work);
    if (conflicts.length > 0) return { outcome: 'conflict', tip, work, files: conflicts };
    const isNew = tree !== (await treeOf(repository, head));
    if (isNew) head = await userCommit(repository, tree, head, await readMessage(repository, work));
    commits.push(isNew ? head : null);
  }
  if (head === tip) return { outcome: 'landed', commits, rechecked: false };

  const move = { branch, from: tip, to: head, reason: 'chaperone merge' };
  const rechecked = check !== undefined && !(await wasChecked(repository, head, works));
  if (rechecked) {
    // The checks can take minutes, which are wasted if the checkout cannot take the result.
    const files = inCheckout ? (await planCheckout(repository, move)).inTheWay : [];
    if (files.length > 0) return { outcome: 'in_the_way', files };
    const failures = await check(head);
    if (failures.length > 0) return { outcome: 'checks_failed', tip, failures };
  }
  const moved = inCheckout ? await moveWithFiles(repository, move) : await moveIdleBranch(repository, move);
  if (Array.isArray(moved)) return { outcome: 'in_the_way', files: moved };
  return moved ? { outcome: 'landed', commits, rechecked } : undefined;
}

/** Like a cherry-pick, this takes the work's own change and none of its history. */
export async function combine(repository: GitOptions, tip: string, work: string): Promise<MergedTree> {
  const { tree, conflicts } = await mergeTrees(repository, { base: `${work}^`, ours: tip, theirs: work });
  // The checks may well pass with a conflict left in a file that they never read.
  const unresolved = await findConflictMarkers(repository, `${work}^`, work);
  return { tree, conflicts: [...new Set([...conflicts, ...unresolved])] };
}

async function wasChecked(repository: GitOptions, head: string, works: WorkCommit[]): Promise<boolean> {
  return works.length === 1 && works[0]?.checkedTree === (await treeOf(repository, head));
}

/** Whether the branch moved, or the files that are in the way. */
async function moveWithFiles(repository: GitOptions, move: Move): Promise<boolean | string[]> {
  if ((await tipOf(repository, move.branch)) !== move.from) return false;
  const plan = await planCheckout(repository, move);
  return plan.inTheWay.length > 0 ? plan.inTheWay : moveCheckout(repository, move, plan);
}

async function readMessage(repository: GitOptions, commit: string): Promise<string> {
  const text = await gitText(['cat-file', 'commit', commit], repository);
  return `${text.slice(text.indexOf('\n\n') + 2)}\n`;
}

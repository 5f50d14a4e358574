// The part of an undo that concerns git: the branch, the index and the stash.

import { inferMove } from '../workspace/authorship/git.js';
import type { GitAuthorship, HeadMove } from '../workspace/authorship/record.js';
import { findCommit } from '../workspace/branches.js';
import { type GitOptions, git, gitText } from '../workspace/git.js';
import { refuseIfLocked } from '../workspace/git-locks.js';
import { readPosition } from '../workspace/git-state.js';
import { readStashes } from '../workspace/stashes.js';
import type { StoredChange } from '../workspace/store/stored-change.js';
import type { EndedRun } from './ended-run.js';
import {
  canMove,
  describeMove,
  describeStayed,
  dropsPushed,
  moveHead,
  refuseOtherBranch,
  reverseMove,
} from './undo-head.js';
import { changeIndex, leaveOutAgain, planIndex } from './undo-index.js';
import type { GitSteps, Receipt } from './undo-receipt.js';

export interface GitUndo {
  run: EndedRun;
  repository: GitOptions;
  /** The files that are put back, from their old versions to the run's. */
  change: StoredChange;
  authorship: GitAuthorship | undefined;
  receipt: Receipt | undefined;
  redo: boolean;
  force: boolean;
}

/** It changes nothing, and throws if git would stop the undo halfway or the checkout is on another branch. */
export async function planGit(undo: GitUndo): Promise<GitSteps> {
  const { run, repository, change, authorship, receipt, redo, force } = undo;
  const now = await readPosition(repository);
  if (authorship) refuseOtherBranch(run, authorship, now, receipt?.head);
  const made = authorship ? authorship.head : await inferMove(repository, run.result.changes.commits, now);
  const branches = [now.branch, made?.tip?.branch].flatMap((branch) => (branch ? `refs/heads/${branch}` : []));
  await refuseIfLocked(repository, ['index', 'HEAD', ...new Set(branches)]);

  const wanted = chooseMove(made, undo);
  const isPossible =
    wanted && (await canMove(repository, wanted, now)) && (redo || !(await dropsPushed(repository, wanted)));
  const head = isPossible ? wanted : undefined;
  const commits = { from: now.commit, to: head?.after.commit ?? now.commit };
  // Whoever staged a file in doubt, it leaves the index together with the change.
  const atEnd = force ? [] : (authorship?.state.staged ?? []);
  const index = await planIndex(
    repository,
    redo
      ? { ...commits, entries: receipt?.index ?? [] }
      : { ...commits, entries: authorship?.index ?? [], unstage: { change, atEnd } },
  );
  const candidates = (redo ? receipt?.stashes : authorship?.droppedStashes) ?? [];
  const present = candidates.length === 0 ? [] : (await readStashes(repository)).map(({ id }) => id);
  return { head, index, stashes: candidates.filter((id) => present.includes(id) === redo) };
}

function chooseMove(made: HeadMove | undefined, { redo, receipt }: GitUndo): HeadMove | undefined {
  if (!redo) return made && reverseMove(made);
  return receipt ? receipt.head && reverseMove(receipt.head) : made;
}

/** Call it once the files are in place. The branch moves last. Gives what a person should know. */
export async function changeGit({ run, repository, change, redo }: GitUndo, steps: GitSteps): Promise<string[]> {
  const { head, index, stashes } = steps;
  const notes: string[] = [];
  for (const id of stashes) notes.push(await (redo ? dropStash : storeStash)(repository, id));
  await changeIndex(repository, change.store, index);
  if (head) await moveHead(repository, head);
  if (head) notes.push(...describeMove(head, redo, change.store.record.repository?.head));
  if (redo) return notes;
  await leaveOutAgain(repository, change);
  return [...notes, ...(await describeStayed(repository, run))];
}

async function storeStash(repository: GitOptions, id: string): Promise<string> {
  const entry = `stash entry ${id.slice(0, 12)}`;
  if (!(await findCommit(repository, id))) return `The ${entry} was not put back: git has pruned it.`;
  const subject = await gitText(['log', '-1', '--no-show-signature', '--format=%s', id, '--'], repository);
  await git(['stash', 'store', '--quiet', `--message=${subject}`, id], repository);
  return `Put your ${entry} back.`;
}

async function dropStash(repository: GitOptions, id: string): Promise<string> {
  const at = (await readStashes(repository)).findIndex((stash) => stash.id === id);
  await git(['stash', 'drop', '--quiet', `stash@{${at}}`], repository);
  return `Dropped the stash entry ${id.slice(0, 12)} again.`;
}

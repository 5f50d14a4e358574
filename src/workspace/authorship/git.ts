// Enters changes of the branch, the index and the stash in the record.

import { isDeepStrictEqual } from 'node:util';
import { findCommit } from '../branches.js';
import type { GitOptions } from '../git.js';
import { type GitState, isSamePosition, type Position } from '../git-state.js';
import { readIndex, versionsOf } from '../index-entries.js';
import { commitsSince } from '../repository.js';
import { keepObjects } from '../store/objects.js';
import { userOf } from '../store/shadow.js';
import { type Store, writeRecord } from '../store/store.js';
import type { Author, Authorship, GitAuthorship, HeadMove, StagedByRun } from './record.js';

export function repositoryOf(store: Store): GitOptions {
  return { ...userOf(store), cwd: store.cwd };
}

export function hasGitChanged({ git }: Authorship, now: GitState): boolean {
  if (!git) return false;
  const { state } = git;
  return !isSamePosition(state, now) || !isDeepStrictEqual([state.staged, state.stashes], [now.staged, now.stashes]);
}

/** For a run that kept no record of it: its commits are taken to be on the present branch. */
export async function inferMove(
  repository: GitOptions,
  commits: { id: string }[],
  { branch }: Position,
): Promise<HeadMove | undefined> {
  const [first, last] = [commits[0]?.id, commits.at(-1)?.id];
  const base = first && (await findCommit(repository, `${first}^`));
  if (!base || !last || branch === undefined) return undefined;
  return {
    before: { branch, commit: base },
    after: { branch, commit: last },
    tip: { branch, before: base, after: last },
  };
}

export function newGitAuthorship(state: GitState): GitAuthorship {
  return {
    state,
    branch: state.branch,
    index: [],
    runsTips: [],
    usersCommits: [],
    runsStashes: [],
    droppedStashes: [],
  };
}

export async function noteGitState(store: Store, record: Authorship, now: GitState, author: Author): Promise<void> {
  const { git } = record;
  const known = new Map(git?.state.staged);
  // No commit holds what is merely staged, so `git gc` removes it once the run has staged something else.
  const newlyStaged = author === 'run' ? [] : now.staged.filter(([path, entry]) => known.get(path) !== entry);
  await keepObjects(
    store,
    newlyStaged.flatMap(([, entry]) => versionsOf(entry)),
  );
  if (!git) {
    record.git = newGitAuthorship(now);
  } else if (hasGitChanged(record, now)) {
    const changes =
      author === 'run' ? await describeRuns(store, git, now) : await describeOthers(store, git, now, author);
    record.git = { ...git, ...changes, state: now };
  }
}

async function describeRuns(store: Store, git: GitAuthorship, now: GitState): Promise<Partial<GitAuthorship>> {
  const { state, runsStashes } = git;
  const dropped = state.stashes.filter((id) => !now.stashes.includes(id) && !runsStashes.includes(id));
  const repository = repositoryOf(store);
  return {
    index: await describeStaging(repository, git, now),
    runsStashes: [...runsStashes, ...now.stashes.filter((id) => !state.stashes.includes(id))],
    droppedStashes: [...git.droppedStashes, ...dropped],
    ...(!isSamePosition(state, now) && {
      branch: git.branch === state.branch ? now.branch : git.branch,
      head: await describeMove(repository, git, now),
      runsTips: [...git.runsTips, ...(now.commit ? [now.commit] : [])],
    }),
  };
}

/** Undefined where there is no way back: before the first commit, and once the first branch is deleted. */
async function describeMove(
  repository: GitOptions,
  { head, state }: GitAuthorship,
  now: Position,
): Promise<HeadMove | undefined> {
  const { branch, commit } = head && isSamePosition(head.after, state) ? head.before : state;
  const move = { before: { branch, commit }, after: { branch: now.branch, commit: now.commit } };
  if (commit === undefined || now.commit === undefined) return undefined;
  if (branch === undefined) return move;
  const tip = branch === now.branch ? now.commit : await findCommit(repository, `refs/heads/${branch}`);
  return tip === undefined ? undefined : { ...move, tip: { branch, before: commit, after: tip } };
}

async function describeStaging(repository: GitOptions, git: GitAuthorship, now: GitState): Promise<StagedByRun[]> {
  const [was, is] = [new Map(git.state.staged), new Map(now.staged)];
  const first = new Map(git.index.map(({ path, before }) => [path, before]));
  for (const path of [...was.keys(), ...is.keys()]) {
    if (was.get(path) !== is.get(path) && !first.has(path)) first.set(path, was.get(path) ?? null);
  }
  // Where nothing was staged and nothing is, the index follows HEAD.
  const changed = [...first].filter(([path, before]) => before !== null || is.has(path));
  const index = changed.every(([path]) => is.has(path)) ? is : await readIndex(repository);
  return changed.map(([path, before]) => ({ path, before, after: index.get(path) ?? '' }));
}

async function describeOthers(
  store: Store,
  git: GitAuthorship,
  now: GitState,
  author: Author,
): Promise<Partial<GitAuthorship>> {
  const repository = repositoryOf(store);
  const entries = git.index.length > 0 ? await readIndex(repository) : undefined;
  const index = git.index.filter(({ path, after }) => (entries?.get(path) ?? '') === after);
  if (author !== 'user') return { index };
  noteUsersStashes(store, git.state.stashes, now.stashes);
  const older = [...store.record.tips, ...git.runsTips, ...(git.state.commit ? [git.state.commit] : [])];
  const commits = now.commit && now.commit !== git.state.commit ? await commitsSince(repository, older) : [];
  return { index, usersCommits: [...git.usersCommits, ...commits.map(({ id }) => id)] };
}

/** The policy guards the entries that the store lists, and the run's last look warns of those that are gone. */
function noteUsersStashes({ folder, record }: Store, before: string[], after: string[]): void {
  if (!record.repository || isDeepStrictEqual(before, after)) return;
  const kept = record.repository.stashes.filter((id) => after.includes(id) || !before.includes(id));
  record.repository.stashes = [...kept, ...after.filter((id) => !before.includes(id))];
  writeRecord(folder, record);
}

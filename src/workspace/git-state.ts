// What a checkout holds besides its files: its branch, its commit, what is staged, and the stash.

import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { currentBranch, findCommit } from './branches.js';
import { type GitOptions, gitText } from './git.js';
import { type IndexEntry, readStaged } from './index-entries.js';
import type { GitPath } from './paths.js';
import { readStashes } from './stashes.js';

export interface Position {
  /** Undefined where HEAD is detached. */
  branch: string | undefined;
  /** Undefined before the first commit. */
  commit: string | undefined;
}

export interface GitState extends Position {
  staged: [GitPath, IndexEntry][];
  stashes: string[];
}

export async function readPosition(repository: GitOptions): Promise<Position> {
  const [branch, commit] = await Promise.all([currentBranch(repository), findCommit(repository, 'HEAD')]);
  return { branch, commit };
}

export function isSamePosition(one: Position, other: Position): boolean {
  return one.branch === other.branch && one.commit === other.commit;
}

export async function readGitState(repository: GitOptions): Promise<GitState> {
  const [position, stashes] = await Promise.all([readPosition(repository), readStashes(repository)]);
  const staged = [...(await readStaged(repository, position.commit))];
  return { ...position, staged, stashes: stashes.map(({ id }) => id) };
}

/** Returns a reader that starts git only if one of the files that hold the state has changed. Else it gives undefined. */
export async function watchGitState(repository: GitOptions): Promise<() => Promise<GitState | undefined>> {
  const question = ['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir'];
  const [own = '', common = ''] = (await gitText(question, repository)).split('\n');
  const files = [
    ...['HEAD', 'index', 'reftable/tables.list'].map((name) => join(own, name)),
    ...['packed-refs', 'logs/refs/stash', 'reftable/tables.list'].map((name) => join(common, name)),
  ];
  const stampsOf = (paths: string[]): string => paths.map(stampOf).join();
  const branchFile = (branch: string | undefined): string[] => (branch ? [join(common, 'refs/heads', branch)] : []);
  let last: { stamps: string; branch: string | undefined } | undefined;
  return async () => {
    const stamps = stampsOf([...files, ...branchFile(last?.branch)]);
    if (stamps === last?.stamps) return undefined;
    const state = await readGitState(repository);
    const isSameBranch = state.branch === last?.branch;
    last = { stamps: isSameBranch ? stamps : stampsOf([...files, ...branchFile(state.branch)]), branch: state.branch };
    return state;
  };
}

function stampOf(path: string): string {
  const stats = tolerate(OUT_OF_REACH, () => lstatSync(path));
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : 'absent';
}

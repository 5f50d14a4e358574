// Reads and writes single entries of the user's index, conflicts included.

import { type GitOptions, git } from './git.js';
import type { GitPath } from './paths.js';
import { pathOfListed, pathsIn } from './paths.js';
import { changeIndexSparsely, findLeftOut } from './sparse.js';
import type { Entry, TreeChange } from './trees.js';

/** As an `Entry`, but empty where there is no such path. A conflict is `MODE ID STAGE` for each side, with commas between. */
export type IndexEntry = string;

export interface IndexChange {
  path: GitPath;
  before: IndexEntry;
  after: IndexEntry;
}

export async function readIndex(repository: GitOptions): Promise<Map<GitPath, IndexEntry>> {
  const entries = new Map<GitPath, IndexEntry>();
  for (const line of pathsIn(await git(['ls-files', '-z', '--stage'], repository))) {
    const path = pathOfListed(line);
    const side = line.slice(0, line.indexOf('\t')).replace(/ 0$/, '');
    entries.set(path, entries.has(path) ? `${entries.get(path)},${side}` : side);
  }
  return entries;
}

/** The entries in which the index differs from a commit. */
export async function readStaged(
  repository: GitOptions,
  commit: string | undefined,
): Promise<Map<GitPath, IndexEntry>> {
  if (commit === undefined) return readIndex(repository);
  const args = ['diff-index', '--cached', '-z', '--raw', '--no-renames', '--ignore-submodules=none', commit, '--'];
  const fields = pathsIn(await git(args, repository));
  const lines = fields.flatMap((path, at) =>
    at % 2 === 1 ? [{ path, words: String(fields[at - 1]).split(' ') }] : [],
  );
  const index = lines.some(({ words }) => words[4] === 'U') ? await readIndex(repository) : undefined;
  return new Map(
    lines.map(({ path, words: [, mode, , id, status] }) => [
      path,
      index?.get(path) ?? (status === 'D' ? '' : `${mode} ${id}`),
    ]),
  );
}

export async function readTree(repository: GitOptions, tree: string): Promise<Map<GitPath, IndexEntry>> {
  const lines = pathsIn(await git(['ls-tree', '-r', '-z', tree], repository));
  return new Map(lines.map((line) => [pathOfListed(line), line.slice(0, line.indexOf('\t')).replace(/ \w+ /, ' ')]));
}

/** Git takes all of them or none. */
export async function writeIndex(repository: GitOptions, changes: IndexChange[]): Promise<void> {
  const removals = changes.flatMap(({ path, before, after }): TreeChange[] =>
    before && versionsOf(after)[0] !== after ? [{ path, before: versionsOf(before)[0], after: undefined }] : [],
  );
  const additions = changes.flatMap(({ path, before, after }): TreeChange[] =>
    after ? after.split(',').map((side) => ({ path, before: versionsOf(before)[0], after: side })) : [],
  );
  await changeIndexSparsely(repository, [...removals, ...additions], await findLeftOut(repository, additions));
}

/** The one version of an entry, or each side of a conflict. */
export function versionsOf(entry: IndexEntry): Entry[] {
  return entry === '' ? [] : entry.split(',').map((side) => side.split(' ', 2).join(' '));
}

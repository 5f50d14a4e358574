import type { FileChange } from '../core/result.js';
import { pathspecOf, shadowGit, type View } from './snapshot.js';

interface Difference {
  change: FileChange;
  beforeId: string;
  afterId: string;
}

/** A changed file's text at the start and now; undefined where the file is not there. */
export interface Versions {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted' };

/** How the view's index differs from a tree. A rename is a deletion and an addition. */
export async function listDifferences(view: View, tree: string): Promise<Difference[]> {
  const args = ['diff-index', '--cached', '-z', '--raw', '--numstat', '--no-renames', tree, ...pathspecOf(view)];
  const fields = (await shadowGit(view, args)).toString().split('\0').slice(0, -1);
  // Two fields of --raw for each file, and then one of --numstat for each.
  const count = fields.length / 3;
  return fields.slice(2 * count).map((numbers, position) => {
    const [, , beforeId = '', afterId = '', letter = ''] = (fields[2 * position] ?? '').split(' ');
    const [insertions = 0, deletions = 0] = numbers.split('\t', 2).map((lines) => Number(lines) || 0);
    const path = (fields[2 * position + 1] ?? '').slice(view.prefix.length);
    return { change: { path, status: STATUSES[letter] ?? 'modified', insertions, deletions }, beforeId, afterId };
  });
}

export async function readVersions(view: View, differences: Difference[]): Promise<Versions[]> {
  if (differences.every(({ change }) => change.status === 'added')) return [];
  const ids = differences.map(({ beforeId, afterId }) => `${beforeId}\n${afterId}\n`).join('');
  const batch = await shadowGit(view, ['cat-file', '--batch'], ids);
  let offset = 0;
  const readNext = (): string | undefined => {
    const start = batch.indexOf('\n', offset) + 1;
    const size = Number(batch.toString('latin1', offset, start).split(' ')[2]);
    offset = Number.isNaN(size) ? start : start + size + 1;
    return Number.isNaN(size) ? undefined : batch.toString('utf8', start, start + size);
  };
  return differences.map(({ change }) => ({ path: change.path, before: readNext(), after: readNext() }));
}

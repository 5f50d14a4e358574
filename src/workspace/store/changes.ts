import type { Changes, FileChange } from '../../core/result.js';
import { replaceWhenWritten } from '../../system/atomic.js';
import { commitsSince } from '../repository.js';
import type { Difference } from './diff.js';
import { listDifferences } from './diff.js';
import { warnOfSubmodules, writePatch } from './patch.js';
import { userOf } from './shadow.js';
import type { Store } from './store.js';

interface Comparison {
  changes: Changes;
  differences: Difference[];
  warnings: string[];
}

export const NO_CHANGES: Changes = sumUp([], []);

/** Compares a snapshot's tree with the baseline, and writes the patch from one to the other. */
export async function compare(store: Store, tree: string, patch: string): Promise<Comparison> {
  const [commits, differences, warnings] = await Promise.all([
    commitsSince(userOf(store), store.record.tips),
    listDifferences(store, store.baseline.tree, tree),
    replaceWhenWritten(patch, (draft) => writePatch(store, tree, draft)),
  ]);
  const files = differences.map(({ change }) => change);
  const paths = files.map(({ path }) => path);
  return {
    changes: sumUp(files, commits),
    differences,
    warnings: [...warnings, ...(await warnOfSubmodules(store, paths))],
  };
}

function sumUp(files: FileChange[], commits: Changes['commits']): Changes {
  const sum = (key: 'insertions' | 'deletions'): number => files.reduce((count, file) => count + file[key], 0);
  return { files, insertions: sum('insertions'), deletions: sum('deletions'), commits };
}

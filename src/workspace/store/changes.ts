import type { Changes, FileChange } from '../../core/result.js';
import type { Snapshot } from '../../core/snapshots.js';
import { replaceWhenWritten } from '../../system/atomic.js';
import { readAuthorship } from '../authorship/record.js';
import { commitsSince } from '../repository.js';
import { listTreeChanges } from '../trees.js';
import type { Difference } from './diff.js';
import { listDifferences } from './diff.js';
import { nameSome, warnOfSubmodules, writePatch } from './patch.js';
import { toProjectPath, userOf } from './shadow.js';
import type { Store } from './store.js';

interface Comparison {
  changes: Changes;
  /** From the baseline, and so with the user's changes too. No change of a test is taken on trust. */
  differences: Difference[];
  warnings: string[];
}

export const NO_CHANGES: Changes = sumUp([], []);

/** Compares a snapshot with the baseline, and writes the patch of what the run has changed. */
export async function compare(store: Store, { tree, from }: Snapshot, patch: string): Promise<Comparison> {
  const start = { ...store, baseline: { ...store.baseline, tree: from ?? store.baseline.tree } };
  const [commits, differences, ofRun, ofUser, warnings] = await Promise.all([
    commitsSince(userOf(store), store.record.tips),
    listDifferences(store, store.baseline.tree, tree),
    from === undefined ? undefined : listDifferences(store, from, tree),
    from === undefined ? [] : warnOfUsersChanges(store, from),
    replaceWhenWritten(patch, (draft) => writePatch(start, tree, draft)),
  ]);
  const files = (ofRun ?? differences).map(({ change }) => change);
  const paths = files.map(({ path }) => path);
  const usersCommits = new Set(readAuthorship(store)?.git?.usersCommits);
  const runsCommits = commits.filter(({ id }) => !usersCommits.has(id));
  return {
    changes: sumUp(files, runsCommits),
    differences,
    warnings: [...warnings, ...ofUser, ...(await warnOfSubmodules(store, paths))],
  };
}

async function warnOfUsersChanges(store: Store, from: string): Promise<string[]> {
  const paths = (await listTreeChanges(store, store.baseline.tree, from)).map(({ path }) => toProjectPath(store, path));
  return [
    `These changed while nothing of the run was at work, so those changes are yours, and not in the patch: ${nameSome(paths)}.`,
  ];
}

function sumUp(files: FileChange[], commits: Changes['commits']): Changes {
  const sum = (key: 'insertions' | 'deletions'): number => files.reduce((count, file) => count + file[key], 0);
  return { files, insertions: sum('insertions'), deletions: sum('deletions'), commits };
}

// How a person's merge commit is made anew on another parent.
import { forkOf, isAncestor } from '../workspace/commits.js';
import type { GitOptions } from '../workspace/git.js';
import { type MergedTree, mergeTrees } from '../workspace/merge-trees.js';
import { readablePath } from '../workspace/paths.js';
import { listTreeChanges, treeOf } from '../workspace/trees.js';

/**
 * For a merge of something that `head` has by now, such as an older main. Replayed whole, it would bring back what was
 * changed there since. So only what the person added to it counts. Undefined for any other commit.
 */
export async function replayOldMerge(
  repository: GitOptions,
  head: string,
  merge: string,
  parents: string[],
): Promise<MergedTree | undefined> {
  const [ours = '', theirs, ...more] = parents;
  if (theirs === undefined || more.length > 0 || !(await isAncestor(repository, theirs, head))) return undefined;
  const base = await forkOf(repository, ours, theirs);
  if (base === undefined) return undefined;
  const automatic = await mergeTrees(repository, { base, ours, theirs });
  const edits = await listTreeChanges(repository, automatic.tree, merge);
  // The commits before it met the same conflicts on `head`, and have resolved them anew.
  const hasOnlyResolved = edits.every(({ path }) => automatic.conflicts.includes(readablePath(path)));
  if (hasOnlyResolved) return { tree: await treeOf(repository, head), conflicts: [] };
  return mergeTrees(repository, { base: automatic.tree, ours: head, theirs: merge });
}

/** A merge keeps a side that forked from what `head` still has. Any other side would bring back commits that were taken off. */
export async function keptParents(
  repository: GitOptions,
  [first = '', ...others]: string[],
  head: string,
): Promise<string[]> {
  const kept: string[] = [];
  for (const other of others) {
    const fork = await forkOf(repository, first, other);
    if (fork === undefined || (await isAncestor(repository, fork, head))) kept.push(other);
  }
  return kept;
}

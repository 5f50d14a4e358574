// Finds which of a backlog's tasks another branch holds already, however they were merged into it.
import { findMerged } from '../landing/message.js';
import { isAncestor, listCommits, patchIds } from '../workspace/commits.js';
import type { GitOptions } from '../workspace/git.js';
import { mergeTrees } from '../workspace/merge-trees.js';
import { treeOf } from '../workspace/trees.js';
import type { BacklogState } from './schedule/state.js';
import { itemAt } from './schedule/table.js';

/** How many of the other branch's newest commits are compared by their content. */
const MOST_COMPARED = 500;

/** The ids of the tasks on the backlog's branch whose work is in `commit`. */
export async function findLanded(repository: GitOptions, state: BacklogState, commit: string): Promise<string[]> {
  const { base, line, tasks } = state;
  const entries = line.map((place) => itemAt(tasks, place)).filter(({ merged }) => merged?.commit);
  const commits = entries.map(({ merged }) => merged?.commit ?? '');
  if (entries.length === 0 || (await isAncestor(repository, commit, base))) return [];
  const runs = await findMerged(repository, `${base}..${commit}`);
  const isNamed = entries.map(({ merged }) => runs.has(merged?.runId ?? ''));
  const held = isNamed.every(Boolean) ? undefined : await locateByContent(repository, base, commits, commit);
  return entries.filter((_, at) => isNamed[at] || held?.has(commits[at] ?? '')).map(({ task }) => task.id);
}

/**
 * For those of `commits` that are in `other`, the commit there that has them: the one that brought them where that can be
 * told, or else `other`. A squash merge may have kept nothing of them but their change.
 */
export async function locateByContent(
  repository: GitOptions,
  base: string,
  commits: string[],
  other: string,
): Promise<Map<string, string>> {
  const last = commits.at(-1);
  if (last === undefined || (await isAncestor(repository, other, base))) return new Map();
  if (await isAncestor(repository, last, other)) return new Map(commits.map((commit) => [commit, commit]));
  const theirs = (await listCommits(repository, base, other)).slice(-MOST_COMPARED).map(({ commit }) => commit);
  const known = new Map([...(await patchIds(repository, theirs))].map(([commit, id]) => [id, commit]));
  const sums = await patchIds(
    repository,
    commits.map((commit) => `${commit} ${base}`),
  );
  const holders = new Map<string, string>();
  let holder =
    known.has(sums.get(last) ?? '') || !(await addsNothing(repository, base, last, other)) ? undefined : other;
  for (const commit of commits.toReversed()) {
    holder = known.get(sums.get(commit) ?? '') ?? holder;
    if (holder !== undefined) holders.set(commit, holder);
  }
  return holders;
}

/** This also finds a squash to which a reviewer has added something. */
export async function addsNothing(
  repository: GitOptions,
  base: string,
  theirs: string,
  ours: string,
): Promise<boolean> {
  const { tree, conflicts } = await mergeTrees(repository, { base, ours, theirs });
  return conflicts.length === 0 && tree === (await treeOf(repository, ours));
}

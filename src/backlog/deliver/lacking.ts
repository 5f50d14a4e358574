// Which commits of a backlog's branch the current branch still lacks.
import { findMerged } from '../../landing/message.js';
import { listCommits } from '../../workspace/commits.js';
import { type GitOptions, gitText } from '../../workspace/git.js';
import { addsNothing, findLanded } from '../landed.js';
import type { SettledBranch } from './settled.js';

export interface Lacking {
  /** Oldest first. */
  commits: string[];
  /** How many commits below those stay out, because they are no backlog's work. */
  leftOut: number;
}

/** A commit is found again after a rebase or a squash: by its trailer, by its change, or by the change of the whole branch. */
export async function findLacking(
  repository: GitOptions,
  { tip, result, state, commits: all }: SettledBranch,
  head: string,
): Promise<Lacking> {
  const args = ['rev-list', '--cherry-pick', '--right-only', `${head}...${tip}`, '--'];
  const unlike = new Set((await gitText(args, repository)).split('\n'));
  const [landed, ofRuns] = await Promise.all([findMerged(repository, head), findMerged(repository, `${head}..${tip}`)]);
  for (const [runId, commit] of ofRuns) if (landed.has(runId)) unlike.delete(commit);
  const held = new Set(await findLanded(repository, state, head));
  for (const { commit, task } of all) if (task && held.has(task.id)) unlike.delete(commit);
  const lackedBetween = async (from: string, to: string): Promise<string[]> =>
    (await listCommits(repository, from, to)).flatMap(({ commit }) => (unlike.has(commit) ? commit : []));

  // With `--into`, the base may hold an earlier backlog's tasks, on which these build.
  const below = await lackedBetween(head, result.baseCommit);
  const isRuns = new Set(ofRuns.values());
  const first = below.findIndex((commit) => isRuns.has(commit));
  const leftOut = first === -1 ? below.length : first;
  const commits = [...below.slice(leftOut), ...(await lackedBetween(result.baseCommit, tip))];
  const hasAll = commits.length === 0 || (await addsNothing(repository, `${commits[0]}^`, tip, head));
  return { commits: hasAll ? [] : commits, leftOut };
}

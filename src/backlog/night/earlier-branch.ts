// The earlier backlog's branch as git has it now. A person may have added to it, rebased it or deleted it.
import { findCommit } from '../../workspace/branches.js';
import { forkOf, isAncestor, listCommits } from '../../workspace/commits.js';
import type { GitOptions } from '../../workspace/git.js';
import { lookAtBranch } from '../branch.js';
import { compareBranch } from '../schedule/branch.js';
import type { MergedWork } from '../schedule/events.js';
import { foldEvent } from '../schedule/fold.js';
import { worksOnLine } from '../schedule/inherit.js';
import type { BacklogState } from '../schedule/state.js';
import type { History } from './history.js';

export interface EarlierBranch {
  /** With the commits that a person has added. */
  state: BacklogState;
  /** Undefined if the branch is gone. */
  tip?: string;
  isRewritten: boolean;
}

export async function readEarlierBranch(repository: GitOptions, state: BacklogState): Promise<EarlierBranch> {
  const tip = await findCommit(repository, `refs/heads/${state.started.branch}`);
  if (tip === undefined) return { state, isRewritten: false };
  const hasBase = (await findCommit(repository, state.base)) !== undefined;
  const read = hasBase ? compareBranch(state, await lookAtBranch(repository, state)) : undefined;
  return { state: read ? foldEvent(state, { ...read, at: state.lastEventAt }) : state, tip, isRewritten: !read };
}

/**
 * The base and the line of a rewritten branch, which left one of the commits `trunks`. A task is on the line if it still
 * has a commit to itself. Any other commit counts as a person's.
 */
export async function retrace(
  repository: GitOptions,
  state: BacklogState,
  { tip, trunks, history }: { tip: string; trunks: string[]; history: History },
): Promise<{ base: string; line: MergedWork[] }> {
  const isBelow = (await findCommit(repository, state.base)) && (await isAncestor(repository, state.base, tip));
  const fork = await forkOf(repository, tip, ...trunks, ...(isBelow ? [state.base] : []));
  const base = fork ?? tip;
  const works = new Map(worksOnLine(state).map((work) => [work.runId, work]));
  const runsIn = new Map<string, string[]>();
  for (const [runId, { commit }] of history.runs) runsIn.set(commit, [...(runsIn.get(commit) ?? []), runId]);
  const line = (await listCommits(repository, base, tip)).flatMap(({ commit }): MergedWork[] => {
    const [runId, ...others] = runsIn.get(commit) ?? [];
    const work = runId !== undefined && others.length === 0 ? works.get(runId) : undefined;
    return work ? [{ task: work.task, runId: work.runId, commit, isChecked: false }] : [];
  });
  return { base, line };
}

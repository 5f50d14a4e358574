// What a backlog's pages show. Their text comes from the result, and their view of the branch from git.
import type { BacklogResult, BacklogTask } from '../../../core/backlog.js';
import { plural } from '../../../core/text.js';
import { type BranchStanding, isSettled } from '../../deliver/standing.js';
import { describeCounts, groupsOf, isTicked } from '../phrases.js';
import { needsReader } from '../reading-order.js';

export interface Review {
  result: BacklogResult;
  standing: BranchStanding;
}

export interface SortedTasks {
  /** Questions, held calls, failures, and tasks that changed nothing. */
  toDecide: BacklogTask[];
  /** Work that waits on the branch with a doubt, an assumption or untested lines. */
  toRead: BacklogTask[];
  others: BacklogTask[];
}

export function sortTasks(review: Review): SortedTasks {
  const { result } = review;
  const sorted: SortedTasks = { toDecide: [], toRead: [], others: [] };
  for (const task of [...groupsOf(result).flatMap(({ tasks }) => tasks), ...result.tasks.filter(isTicked)]) {
    const { pending, nextStep, notes, deferred, commit } = task;
    const isWorthReading = needsReader(task) || notes.length + deferred.length > 0;
    if (pending.length > 0 || nextStep !== null) sorted.toDecide.push(task);
    else if (isWorthReading && commit !== null && awaitsMerge(review, task)) sorted.toRead.push(task);
    else sorted.others.push(task);
  }
  return sorted;
}

/** The scheduler calls a task merged once it is on the backlog's branch. It has landed once a branch of the user's has it. */
export function hasLanded({ standing }: Review, { commit }: Pick<BacklogTask, 'commit'>): boolean {
  return commit !== null && 'waiting' in standing && !standing.waiting.includes(commit);
}

function awaitsMerge(review: Review, task: BacklogTask): boolean {
  return !['deleted', 'continued'].includes(review.standing.kind) && !hasLanded(review, task);
}

/** False where the branch is gone, is another's, or cannot be read. */
export function holdsItsTasks({ standing }: Review): boolean {
  return isSettled(standing) || standing.kind === 'rebuilding';
}

/** Whether it had work, and a branch of the user's has all of that. */
export function isAllMerged({ result, standing }: Review): boolean {
  if (isSettled(standing)) return standing.kind === 'merged';
  if (!('waiting' in standing) || standing.comparedWith === undefined) return false;
  return standing.waiting.length === 0 && result.tasks.some(({ commit }) => commit !== null);
}

export function describeTasks(review: Review): string {
  return describeCounts(
    review.result,
    isAllMerged(review) ? 'merged' : holdsItsTasks(review) ? 'on the branch' : 'passed',
  );
}

/** As in "3 tasks and 1 other commit". */
export function describeCommits({ tasks }: BacklogResult, commits: string[]): string {
  const ofTasks = tasks.filter(({ commit }) => commit !== null && commits.includes(commit)).length;
  const others = commits.length - ofTasks;
  if (ofTasks === 0) return plural(others, 'commit');
  return `${plural(ofTasks, 'task')}${others > 0 ? ` and ${plural(others, 'other commit')}` : ''}`;
}

/** Where the work is, and whether it waits for the person. */
export function describeStanding(review: Review): string {
  const { result, standing } = review;
  const { branch } = result;
  if (standing.kind === 'continued') return `Backlog ${standing.by} has taken over these tasks, and their work.`;
  if (standing.kind === 'rebuilding') return `A reply, a drop or an update has not reached ${branch} yet.`;
  if (standing.kind === 'unreadable') return `The branch cannot be read: ${standing.why}`;
  const { waiting, comparedWith } = standing;
  const work = describeCommits(result, waiting);
  if (!isSettled(standing)) {
    const { kind, why } = standing;
    // Only a task that is still open needs the branch back.
    const rest = sortTasks(review).toDecide.length > 0 ? `No task can go on, since ${why}` : `${branch} is ${kind}.`;
    if (isAllMerged(review)) return `Merged: ${comparedWith} has all the work of this backlog. ${rest}`;
    if (comparedWith === undefined || waiting.length === 0) return `The branch is ${kind}: ${why}`;
    return `${comparedWith} lacks ${work} of this backlog, and ${why}`;
  }
  const { kind, behind, merge } = standing;
  if (kind === 'empty') return `No work is on ${branch}${result.state === 'finished' ? '' : ' yet'}.`;
  if (kind === 'merged') return `Merged: ${comparedWith} has all the work of ${branch}.`;
  return [
    comparedWith === undefined
      ? `${branch} has ${work}${kind === 'pushed' ? ', and is pushed' : ''}.`
      : `${kind === 'pushed' ? 'Pushed, and not merged yet' : 'Not merged yet'}: ${comparedWith} lacks ${work} of ${branch}.`,
    behind > 0 && `${result.baseBranch} has gained ${plural(behind, 'commit')} since.`,
    merge?.commits.length === 0 && `${merge.into}, which is checked out, has all of it.`,
    !merge && `To merge it, check out ${standing.follows ?? 'the branch that is to take it'}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

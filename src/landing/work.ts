import { UsageError } from '../core/errors.js';
import { PLAN_FILE } from '../core/layout.js';
import { squashMessages } from '../core/own-commits.js';
import type { Worktree } from '../core/result.js';
import { findCommit } from '../workspace/branches.js';
import type { GitOptions } from '../workspace/git.js';
import { scratchCommit } from '../workspace/merge-trees.js';
import { fromProjectPath } from '../workspace/store/shadow.js';
import type { StoredChange } from '../workspace/store/stored-change.js';
import { backwards, importChange } from '../workspace/store/stored-change.js';
import { treeOf } from '../workspace/trees.js';
import { changeOf, type EndedRun, earlierRuns } from './ended-run.js';
import type { WorkCommit } from './land.js';
import { commitMessage, findMerged } from './message.js';

export interface WorkOptions {
  /** The branch or commit that the work is for. What an earlier run of the same worktree has merged there is left out. */
  onto?: string;
  /** The commit's subject where the agent gave no message, in place of the task's first line. */
  title?: string;
  /** These follow the trailer that names the run. Each is cut to one line of 100 characters. */
  trailers?: Record<string, string>;
}

/**
 * A worktree run's checked tree, as one commit in the user's repository. The commit is all that `land` needs, so it can
 * be pushed to another machine: its parent is where the work began, and its message names the run. No ref holds it.
 */
export async function commitOfRun(
  repository: GitOptions,
  run: EndedRun,
  options: WorkOptions = {},
): Promise<WorkCommit> {
  const { baseCommit } = worktreeOf(run);
  const chain = [run, ...earlierRuns(run)];
  const merged = chain.length > 1 && options.onto ? await findMerged(repository, options.onto) : new Map();
  const mergedAt = chain.findIndex(({ folder }, at) => at > 0 && merged.has(folder.id));
  const landed = chain[mergedAt];
  const buildsOn = landed?.result.worktree?.baseCommit === baseCommit ? landed : undefined;

  const hasBase = (await findCommit(repository, baseCommit)) !== undefined;
  const base = hasBase
    ? baseCommit
    : await standInForBase(repository, buildsOn ? [run, buildsOn] : [run], options.onto);
  const treeOfRun = async (each: EndedRun): Promise<string> => importChange(repository, await workOf(each), base);
  const parent = buildsOn ? await scratchCommit(repository, await treeOfRun(buildsOn), base) : base;

  const followUps = (landed ? chain.slice(0, mergedAt) : chain).flatMap(({ view }) => view.started.followUp ?? []);
  const title = options.title ?? (landed && followUps.at(-1));
  const message = commitMessage(run.result, { message: agentsMessage(run, landed), title, trailers: options.trailers });
  const tree = await treeOfRun(run);
  const commit = await scratchCommit(repository, tree, parent, message);
  return { commit, checkedTree: hasBase && !run.view.sawMoreThanSnapshot ? tree : undefined };
}

/** A stated message comes before those of the agent's commits. What has landed already does not describe the rest. */
export function agentsMessage({ view }: EndedRun, landed?: EndedRun): string | undefined {
  const stated = view.said.commitMessage;
  const landedCommits = landed?.view.closed?.ownCommits ?? [];
  if (stated !== undefined && stated !== (landed?.view.said.commitMessage ?? squashMessages(landedCommits)))
    return stated;
  const commits = view.closed?.ownCommits ?? [];
  return squashMessages(commits.filter(({ id }) => !landedCommits.some((earlier) => earlier.id === id)));
}

/**
 * The history was rewritten, and the commit at which the runs began is gone. Their stores still have each file that they
 * changed as it was then. With those put into `onto`, a three-way merge has all that it needs.
 */
async function standInForBase(repository: GitOptions, runs: EndedRun[], onto: string | undefined): Promise<string> {
  if (onto === undefined) throw new UsageError(`${repository.cwd} no longer has the commit at which the run began`);
  let tree = await treeOf(repository, onto);
  for (const run of runs) tree = await importChange(repository, backwards(await workOf(run)), tree);
  return scratchCommit(repository, tree);
}

export function worktreeOf({ folder, result }: EndedRun): Worktree {
  if (result.worktree) return result.worktree;
  throw new UsageError(
    `run ${folder.id} had no worktree, so its changes are in ${result.project} already. Commit them with git.`,
  );
}

/** The agent's plan is no part of the work. Merged, it would conflict with that of every other run. */
async function workOf(run: EndedRun): Promise<StoredChange> {
  const change = await changeOf(run);
  const plan = fromProjectPath(change.store, PLAN_FILE);
  return { ...change, changes: change.changes.filter(({ path }) => path !== plan) };
}

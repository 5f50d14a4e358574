// The commit onto which `backlog update` moves a branch.
import { MINUTE } from '../core/duration.js';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { createMask } from '../core/mask.js';
import { oneLine } from '../core/text.js';
import { currentBranch, findCommit } from '../workspace/branches.js';
import { isAncestor } from '../workspace/commits.js';
import { FETCH } from '../workspace/fetch.js';
import { GitError, type GitOptions, git, gitText } from '../workspace/git.js';
import type { BacklogState } from './schedule/state.js';

export interface NewBase {
  base: string;
  baseBranch: string;
  warnings: string[];
}

export async function findNewBase(
  repository: GitOptions,
  state: BacklogState,
  onto: string | undefined,
  env: Environment,
): Promise<NewBase> {
  const { branch, isBorrowed } = state.started;
  const baseBranch = onto ?? state.baseBranch ?? (await currentBranch(repository));
  if (baseBranch === undefined || baseBranch === branch) {
    throw new UsageError(`it is not known which branch ${branch} is to follow. Name another one with --onto BRANCH.`);
  }
  const local = await findCommit(repository, `refs/heads/${baseBranch}`);
  if (local === undefined)
    throw new UsageError(`there is no branch "${oneLine(baseBranch)}". Name one with --onto BRANCH.`);
  const { base, warnings } = await newestOf(repository, baseBranch, local, env);
  // A branch that the backlog started from may be rewritten. Any other base may hold commits that only this branch has.
  const mayLeaveBase = !isBorrowed && (onto ?? state.baseBranch) !== undefined;
  if (!mayLeaveBase && !(await isAncestor(repository, state.base, base))) {
    throw new UsageError(
      `${branch} began with commits that ${baseBranch} lacks, and an update would lose them. Merge ${baseBranch} into it with git.`,
    );
  }
  return { base, baseBranch, warnings };
}

/** The team's branch moves on the remote, and the person need not have pulled it. */
async function newestOf(
  repository: GitOptions,
  branch: string,
  local: string,
  env: Environment,
): Promise<Omit<NewBase, 'baseBranch'>> {
  const upstream = await findUpstream(repository, branch);
  if (!upstream) return { base: local, warnings: [] };
  const { remote, source, tracking } = upstream;
  const warnings: string[] = [];
  try {
    await git([...FETCH, '--', remote, `+${source}:${tracking}`], { ...repository, timeout: MINUTE });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    warnings.push(
      `${branch} could not be fetched from ${remote}, so its newest commit here counts: ${createMask(env)(error.message)}`,
    );
  }
  const theirs = await findCommit(repository, tracking);
  if (theirs === undefined || (await isAncestor(repository, theirs, local))) return { base: local, warnings };
  if (await isAncestor(repository, local, theirs)) return { base: theirs, warnings };
  return { base: local, warnings: [...warnings, `${branch} has diverged from that of ${remote}. Your own counts.`] };
}

/** `source` is the ref on the remote, and `tracking` its copy here. */
export async function findUpstream(
  repository: GitOptions,
  branch: string,
): Promise<{ remote: string; source: string; tracking: string } | undefined> {
  const format = '--format=%(upstream:remotename)%00%(upstream:remoteref)%00%(upstream)';
  const [remote, source, tracking] = (
    await gitText(['for-each-ref', format, `refs/heads/${branch}`], repository)
  ).split('\0');
  return remote && source && tracking?.startsWith('refs/remotes/') ? { remote, source, tracking } : undefined;
}

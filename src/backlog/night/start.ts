// The commit and the branch that a person has chosen for a backlog.
import { UsageError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { currentBranch, findCommit } from '../../workspace/branches.js';
import { type GitOptions, git, rethrowUnlessNo } from '../../workspace/git.js';
import { findUpstream } from '../new-base.js';

export interface Tip {
  /** What a person calls it. */
  name: string;
  commit: string;
  /** Given if the name is that of a local branch. */
  branch?: string;
}

export async function findStart(repository: GitOptions, base = 'HEAD'): Promise<Tip> {
  const branch = base === 'HEAD' ? await currentBranch(repository) : undefined;
  const start = await findTip(repository, branch ?? base);
  if (start) return start;
  throw new UsageError(
    base === 'HEAD' ? 'a backlog needs a first commit' : `--base: "${oneLine(base)}" names no commit`,
  );
}

export async function findTip(repository: GitOptions, name: string | undefined): Promise<Tip | undefined> {
  if (name === undefined) return undefined;
  const ofBranch = (await isBranchName(repository, name)) && (await findCommit(repository, `refs/heads/${name}`));
  if (ofBranch) return { name, commit: ofBranch, branch: name };
  const commit = await findCommit(repository, name);
  return commit === undefined ? undefined : { name, commit };
}

/** As it was last fetched. */
export async function findUpstreamTip(repository: GitOptions, local: Tip | undefined): Promise<Tip | undefined> {
  const tracking = local?.branch && (await findUpstream(repository, local.branch))?.tracking;
  const commit = tracking && (await findCommit(repository, tracking));
  return tracking && commit ? { name: tracking.slice('refs/remotes/'.length), commit } : undefined;
}

/** Undefined if the branch is yet to be made. */
export async function findInto(repository: GitOptions, into: string | undefined): Promise<Tip | undefined> {
  if (into === undefined) return undefined;
  if (!(await isBranchName(repository, into)))
    throw new UsageError(`--into: "${oneLine(into)}" cannot be the name of a branch`);
  const commit = await findCommit(repository, `refs/heads/${into}`);
  return commit === undefined ? undefined : { name: into, commit, branch: into };
}

async function isBranchName(repository: GitOptions, name: string): Promise<boolean> {
  // `check-ref-format --branch` knows these two as well, but its refusal has the exit code of any other failure.
  if (name.startsWith('-') || name === 'HEAD') return false;
  return (await git(['check-ref-format', `refs/heads/${name}`], repository).catch(rethrowUnlessNo)) !== undefined;
}

import { existsSync } from 'node:fs';
import { MINUTE } from '../core/duration.js';
import { messageOf, UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { type GitOptions, git, gitText, isOutsideRepository, rethrowUnlessNo } from './git.js';

/** What git needs to know who the user is, and to reach a remote, if only for what a partial clone or LFS lacks. */
const USER_VARIABLES = [
  'HOME',
  'XDG_CONFIG_HOME',
  'EMAIL',
  'GIT_ALLOW_PROTOCOL',
  'GIT_SSH',
  'GIT_SSH_COMMAND',
  'GIT_AUTHOR_NAME',
  'GIT_AUTHOR_EMAIL',
  'GIT_COMMITTER_NAME',
  'GIT_COMMITTER_EMAIL',
];
const CREDENTIALS = /^GIT_(?:ASKPASS|SSL_\w+|SSH_VARIANT|PROXY_\w+)$/;

/** The user's repository around `folder`. Git runs at the root of that checkout, as the user of `env`. */
export async function openRepository(folder: string, env: Environment): Promise<GitOptions> {
  const names = [...USER_VARIABLES, ...Object.keys(env).filter((name) => CREDENTIALS.test(name))];
  const user = { env: Object.fromEntries(names.map((name) => [name, env[name]])), timeout: 10 * MINUTE };
  try {
    return { ...user, cwd: await gitText(['rev-parse', '--show-toplevel'], { ...user, cwd: folder }) };
  } catch (error) {
    throw new UsageError(`cannot open the git repository of ${folder}: ${messageOf(error)}`, { cause: error });
  }
}

/** Undefined where the folder is gone, or is in no repository. */
export async function openRepositoryIfAny(folder: string, env: Environment): Promise<GitOptions | undefined> {
  if (!existsSync(folder)) return undefined;
  return openRepository(folder, env).catch((error: unknown) => {
    if (error instanceof UsageError && isOutsideRepository(error.cause)) return undefined;
    throw error;
  });
}

/** The commit that a name leads to, if any. */
export function findCommit(repository: GitOptions, name: string): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`];
  return gitText(args, repository).catch(rethrowUnlessNo);
}

export async function tipOf(repository: GitOptions, branch: string): Promise<string> {
  const tip = await findCommit(repository, `refs/heads/${branch}`);
  if (tip === undefined) throw new UsageError(`the branch ${branch} does not exist, or has no commit yet`);
  return tip;
}

/** Undefined where HEAD is detached. */
export async function currentBranch(repository: GitOptions): Promise<string | undefined> {
  const ref = await gitText(['symbolic-ref', '--quiet', 'HEAD'], repository).catch(rethrowUnlessNo);
  return ref?.replace(/^refs\/heads\//, '');
}

/** The folder in which the branch is checked out, if any. */
export async function checkoutOf(repository: GitOptions, branch: string): Promise<string | undefined> {
  const args = ['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`];
  return (await gitText(args, repository)) || undefined;
}

export interface Move {
  branch: string;
  from: string;
  to: string;
  /** For the reflog. */
  reason: string;
}

/** Compare and swap: false if the branch is no longer at `from`. No file or index is touched. */
export async function swapBranch(repository: GitOptions, { branch, from, to, reason }: Move): Promise<boolean> {
  try {
    await git(['update-ref', '-m', reason, `refs/heads/${branch}`, to, from], repository);
    return true;
  } catch (error) {
    if ((await tipOf(repository, branch)) !== from) return false;
    throw new UsageError(`cannot move the branch ${branch}: ${messageOf(error)}`, { cause: error });
  }
}

/** As `swapBranch`, for a branch that must not be checked out: moved under a checkout, it would leave the files behind. */
export async function moveIdleBranch(repository: GitOptions, move: Move): Promise<boolean> {
  const checkout = await checkoutOf(repository, move.branch);
  if (checkout !== undefined) {
    throw new UsageError(`the branch ${move.branch} is checked out in ${checkout}. Switch to another branch there.`);
  }
  return swapBranch(repository, move);
}

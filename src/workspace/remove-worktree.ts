import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { messageOf } from '../core/errors.js';
import { isDisposable } from '../core/generated.js';
import { ARTIFACTS_ROOT, isBookkeeping } from '../core/layout.js';
import type { Worktree } from '../core/result.js';
import { oneLine } from '../core/text.js';
import { bestEffortAsync } from '../system/best-effort.js';
import { ifExists, OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { readText } from '../system/read-text.js';
import { fieldsOf, type GitOptions, git, gitText, readConfig } from './git.js';

/** Whether the worktree is gone now. Its branch stays, and so does a worktree that holds the only copy of anything. */
export async function removeWorktree(path: string, signal?: AbortSignal): Promise<boolean> {
  if (!existsSync(path)) return true;
  if ((await findOnlyCopy(path, signal)) !== undefined) return false;
  await git(['worktree', 'remove', '--force', '--', realpathSync(path)], { cwd: path });
  return true;
}

/** Takes back a worktree and its branch that no run has worked in. It never rejects. */
export async function discardNewWorktree(project: string, { path, branch, baseCommit }: Worktree): Promise<void> {
  const run = (...args: string[]): Promise<void> => bestEffortAsync(git(args, { cwd: project }));
  await run('worktree', 'remove', '--force', '--', path);
  await run('update-ref', '-d', `refs/heads/${branch}`, baseCommit);
}

/**
 * A `git worktree add` that is killed can leave a record with an empty `commondir`. Every git command that lists worktrees
 * then fails, and git cannot remove the record. Call this only once the git that was adding `path` has ended.
 */
export async function forgetHalfAdded(project: string, path: string): Promise<void> {
  const common = await gitText(['rev-parse', '--git-common-dir'], { cwd: project });
  const record = resolve(project, common, 'worktrees', basename(path));
  const isOurs = readText(join(record, 'gitdir')).trim() === join(ifExists(() => realpathSync(path)) ?? path, '.git');
  if (!isOurs || readText(join(record, 'commondir')) !== '') return;
  rmSync(record, { recursive: true, force: true });
  rmSync(join(path, '.git'), { force: true });
}

/**
 * What would be lost with the worktree, in words, or undefined if nothing would. It never rejects.
 * `filesAreSaved`: the caller knows that every file which git does not ignore is safe elsewhere.
 */
export async function findOnlyCopy(
  path: string,
  signal?: AbortSignal,
  { filesAreSaved = false } = {},
): Promise<string | undefined> {
  const options = { cwd: path, signal };
  try {
    const branches = await gitText(['for-each-ref', '--count=1', '--contains=HEAD', 'refs/heads'], options);
    if (branches === '') return 'commits that are on no branch';
    if (filesAreSaved) return await findUnsavedFile(options, true);
    if (existsSync(resolve(path, await gitText(['rev-parse', '--git-path', 'modules'], options)))) return 'submodules';
    return (await findUnsavedFile(options)) ?? (await findHiddenFile(options));
  } catch (error) {
    return `files that git cannot look at (${messageOf(error)})`;
  }
}

async function findUnsavedFile(options: GitOptions, onlyIgnored = false): Promise<string | undefined> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching'];
  const entries = fieldsOf(await git([...(await withoutFilters(options)), ...status], options));
  const [, checkout = ''] = /^worktree (.*)/.exec(await gitText(['worktree', 'list', '--porcelain'], options)) ?? [];

  // A file that was copied in from the user's checkout, such as `.env`, is still there.
  function isSafeElsewhere(path: string): boolean {
    if (isOwnOutput(path) || isDisposable(path)) return true;
    const [here, there] = [join(options.cwd, path), join(checkout, path)];
    if (lstatSync(here).isDirectory()) return readdirSync(here).every((name) => isSafeElsewhere(join(path, name)));
    return tolerate([...OUT_OF_REACH, 'EINVAL'], () => areEqual(here, there)) ?? false;
  }

  for (const entry of entries) {
    const [state, path] = [entry.slice(0, 2), entry.slice(3)];
    if (state === '!!' && !isSafeElsewhere(path)) return `ignored files, such as ${oneLine(path)}`;
    if (onlyIgnored) continue;
    if (state !== '!!' && !(state === '??' && isOwnOutput(path))) return `uncommitted work, such as ${oneLine(path)}`;
  }
  return undefined;
}

/** `git status` passes over a file that is marked assume-unchanged or skip-worktree. */
async function findHiddenFile(options: GitOptions): Promise<string | undefined> {
  const marked = fieldsOf(await git(['ls-files', '-z', '-v'], options))
    .filter((entry) => !entry.startsWith('H'))
    .map((entry) => entry.slice(2))
    .find((path) => existsSync(join(options.cwd, path)));
  return marked && `files whose changes git is told to overlook, such as ${oneLine(marked)}`;
}

/** `git status` would run the clean filters that the config names. */
async function withoutFilters(options: GitOptions): Promise<string[]> {
  const keys = (await readConfig(options, '^filter\\.')).map(([key]) => key);
  if (keys.some((key) => key.includes('='))) throw new Error('a filter cannot be switched off');
  return keys.flatMap((key) => ['-c', `${key}=`]);
}

function areEqual(one: string, other: string): boolean {
  const [stats, others] = [lstatSync(one), lstatSync(other)];
  if (stats.isSymbolicLink()) return readlinkSync(one) === readlinkSync(other);
  return (
    stats.isFile() && others.isFile() && stats.size === others.size && readFileSync(one).equals(readFileSync(other))
  );
}

function isOwnOutput(path: string): boolean {
  return `/${path}/`.includes(`/${ARTIFACTS_ROOT}/`) || isBookkeeping(path);
}

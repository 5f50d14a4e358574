// What would be lost with a worktree.

import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf } from '../core/errors.js';
import { isDisposable } from '../core/generated.js';
import { ARTIFACTS_ROOT } from '../core/layout.js';
import { oneLine } from '../core/text.js';
import { isBookkeeping } from '../profiles/profiles.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { fieldsOf, type GitOptions, git, gitText, readConfig } from './git.js';

/** What the runs in a worktree know of who made its files. Paths are from its root. */
export interface Origins {
  /** The files that the agent's own calls wrote. */
  byAgent: string[];
  /** False where no run got as far as its agent. */
  hadAgent: boolean;
  /** Leaves out the files that were copied in, or that an install, the setup or the checks wrote. */
  withoutByproducts(paths: string[]): string[];
}

interface Knowledge {
  signal?: AbortSignal;
  origins?: Origins;
  /** The caller knows that every file which git does not ignore is safe elsewhere. */
  filesAreSaved?: boolean;
}

/** What the worktree holds the only copy of, in words, or undefined if there is nothing. It never rejects. */
export async function findOnlyCopy(path: string, knowledge: Knowledge = {}): Promise<string | undefined> {
  const options = { cwd: path, signal: knowledge.signal };
  try {
    const branches = await gitText(['for-each-ref', '--count=1', '--contains=HEAD', 'refs/heads'], options);
    if (branches === '') return 'commits that are on no branch';
    const unsaved = await findUnsavedFile(options, knowledge);
    if (unsaved || knowledge.filesAreSaved) return unsaved;
    return (await findWorkInSubmodules(options)) ?? (await findHiddenFile(options));
  } catch (error) {
    return `files that git cannot look at (${messageOf(error)})`;
  }
}

/** Gives those of the files and folders that git does not track whose loss would lose something, file by file. */
export async function listIrreplaceable(options: GitOptions, paths: string[], origins?: Origins): Promise<string[]> {
  const root = options.cwd;

  function filesAt(path: string): string[] {
    if (isOwnOutput(path) || isDisposable(path)) return [];
    if (!lstatSync(join(root, path)).isDirectory()) return [path];
    return readdirSync(join(root, path)).flatMap((name) => filesAt(join(path, name)));
  }

  const isListed = (file: string): boolean => paths.some((path) => `${file}/`.startsWith(join(path, '/')));
  const isFile = (file: string): boolean => tolerate(OUT_OF_REACH, () => lstatSync(join(root, file)).isFile()) === true;
  const written = origins?.byAgent.filter((file) => isListed(file) && isFile(file) && !isOwnOutput(file)) ?? [];
  const files = paths.flatMap(filesAt);
  return withoutCopies(options, [...new Set([...written, ...(origins?.withoutByproducts(files) ?? files)])]);
}

/** A file that equals the one in the user's checkout, such as `.env`, is still there. */
async function withoutCopies(options: GitOptions, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const [, checkout = ''] = /^worktree (.*)/.exec(await gitText(['worktree', 'list', '--porcelain'], options)) ?? [];
  return files.filter((file) => !areEqual(join(options.cwd, file), join(checkout, file)));
}

async function findUnsavedFile(options: GitOptions, knowledge: Knowledge): Promise<string | undefined> {
  const { origins, filesAreSaved } = knowledge;
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching'];
  const entries = fieldsOf(await git([...(await withoutFilters(options)), ...status], options));
  const pathsIn = (isWanted: (state: string) => boolean): string[] =>
    entries.filter((entry) => isWanted(entry.slice(0, 2))).map((entry) => entry.slice(3));

  const [ignored] = await listIrreplaceable(
    options,
    pathsIn((state) => state === '!!'),
    origins,
  );
  if (ignored !== undefined) return `ignored files, such as ${oneLine(ignored)}`;
  if (filesAreSaved) return undefined;
  const untracked = pathsIn((state) => state === '??').filter((path) => !isOwnOutput(path));
  const changed = [
    ...pathsIn((state) => state !== '!!' && state !== '??'),
    ...(await withoutCopies(options, untracked)),
  ];
  const [work] = origins?.hadAgent === false ? origins.withoutByproducts(changed) : changed;
  return work && `uncommitted work, such as ${oneLine(work)}`;
}

/** `git status` has shown that each is clean and at its commit. Its other commits would go with the worktree. */
async function findWorkInSubmodules(options: GitOptions): Promise<string | undefined> {
  if (!existsSync(resolve(options.cwd, await gitText(['rev-parse', '--git-path', 'modules'], options))))
    return undefined;
  const unshared = 'git rev-list --max-count=1 --all --reflog --not --remotes --tags';
  const found = await gitText(['submodule', '--quiet', 'foreach', '--recursive', unshared], options);
  return found === '' ? undefined : 'commits in a submodule';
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

/** False where either is missing or cannot be read. */
export function areEqual(one: string, other: string): boolean {
  function compare(): boolean {
    const [stats, others] = [lstatSync(one), lstatSync(other)];
    if (stats.isSymbolicLink()) return readlinkSync(one) === readlinkSync(other);
    return (
      stats.isFile() && others.isFile() && stats.size === others.size && readFileSync(one).equals(readFileSync(other))
    );
  }
  return tolerate([...OUT_OF_REACH, 'EINVAL'], compare) ?? false;
}

export function isOwnOutput(path: string): boolean {
  return `/${path}/`.includes(`/${ARTIFACTS_ROOT}/`) || isBookkeeping(path);
}

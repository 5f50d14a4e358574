// A new worktree holds only what is committed. This adds all else that the checks and the agent have in the checkout.

import { existsSync, mkdirSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { messageOf } from '../core/errors.js';
import { kindOfName } from '../core/generated.js';
import { matchOwnPaths } from '../core/own-paths.js';
import { listSome } from '../report/phrases.js';
import { listOwnPaths } from '../runs/own-paths.js';
import { sha256 } from '../system/hash.js';
import { readBytes } from '../system/read-text.js';
import { isWithin } from '../system/within.js';
import { fieldsOf, GitError, type GitOptions, git } from '../workspace/git.js';
import { statsAt, toGitPath } from '../workspace/paths.js';
import { statsOfFile } from '../workspace/store/from-disk.js';
import type { Usage } from './copy.js';
import { copyFiles, hasRoomFor, hideFromGit } from './copy-files.js';
import { chooseIgnored, DATA_LIMIT_GB, type IgnoredFiles, INCLUDE_FILE } from './ignored.js';
import { findInstalledFrom } from './installed-from.js';
import { readManifests } from './installs.js';
import { adoptOutside } from './outside.js';
import { readRecord, recordFileOf, saveRecord, type WorkingCopy } from './record.js';
import { relocate } from './relocate.js';
import { checkOutSubmodules } from './submodules.js';
import { chooseUntracked, type UntrackedFiles } from './untracked.js';

export interface Furnishing extends Usage {
  /** The user's own checkout. */
  checkout: GitOptions;
  root: string;
  prefix: string;
  /** Chaperone's state folder. */
  state: string;
  setup?: string;
  task?: string;
  /**
   * Set where an agent has worked: what was removed since, to free the disk. Only that and missing dependencies are
   * copied, since the agent may have removed other files itself.
   */
  dropped?: string[];
}

export interface Furnished {
  copy: WorkingCopy;
  warnings: string[];
}

/** Adds what is missing and replaces nothing, so it can be done again. */
export async function furnishWorktree(request: Furnishing): Promise<Furnished> {
  const { root, prefix, signal, state } = request;
  const checkout = { ...request.checkout, signal };
  const original = checkout.cwd;
  const file = recordFileOf(state, root);
  const earlier = readRecord(file);
  const [brought, ofCheckout] = await Promise.all([bringFiles(checkout, request), readManifests(original, signal)]);

  const workspace = resolve(root, prefix);
  // The project's folder may hold no committed file yet.
  mkdirSync(workspace, { recursive: true });
  const kept = earlier?.adopted.filter(({ to }) => existsSync(to)) ?? [];
  const bare = { original, aliases: [], root, workspace, adopted: earlier?.adopted ?? [], variables: {} };
  const adopting = await adoptOutside(bare, request);
  const adoptedNow = adopting.adopted.filter((move) => !kept.includes(move)).map(({ to }) => relative(root, to));
  const installed = [...brought.dependencies, ...adoptedNow];
  relocate(adopting, [...new Set([...installed, ...brought.others])], () => true);

  const lent = brought.forReading.map((path) => [relative(workspace, join(root, path)), hashOf(join(root, path))]);
  const copy: WorkingCopy = {
    ...adopting,
    file,
    prefix,
    lent: { ...earlier?.lent, ...Object.fromEntries(lent) },
    uncommitted: [...new Set([...(earlier?.uncommitted ?? []), ...brought.forTask])],
    ofCheckout,
    installedFrom:
      installed.length === 0 && earlier ? earlier.installedFrom : await findInstalledFrom(checkout, root, ofCheckout),
  };
  saveRecord(copy);
  return { copy, warnings: brought.warnings };
}

/** The lent files that the agent has changed, from the workspace. */
export function listChangedLoans({ workspace, lent }: WorkingCopy): string[] {
  const isFile = (path: string): boolean => statsOfFile(workspace, toGitPath(path))?.isFile() === true;
  return Object.keys(lent).filter((path) => isFile(path) && hashOf(join(workspace, path)) !== lent[path]);
}

function hashOf(file: string): string {
  return sha256(readBytes(file).toString('latin1'));
}

type Brought = Pick<IgnoredFiles, 'dependencies' | 'others'> & UntrackedFiles & { warnings: string[] };

async function bringFiles(checkout: GitOptions, request: Furnishing): Promise<Brought> {
  const { root, prefix, signal, dropped, task = '' } = request;
  const warnings: string[] = [];
  function withoutSubmodules(error: unknown): string[] {
    if (!(error instanceof GitError)) throw error;
    warnings.push(`The worktree lacks a submodule: ${messageOf(error)}`);
    return [];
  }
  const submodules = dropped
    ? []
    : await checkOutSubmodules(checkout, { ...checkout, cwd: root }).catch(withoutSubmodules);
  const commands = [...request.checks, request.setup ?? ''];
  const [ignored, untracked, worktrees] = await Promise.all([
    chooseAllIgnored(checkout, submodules, request),
    dropped ? undefined : chooseUntracked(checkout, { root, prefix, commands, task }),
    listOtherWorktrees(checkout),
  ]);

  const missing = (paths: string[] = []): string[] => paths.filter((path) => hasRoomFor(root, path));
  const isWanted = (path: string): boolean => dropped?.some((gone) => isWithin(`/${gone}`, `/${path}`)) ?? true;
  const files = {
    dependencies: missing(ignored.dependencies),
    others: missing(ignored.others).filter(isWanted),
    forReading: missing(untracked?.forReading),
    forChecks: missing(untracked?.forChecks),
    forTask: missing(untracked?.forTask),
  };
  const paths = [...new Set(Object.values(files).flat())];
  await copyFiles({ from: checkout.cwd, to: root, paths, leftOut: [...worktrees, request.state], signal });
  for (const folder of missing(ignored.scratch)) mkdirSync(join(root, folder), { recursive: true });
  for (const folder of await findUnignored(root, files.dependencies)) hideFromGit(join(root, folder));
  if (!dropped) warnings.push(...describeTooLarge(ignored.tooLarge), ...describeUncommitted(files.forTask));
  return { ...files, warnings };
}

async function chooseAllIgnored(
  checkout: GitOptions,
  submodules: string[],
  { env, state }: Furnishing,
): Promise<IgnoredFiles> {
  const isOwn = matchOwnPaths(listOwnPaths(checkout.cwd, state, env));
  const all = await chooseIgnored(checkout, isOwn);
  for (const folder of submodules) {
    const inner = await chooseIgnored({ ...checkout, cwd: join(checkout.cwd, folder) }, () => false);
    for (const kind of Object.keys(all) as (keyof IgnoredFiles)[]) {
      all[kind].push(...inner[kind].map((path) => join(folder, path)));
    }
  }
  return all;
}

/** A copy of a worktree would share that worktree's index and branch. */
async function listOtherWorktrees(checkout: GitOptions): Promise<string[]> {
  const fields = fieldsOf(await git(['worktree', 'list', '--porcelain', '-z'], checkout));
  return fields.flatMap((field) => /^worktree (.*)$/s.exec(field)?.[1] ?? []);
}

async function findUnignored(root: string, folders: string[]): Promise<string[]> {
  if (folders.length === 0) return [];
  const listing = await git(['ls-files', '-z', '--others', '--exclude-standard', '--directory'], { cwd: root });
  const untracked = fieldsOf(listing);
  return folders.filter(
    (folder) =>
      statsAt(root, toGitPath(folder))?.isDirectory() && untracked.some((path) => `${folder}/`.startsWith(path)),
  );
}

/** What a build makes again is not worth a warning. */
function describeTooLarge(paths: string[]): string[] {
  const data = paths.filter((path) => !['output', 'cache'].includes(kindOfName(basename(path)) ?? ''));
  if (data.length === 0) return [];
  return [
    `The worktree lacks ${listSome(data, 5, String).join(', ')}: apart from dependencies, it gets ${DATA_LIMIT_GB} GB of ignored files at most. If the checks need more, name it in ${INCLUDE_FILE}.`,
  ];
}

function describeUncommitted(paths: string[]): string[] {
  if (paths.length === 0) return [];
  return [
    `The task names ${listSome(paths, 5, String).join(', ')}, which no commit holds. Commit that before you merge the work.`,
  ];
}

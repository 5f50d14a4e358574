// A new worktree holds only what is committed. This adds all else that the checks and the agent have in the checkout.

import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { stateFolder } from '../config/folders.js';
import { messageOf } from '../core/errors.js';
import { kindOfName } from '../core/generated.js';
import { matchOwnPaths } from '../core/own-paths.js';
import { listSome } from '../report/phrases.js';
import { listOwnPaths } from '../runs/own-paths.js';
import { writeAtomically } from '../system/atomic.js';
import { ifExists } from '../system/expected-errors.js';
import { isWithin } from '../system/within.js';
import { fieldsOf, GitError, type GitOptions, git, gitText } from '../workspace/git.js';
import { foldersAbove, statsAt, toGitPath } from '../workspace/paths.js';
import type { Copy } from './copy.js';
import { copyFiles, hideFromGit } from './copy-files.js';
import { chooseIgnored, DATA_LIMIT_GB, type IgnoredFiles, INCLUDE_FILE } from './ignored.js';
import { type Manifests, readManifests } from './installs.js';
import { adoptOutside, type Usage } from './outside.js';
import { relocate } from './relocate.js';
import { checkOutSubmodules } from './submodules.js';
import { chooseUntracked } from './untracked.js';

/** Tests often import from these, though only a build brings them up to date. */
const BUILD_OUTPUT = /^(dist|build|lib|out|esm|cjs)$/;

export interface WorkingCopy extends Copy {
  /** Where this record is kept: in git's own folder for the worktree, so that both are removed together. */
  file: string;
  /** The project's folder from the root: empty, or ending in a slash. */
  prefix: string;
  /** Files that the agent has just been given to read, from the workspace. They are no part of its work. */
  lent: string[];
  /** Build output that came from the checkout, from the root. */
  built: string[];
  installedFrom: Manifests;
}

export interface Furnishing extends Usage {
  /** The user's own checkout. */
  checkout: GitOptions;
  root: string;
  prefix: string;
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
  const { root, prefix, signal, dropped } = request;
  const isInUse = dropped !== undefined;
  const checkout = { ...request.checkout, signal };
  const original = checkout.cwd;
  const warnings: string[] = [];
  const file = join(await gitText(['rev-parse', '--absolute-git-dir'], { cwd: root }), 'chaperone-copy.json');
  const earlier = readRecord(file, root);

  const submodules = await (isInUse
    ? Promise.resolve([])
    : checkOutSubmodules(checkout, { ...checkout, cwd: root })
  ).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    warnings.push(`The worktree lacks a submodule: ${messageOf(error)}`);
    return [];
  });
  const commands = [...request.checks, request.setup ?? ''];
  const [ignored, untracked, leftOut, manifests] = await Promise.all([
    chooseAllIgnored(checkout, submodules, request),
    isInUse
      ? { forReading: [], forRunning: [] }
      : chooseUntracked(checkout, { prefix, commands, task: request.task ?? '' }),
    listOtherWorktrees(checkout),
    readManifests(original, signal),
  ]);
  const missing = (paths: string[]): string[] => paths.filter((path) => hasRoomFor(root, path));
  const dependencies = missing(ignored.dependencies);
  const others = missing(ignored.others).filter(
    (path) => dropped?.some((gone) => isWithin(`/${gone}`, `/${path}`)) ?? true,
  );
  const [forReading, forRunning] = [missing(untracked.forReading), missing(untracked.forRunning)];

  const paths = [...new Set([...dependencies, ...others, ...forReading, ...forRunning])];
  await copyFiles({ from: original, to: root, paths, leftOut: [...leftOut, stateFolder(request.env)], signal });
  for (const folder of missing(ignored.scratch)) mkdirSync(join(root, folder), { recursive: true });
  for (const folder of await findUnignored(root, dependencies)) hideFromGit(join(root, folder));

  const workspace = resolve(root, prefix);
  // The project's folder may hold no committed file yet.
  mkdirSync(workspace, { recursive: true });
  const gone = earlier?.adopted.filter(({ to }) => !existsSync(to)) ?? [];
  const bare = await adoptOutside(
    { original, root, workspace, adopted: earlier?.adopted ?? [], variables: {} },
    request,
  );
  const adoptedNow = bare.adopted.filter((move) => gone.includes(move) || !earlier?.adopted.includes(move));
  const installed = [...dependencies, ...adoptedNow.map(({ to }) => relative(root, to))];
  relocate(bare, [...new Set([...installed, ...others])], () => true);

  const copy: WorkingCopy = {
    ...bare,
    file,
    prefix,
    lent: forReading.map((path) => relative(workspace, join(root, path))),
    built: [...(earlier?.built ?? []), ...others.filter((path) => isBuildOutput(root, path))],
    installedFrom: installed.length === 0 && earlier ? earlier.installedFrom : manifests,
  };
  saveRecord(copy);
  return { copy, warnings: isInUse ? warnings : [...warnings, ...describeTooLarge(ignored.tooLarge)] };
}

export function saveRecord(copy: WorkingCopy): void {
  writeAtomically(copy.file, JSON.stringify(copy));
}

/** An agent can write this file, so it may name only dependencies, and only a place in the worktree for them. */
function readRecord(file: string, root: string): WorkingCopy | undefined {
  const text = ifExists(() => readFileSync(file, 'utf8'));
  if (text === undefined) return undefined;
  const record = JSON.parse(text) as WorkingCopy;
  const adopted = record.adopted.filter(
    ({ from, to }) =>
      isWithin(root, resolve(to)) && (existsSync(join(from, 'pyvenv.cfg')) || from.endsWith('/node_modules')),
  );
  return { ...record, adopted };
}

async function chooseAllIgnored(checkout: GitOptions, submodules: string[], { env }: Usage): Promise<IgnoredFiles> {
  const isOwn = matchOwnPaths(listOwnPaths(checkout.cwd, stateFolder(env), env));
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

/** Nothing is at the path, and no file or link stands where a folder above it has to be. */
function hasRoomFor(root: string, path: string): boolean {
  const isFolderOrAbsent = (folder: string): boolean => statsAt(root, toGitPath(folder))?.isDirectory() ?? true;
  return statsAt(root, toGitPath(path)) === undefined && foldersAbove(path).every(isFolderOrAbsent);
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

function isBuildOutput(root: string, path: string): boolean {
  return BUILD_OUTPUT.test(basename(path)) && existsSync(join(root, dirname(path), 'package.json'));
}

/** What a build makes again is not worth a warning. */
function describeTooLarge(paths: string[]): string[] {
  const data = paths.filter((path) => !['output', 'cache'].includes(kindOfName(basename(path)) ?? ''));
  if (data.length === 0) return [];
  return [
    `The worktree lacks ${listSome(data, 5, String).join(', ')}: apart from dependencies, it gets ${DATA_LIMIT_GB} GB of ignored files at most. If the checks need more, name it in ${INCLUDE_FILE}.`,
  ];
}

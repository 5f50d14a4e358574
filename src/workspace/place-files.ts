// Changes files in a folder of the user's. Each file is at every moment whole, in its old or its new version.

import {
  chmodSync,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { posix } from 'node:path';
import { codeOf } from '../core/errors.js';
import { bestEffort } from '../system/best-effort.js';
import { tolerate } from '../system/expected-errors.js';
import type { GitOptions } from './git.js';
import type { GitPath } from './paths.js';
import { fileAt, foldersAbove, readablePath, statsAt } from './paths.js';
import { foldName } from './spelling.js';
import { exportFiles, isSubmodule, listTreeChanges, type TreeChange, withScratchFolder } from './trees.js';

/** Always the same name, so that a draft which a crash left behind is gone after the next try. */
const DRAFT = '.chaperone-draft';

/** The paths that the changes write, as opposed to remove. */
export function writtenPaths(changes: TreeChange[]): GitPath[] {
  return changes.filter(({ after }) => after !== undefined && !isSubmodule(after)).map(({ path }) => path);
}

/** What the changes do not remove, and yet stands where they need a folder, or lies in a folder where they need a file. */
export function findObstacles(root: string, changes: TreeChange[]): string[] {
  const removed = new Set(changes.filter(({ after }) => after === undefined).map(({ path }) => path));
  const obstacles = writtenPaths(changes).flatMap((path) => {
    const blocking = foldersAbove(path).find((folder) => statsAt(root, folder)?.isDirectory() === false);
    if (blocking !== undefined) return [blocking];
    return statsAt(root, path)?.isDirectory() ? filesBelow(root, path) : [];
  });
  return [...new Set(obstacles)].filter((path) => !removed.has(path)).map(readablePath);
}

/** Writes and removes the files in which two trees differ, whatever they hold now, but for those that are `leftOut`. */
export async function changeFiles(
  repository: GitOptions,
  { from, to }: { from: string; to: string },
  leftOut?: Set<GitPath>,
): Promise<void> {
  const changes = await listTreeChanges(repository, from, to);
  await writeChanges(
    repository,
    to,
    changes.filter(({ path }) => !leftOut?.has(path)),
  );
}

interface Writing {
  /** Gives the permissions of a file that has to be made anew. */
  modeOf?(path: GitPath): number | undefined;
  /** By default, a folder goes with its last file. */
  keepsFolders?: boolean;
}

/** Makes changes that lead towards the tree `to`. */
export function writeChanges(
  repository: GitOptions,
  to: string,
  changes: TreeChange[],
  { modeOf, keepsFolders = false }: Writing = {},
): Promise<void> {
  return withScratchFolder(async (folder) => {
    const written = writtenPaths(changes);
    await exportFiles(repository, to, written, folder);
    for (const path of written) {
      const mode = modeOf?.(path);
      if (mode !== undefined && statsAt(folder, path)?.isFile()) chmodSync(fileAt(folder, path), mode);
    }
    placeFiles(repository.cwd, changes, folder, keepsFolders);
  });
}

/**
 * Carries the changes out under `root`. The new versions are moved there from `source`. A file is removed last unless
 * it is in their way, so that one which was renamed is never missing under both names.
 */
function placeFiles(root: string, changes: TreeChange[], source: string, keepsFolders: boolean): void {
  const removed = changes.filter(({ before, after }) => !after && !isSubmodule(before)).map(({ path }) => path);
  const inTheWay = findInTheWay(
    removed,
    changes.filter(({ after }) => after).map(({ path }) => path),
  );
  for (const path of inTheWay) removeFile(root, path, keepsFolders);
  for (const { path, after } of changes) {
    if (isSubmodule(after)) tolerate(['EEXIST'], () => mkdirSync(fileAt(root, path), { recursive: true }));
  }
  for (const path of writtenPaths(changes)) placeFile(root, path, source);
  for (const path of removed) if (!inTheWay.has(path)) removeFile(root, path, keepsFolders);
}

/** Some file systems take two names that differ in case or in Unicode form for one file, so those count as the same. */
function findInTheWay(removed: GitPath[], written: GitPath[]): Set<GitPath> {
  const files = new Set(written.map(foldName));
  const folders = new Set([...files].flatMap(foldersAbove));
  const clashes = (name: string): boolean =>
    folders.has(name) || [name, ...foldersAbove(name)].some((each) => files.has(each));
  return new Set(removed.filter((path) => clashes(foldName(path))));
}

/** Folders that it leaves empty go too, as in git. To Python, for one, an empty folder is still a package. */
export function removeFile(root: string, path: GitPath, keepsFolders = false): void {
  const folders = foldersAbove(path);
  // Through a link, the path would lead to somebody else's file.
  if (folders.some((folder) => statsAt(root, folder)?.isDirectory() !== true)) return;
  if (statsAt(root, path)?.isDirectory() === false) rmSync(fileAt(root, path));
  if (!keepsFolders) for (const folder of folders.reverse()) removeIfEmpty(root, folder);
}

/** The folder in which the user stands stays. */
export function removeIfEmpty(root: string, folder: GitPath): void {
  if (`${process.cwd()}/`.startsWith(`${fileAt(root, folder)}/`)) return;
  bestEffort(() => rmdirSync(fileAt(root, folder)));
}

function placeFile(root: string, path: GitPath, source: string): void {
  const [from, to] = [fileAt(source, path), fileAt(root, path)];
  const [fresh, old] = [lstatSync(from), statsAt(root, path)];
  if (old?.isDirectory() && filesBelow(root, path).length === 0) rmSync(to, { recursive: true });
  // Git keeps only whether a file is executable. A file that only its owner may read has to stay so.
  if (old?.isFile() && fresh.isFile()) {
    chmodSync(from, (old.mode & 0o666) | (fresh.mode & 0o100 ? (old.mode & 0o444) >> 2 : 0));
  }
  const folder = posix.dirname(path) as GitPath;
  mkdirSync(fileAt(root, folder), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    const draft = fileAt(root, `${folder}/${DRAFT}` as GitPath);
    rmSync(draft, { force: true });
    if (fresh.isSymbolicLink()) symlinkSync(readlinkSync(from, 'buffer'), draft);
    else copyFileSync(from, draft);
    renameSync(draft, to);
  }
}

export function filesBelow(root: string, folder: GitPath): GitPath[] {
  return readdirSync(fileAt(root, folder), 'latin1')
    .map((name) => posix.join(folder, name) as GitPath)
    .flatMap((path) => (statsAt(root, path)?.isDirectory() ? filesBelow(root, path) : [path]));
}

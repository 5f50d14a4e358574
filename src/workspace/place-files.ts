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
  type Stats,
  symlinkSync,
} from 'node:fs';
import { posix } from 'node:path';
import { codeOf } from '../core/errors.js';
import { attempt } from '../system/attempt.js';
import { fileAt } from './entries.js';
import { isSubmodule, readablePath, type TreeChange } from './trees.js';

/** Always the same name, so that a draft which a crash left behind is gone after the next try. */
export const DRAFT = '.chaperone-draft';

export function statsAt(root: string, path: string): Stats | undefined {
  return attempt(() => lstatSync(fileAt(root, path)));
}

/** The paths that the changes write, as opposed to remove. */
export function writtenPaths(changes: TreeChange[]): string[] {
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

/**
 * Carries the changes out under `root`. The new versions are moved there from `source`. A file is removed last unless
 * it is in their way, so that one which was renamed is never missing under both names.
 */
export function placeFiles(root: string, changes: TreeChange[], source: string): void {
  const removed = changes.filter(({ before, after }) => !after && !isSubmodule(before)).map(({ path }) => path);
  const inTheWay = findInTheWay(
    removed,
    changes.filter(({ after }) => after).map(({ path }) => path),
  );
  for (const path of inTheWay) removeFile(root, path);
  for (const { path, after } of changes) {
    if (isSubmodule(after)) attempt(() => mkdirSync(fileAt(root, path), { recursive: true }));
  }
  for (const path of writtenPaths(changes)) placeFile(root, path, source);
  for (const path of removed) if (!inTheWay.has(path)) removeFile(root, path);
}

/** Some file systems take two names that differ in case or in Unicode form for one file, so those count as the same. */
function findInTheWay(removed: string[], written: string[]): Set<string> {
  const fold = (path: string): string => readablePath(path).normalize().toLowerCase();
  const files = new Set(written.map(fold));
  const folders = new Set([...files].flatMap(foldersAbove));
  const clashes = (name: string): boolean =>
    folders.has(name) || [name, ...foldersAbove(name)].some((each) => files.has(each));
  return new Set(removed.filter((path) => clashes(fold(path))));
}

/** Folders that it leaves empty go too, as in git. To Python, for one, an empty folder is still a package. */
export function removeFile(root: string, path: string): void {
  const folders = foldersAbove(path);
  // Through a link, the path would lead to somebody else's file.
  if (folders.some((folder) => statsAt(root, folder)?.isDirectory() !== true)) return;
  if (statsAt(root, path)?.isDirectory() === false) rmSync(fileAt(root, path));
  for (const folder of folders.reverse()) {
    if (`${process.cwd()}/`.startsWith(`${fileAt(root, folder)}/`)) return;
    attempt(() => rmdirSync(fileAt(root, folder)));
  }
}

function placeFile(root: string, path: string, source: string): void {
  const [from, to] = [fileAt(source, path), fileAt(root, path)];
  const [fresh, old] = [lstatSync(from), statsAt(root, path)];
  if (old?.isDirectory() && filesBelow(root, path).length === 0) rmSync(to, { recursive: true });
  // Git keeps only whether a file is executable. A file that only its owner may read has to stay so.
  if (old?.isFile() && fresh.isFile()) {
    chmodSync(from, (old.mode & 0o666) | (fresh.mode & 0o100 ? (old.mode & 0o444) >> 2 : 0));
  }
  mkdirSync(fileAt(root, posix.dirname(path)), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    const draft = fileAt(root, posix.join(posix.dirname(path), DRAFT));
    rmSync(draft, { force: true });
    if (fresh.isSymbolicLink()) symlinkSync(readlinkSync(from, 'buffer'), draft);
    else copyFileSync(from, draft);
    renameSync(draft, to);
  }
}

/** Outermost first. */
function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export function filesBelow(root: string, folder: string): string[] {
  return readdirSync(fileAt(root, folder), 'latin1')
    .map((name) => posix.join(folder, name))
    .flatMap((path) => (statsAt(root, path)?.isDirectory() ? filesBelow(root, path) : [path]));
}

// Puts back what no git tree holds: permissions, and folders.

import { chmodSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { isFolder, type Mode, type ModeChange, typeOf } from './disk-watch.js';
import type { GitPath } from './paths.js';
import { fileAt, foldersAbove, statsAt } from './paths.js';
import { removeIfEmpty } from './place-files.js';
import { createMisspellingTest, foldName } from './spelling.js';

const PERMISSIONS = 0o7777;
const OWNER = 0o700;
const NEW_FOLDER = 0o040755;

/**
 * What is left to do of the wanted changes, each from the present mode. Permissions that someone has set since stay.
 * `rewritten` are the files whose content changes too.
 */
export function planModes(root: string, wanted: ModeChange[], rewritten: Set<GitPath>): ModeChange[] {
  const isMisspelled = createMisspellingTest(root);
  return wanted.flatMap(({ path, before, after }): ModeChange[] => {
    const now = isReachable(root, path) && !isMisspelled(path) ? statsAt(root, path)?.mode : undefined;
    const keepsType = typeOf(before) === typeOf(after);
    const change = {
      path,
      before: now,
      after: keepsType && typeOf(now) === typeOf(after) && now !== before ? now : after,
    };
    if (rewritten.has(path)) return [change];
    if (now === change.after) return [];
    if (typeOf(now) === typeOf(after)) return [change];
    const makesFolder = isFolder(after) && !keepsType && now === undefined;
    return makesFolder || (isFolder(before) && isFolder(now) && after === undefined) ? [change] : [];
  });
}

/** The further folders that these files need. None is more open than the root. */
export function planMissingFolders(root: string, written: GitPath[], planned: ModeChange[]): ModeChange[] {
  const known = new Set(planned.map(({ path }) => path));
  const after = statSync(root).mode & NEW_FOLDER;
  return [...new Set(written.flatMap(foldersAbove))]
    .filter((path) => !known.has(path) && !statsAt(root, path))
    .map((path) => ({ path, before: undefined, after }));
}

/** Call it before files are written, so that none lies in a folder that is more open than it should be, or closed to us. */
export function prepareFolders(root: string, changes: ModeChange[]): void {
  for (const { path, after } of outermostFirst(changes)) {
    if (after === undefined || !isFolder(after) || !isReachable(root, path)) continue;
    const stats = statsAt(root, path);
    if (!stats) mkdirSync(fileAt(root, path), OWNER);
    if (!stats || stats.isDirectory()) chmodSync(fileAt(root, path), (after & PERMISSIONS) | OWNER);
  }
}

/** Call it once the files are written. A folder that is to go stays if anything is left in it. */
export function changeModes(root: string, changes: ModeChange[]): void {
  const innermostFirst = outermostFirst(changes).reverse();
  for (const { path, after } of outermostFirst(changes)) if (isFolder(after)) correctSpelling(root, path);
  const isMisspelled = createMisspellingTest(root);
  for (const { path, before, after } of innermostFirst) {
    if (isFolder(before) && after === undefined && isReachable(root, path) && !isMisspelled(path)) {
      removeIfEmpty(root, path);
    }
  }
  prepareFolders(root, changes);
  for (const { path, after } of innermostFirst) {
    const stats = isReachable(root, path) ? statsAt(root, path) : undefined;
    if (after === undefined || typeOf(stats?.mode) !== typeOf(after) || stats?.isSymbolicLink()) continue;
    chmodSync(fileAt(root, path), after & PERMISSIONS);
  }
}

export function permissionsOf(mode: Mode): number | undefined {
  return typeOf(mode) === 0o100000 ? Number(mode) & PERMISSIONS : undefined;
}

/** On a disk that ignores case, files go into a folder whichever way its name is spelled. */
function correctSpelling(root: string, path: GitPath): void {
  if (!isReachable(root, path) || !createMisspellingTest(root)(path)) return;
  const parent = posix.dirname(path) as GitPath;
  const other = readdirSync(fileAt(root, parent), 'latin1')
    .map((name) => posix.join(parent, name) as GitPath)
    .find((each) => foldName(each) === foldName(path));
  if (other) renameSync(fileAt(root, other), fileAt(root, path));
}

/** Through a link, the path would lead to somebody else's file. */
function isReachable(root: string, path: GitPath): boolean {
  return foldersAbove(path).every((folder) => statsAt(root, folder)?.isDirectory());
}

function outermostFirst(changes: ModeChange[]): ModeChange[] {
  return [...changes].sort((a, b) => a.path.length - b.path.length);
}

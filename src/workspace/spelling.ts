// A disk that ignores case finds `button.js` where the file is named `Button.js`. Only its folder tells the real name.

import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import type { GitPath } from './paths.js';
import { fileAt, foldersAbove, readablePath, statsAt, toGitPath } from './paths.js';

/** Equal for the names that some file systems take for one file. */
export function foldName(path: GitPath): string {
  return readablePath(path).normalize().toLowerCase();
}

/** Returns a test of whether the disk has a path only under another spelling. It reads each folder once. */
export function createMisspellingTest(root: string): (path: GitPath) => boolean {
  const listings = new Map<string, Set<string> | undefined>();
  function isUnlisted(path: GitPath): boolean {
    const folder = posix.dirname(path) as GitPath;
    if (!listings.has(folder)) {
      const names = tolerate(OUT_OF_REACH, () => readdirSync(fileAt(root, folder)));
      // Git on macOS composes the accents of a name, whatever form the disk has.
      listings.set(folder, names && new Set(names.map((name) => name.normalize())));
    }
    return listings.get(folder)?.has(posix.basename(readablePath(path)).normalize()) === false;
  }
  return (path) => [...foldersAbove(path), path].some(isUnlisted) && statsAt(root, path) !== undefined;
}

/** Whether the disk also finds this file with the case of its letters changed. */
export function answersToOtherCase(root: string, path: GitPath): boolean {
  const text = readablePath(path);
  const other = text === text.toLowerCase() ? text.toUpperCase() : text.toLowerCase();
  return other !== text && statsAt(root, toGitPath(other)) !== undefined;
}

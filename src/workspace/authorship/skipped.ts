// What the watch leaves out. What no snapshot holds is not watched either, except for the user's data.

import { realpathSync, type Stats } from 'node:fs';
import { posix, relative } from 'node:path';
import { isGeneratedFolder } from '../../core/generated.js';
import { ARTIFACTS_ROOT } from '../../core/layout.js';
import { matchOwnPaths } from '../../core/own-paths.js';
import { isBookkeeping } from '../../profiles/profiles.js';
import { gitSync, rethrowUnlessNo } from '../git.js';
import { foldersAbove, type GitPath, pathList, pathsIn, statsAt } from '../paths.js';
import { toProjectPath } from '../store/shadow.js';
import type { Store } from '../store/store.js';
import { dataPathsOf } from './data.js';

export interface Skipped {
  has(path: GitPath, stats: Stats): boolean;
  /** Call it when the ignore rules may have changed. Gives the folders that are left out no longer. */
  review(): GitPath[];
}

export function trackSkipped(store: Store): Skipped {
  const data = dataPathsOf(store);
  const aboveData = new Set([...data].flatMap(foldersAbove));
  const ignored = new Set<string>(store.record.ignored);
  const ownFolder = relative(store.project, realpathSync(store.folder));
  const isOwn = matchOwnPaths([ARTIFACTS_ROOT, ownFolder, ...store.record.ownPaths]);
  const notIgnored = new Set<GitPath>();
  return {
    has(path, stats): boolean {
      const projectPath = toProjectPath(store, path);
      const name = posix.basename(path);
      if (name === '.git' || isBookkeeping(projectPath) || isOwn(projectPath)) return true;
      if (aboveData.has(path) || (data.has(path) && !stats.isDirectory())) return false;
      if (ignored.has(path) || [...foldersAbove(path), path].some((folder) => ignored.has(`${folder}/`))) return true;
      if (!stats.isDirectory() || !isGeneratedFolder(name) || stats.ctimeMs < store.baseline.takenAt) return false;
      if (notIgnored.has(path)) return false;
      const isIgnored = findIgnored(store, [path]).has(path);
      if (isIgnored) ignored.add(`${path}/`);
      else notIgnored.add(path);
      return isIgnored;
    },
    review(): GitPath[] {
      // Git refuses to answer for a path that leads through a link.
      const folders = [...ignored]
        .flatMap((path) => (path.endsWith('/') ? (path.slice(0, -1) as GitPath) : []))
        .filter((path) => [...foldersAbove(path), path].every((each) => statsAt(store.cwd, each)?.isDirectory()));
      const still = findIgnored(store, folders);
      const opened = folders.filter((path) => !still.has(path));
      for (const path of opened) ignored.delete(`${path}/`);
      return opened;
    },
  };
}

function findIgnored(store: Store, folders: GitPath[]): Set<string> {
  if (folders.length === 0) return new Set();
  try {
    const input = pathList(folders.map((path) => `./${path}`));
    const listed = pathsIn(gitSync(['check-ignore', '-z', '--stdin'], { ...store, input }));
    return new Set(listed.map((path) => path.slice('./'.length)));
  } catch (error) {
    return rethrowUnlessNo(error) ?? new Set();
  }
}

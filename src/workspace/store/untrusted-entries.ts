// The baseline starts from the user's index, so that unchanged files are neither read nor stored. But an entry that git
// calls unchanged does not always hold the bytes on the disk.

import type { Pausable } from '../../system/pausable.js';
import { finishInSlices } from '../../system/pausable.js';
import { git, gitText } from '../git.js';
import type { GitPath } from '../paths.js';
import { pathOfListed, pathsIn, statsAt, toGitPath } from '../paths.js';
import type { Repository, TrackedFile } from '../repository.js';
import { objectOf, pathsOf, removeFromIndex } from '../trees.js';
import { markOf } from './filtered.js';
import type { Shadow } from './shadow.js';
import { userOf } from './shadow.js';
import type { StoreRecord } from './store.js';

/** A larger file under a filter is LFS's as a rule, and too costly to copy for every run. */
const LARGEST_FILTERED = 1024 * 1024;

interface Untrusted {
  /** The tracked files that have to be read from the disk. */
  reread: GitPath[];
  /** Those of them that differ from the index only because git converts them. */
  converted: TrackedFile[];
  largeFiltered: StoreRecord['largeFiltered'];
}

export const NOTHING_TRACKED: Untrusted = { reread: [], converted: [], largeFiltered: {} };

/** Takes those entries out of the shadow's index. A submodule goes too, so that its files are seen one by one. */
export async function dropUntrustedEntries(shadow: Shadow, { tracked }: Repository): Promise<Untrusted> {
  const ofKind = (kind: TrackedFile['kind']): TrackedFile[] => tracked.filter((file) => file.kind === kind);
  const [filtered, resized, conflictsElsewhere] = await Promise.all([
    listFiltered(shadow),
    listResized(shadow, ofKind('plain')),
    listConflictsOutsideProject(shadow),
  ]);
  const large = new Set(filtered.filter((path) => (statsAt(shadow.cwd, path)?.size ?? 0) > LARGEST_FILTERED));
  const reread = [...pathsOf(ofKind('marked')), ...[...filtered, ...resized].filter((path) => !large.has(path))];
  const converted = await withoutModified(shadow, ofKind('plain'), new Set(reread));
  await removeFromIndex(shadow, [...pathsOf(ofKind('submodule')), ...conflictsElsewhere, ...reread]);
  return {
    reread,
    converted,
    largeFiltered: Object.fromEntries([...large].map((path) => [path, markOf(shadow.cwd, path)])),
  };
}

/** Git holds these files encrypted, as a pointer or in another encoding, which may leave their size as it is. */
export async function listFiltered(shadow: Shadow): Promise<GitPath[]> {
  // Asked in a subfolder, git 2.39 misses the attributes that are set there.
  const args = ['ls-files', '-z', '--', '.', ':(exclude,attr:!filter !working-tree-encoding)'];
  const prefix = toGitPath(shadow.prefix);
  return pathsIn(await git(args, { ...userOf(shadow), cwd: shadow.cwd })).filter((path) => path.startsWith(prefix));
}

async function withoutModified(shadow: Shadow, files: TrackedFile[], among: Set<GitPath>): Promise<TrackedFile[]> {
  if (among.size === 0) return [];
  const modified = new Set(pathsIn(await git(['diff-files', '-z', '--name-only', '--ignore-submodules'], shadow)));
  return files.filter(({ path }) => among.has(path) && !modified.has(path));
}

/** The files whose size on the disk is not that of their blob, such as those whose line ends git converts. */
async function listResized(shadow: Shadow, files: TrackedFile[]): Promise<GitPath[]> {
  if (files.length === 0) return [];
  const input = files.map(({ entry }) => `${objectOf(entry)}\n`).join('');
  const sizes = (await gitText(['cat-file', '--buffer', '--batch-check=%(objectsize)'], { ...shadow, input })).split(
    '\n',
  );
  function* compare(): Pausable<GitPath[]> {
    const resized: GitPath[] = [];
    for (const [at, { path }] of files.entries()) {
      if (statsAt(shadow.cwd, path)?.size !== Number(sizes[at])) resized.push(path);
      yield;
    }
    return resized;
  }
  return finishInSlices(compare(), shadow.signal);
}

/** Git writes no tree while any entry is in conflict. */
async function listConflictsOutsideProject(shadow: Shadow): Promise<GitPath[]> {
  if (shadow.prefix === '') return [];
  return pathsIn(await git(['ls-files', '-z', '--unmerged'], shadow)).map(pathOfListed);
}

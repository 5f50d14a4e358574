import type { Stats } from 'node:fs';
import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { ARTIFACTS_ROOT } from '../../core/layout.js';
import { matchOwnPaths } from '../../core/own-paths.js';
import type { LeftOutFile } from '../../core/snapshots.js';
import { isBookkeeping } from '../../profiles/profiles.js';
import { git, gitText } from '../git.js';
import type { GitPath } from '../paths.js';
import { pathsIn } from '../paths.js';
import { findDeleted } from '../sparse.js';
import { answersToOtherCase, createMisspellingTest, foldName } from '../spelling.js';
import { removeFromIndex, updateIndex } from '../trees.js';
import { addFromDisk, statsOfFile, whyNotStorable } from './from-disk.js';
import type { Shadow } from './shadow.js';
import { toProjectPath, userOf } from './shadow.js';

interface Scan {
  ownPaths: string[];
  /** Files that count even where an ignore rule covers them. */
  tracked: GitPath[];
  /** Whether a file that the index lacks stays out of it. */
  staysOut?: (path: GitPath, stats: Stats) => boolean;
  /** Whether a link is passed over. If it has replaced a file, the index keeps that file. */
  skipsLink?: (path: GitPath) => boolean;
}

export interface SkippedFile extends LeftOutFile {
  changedAt: number;
}

/** Brings the shadow's index up to date with the project's folder. Gives the files that it could not take in. */
export async function scanProject(
  shadow: Shadow,
  { ownPaths, tracked, staysOut, skipsLink }: Scan,
): Promise<SkippedFile[]> {
  const isOwnPath = matchOwnPaths(ownPaths);
  const listOthers = async (): Promise<GitPath[]> =>
    (await listInProject(shadow, ['ls-files', '-z', '--full-name', '--others', '--exclude-standard'])).filter(
      (path) => !isOwnPath(toProjectPath(shadow, path)),
    );
  const [modified, others] = await Promise.all([
    listInProject(shadow, ['diff-files', '-z', '--name-status', '--ignore-submodules', '--', '.']).then(readStatuses),
    listOthers(),
  ]);
  const untracked = await enterNested(shadow, others, listOthers);

  for (const path of await listRenamedInCase(shadow, untracked, tracked)) modified.set(path, 'D');

  const isOwn = matchOwnPaths([ARTIFACTS_ROOT, relative(shadow.project, realpathSync(shadow.folder))]);
  const removed: GitPath[] = [];
  const updated: GitPath[] = [];
  const skipped: SkippedFile[] = [];
  for (const path of new Set([...modified.keys(), ...untracked, ...tracked])) {
    const projectPath = toProjectPath(shadow, path);
    if (isBookkeeping(projectPath) || isOwn(projectPath)) continue;
    const stats = modified.get(path) === 'D' ? undefined : statsOfFile(shadow.cwd, path);
    if (stats?.isSymbolicLink() && skipsLink?.(path)) continue;
    if (stats === undefined) {
      if (modified.has(path)) removed.push(path);
    } else if (modified.has(path) || !staysOut?.(path, stats)) {
      const reason = whyNotStorable(shadow.cwd, path, stats);
      if (reason) skipped.push({ path: projectPath, reason, changedAt: stats.ctimeMs });
      else updated.push(path);
    }
  }
  await removeFromIndex(shadow, await findDeleted(userOf(shadow), removed));
  await addFromDisk(shadow, updated);
  return skipped;
}

/** Git lists a folder that merely holds nothing but ignored files, and then those files. A new file there is not ignored. */
export function withoutPartlyIgnored<Path extends string>(ignored: Path[]): Path[] {
  return ignored.filter((path, at) => !(path.endsWith('/') && ignored[at + 1]?.startsWith(path)));
}

/** The known files that are now among the untracked ones, under a name that differs only in case. */
async function listRenamedInCase(shadow: Shadow, untracked: GitPath[], tracked: GitPath[]): Promise<GitPath[]> {
  const names = new Set(untracked.filter((path) => answersToOtherCase(shadow.cwd, path)).map(foldName));
  if (names.size === 0) return [];
  const known = [...pathsIn(await git(['ls-files', '-z'], shadow)), ...tracked];
  return known.filter((path) => names.has(foldName(path))).filter(createMisspellingTest(shadow.cwd));
}

async function listInProject(shadow: Shadow, args: string[]): Promise<GitPath[]> {
  return pathsIn(await git(args, { ...shadow, cwd: shadow.project }));
}

/** The fields take turns: a letter, and then its path. */
function readStatuses(fields: GitPath[]): Map<GitPath, string> {
  return new Map(fields.flatMap((path, at) => (at % 2 === 1 ? [[path, String(fields[at - 1])]] : [])));
}

/** Git stops at a nested repository and names its folder. The work inside one counts too. */
async function enterNested(
  shadow: Shadow,
  listing: GitPath[],
  listOthers: () => Promise<GitPath[]>,
  entered: GitPath[] = [],
): Promise<GitPath[]> {
  const nested = listing.filter((path) => path.endsWith('/') && !entered.includes(path));
  if (nested.length === 0) return listing;
  // With one entry in the index, git walks a folder like any other, under the ignore rules of those around it.
  const placeholders = nested.map((folder) => `${folder}.chaperone-placeholder` as GitPath);
  const after = `100644 ${await gitText(['hash-object', '--stdin'], shadow)}`;
  await updateIndex(
    shadow,
    placeholders.map((path) => ({ path, before: undefined, after })),
  );
  const all = await enterNested(shadow, await listOthers(), listOthers, [...entered, ...nested]);
  await removeFromIndex(shadow, placeholders);
  return all;
}

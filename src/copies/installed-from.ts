// What the dependencies in the user's checkout were installed from. After a pull or a merge, that is not today's manifests.

import { join } from 'node:path';
import { viewProject } from '../verify/toolchains/project.js';
import { GitError, type GitOptions, git } from '../workspace/git.js';
import { foldersAbove, statsAt, toGitPath } from '../workspace/paths.js';
import { digestOf, installerOf, type Manifests } from './installs.js';

/** A package manager writes the manifest and the lock file just after the packages. */
const WRITTEN_BY_INSTALL_MS = 5000;

/** `copy` is the root of a copy, which has the dependencies with their times, also those from outside the checkout. */
export async function findInstalledFrom(checkout: GitOptions, copy: string, today: Manifests): Promise<Manifests> {
  const times = new Map<string, number>();
  function installTimeOf(manifest: string): number {
    const installer = installerOf(manifest);
    for (const folder of ['.', ...foldersAbove(manifest)].reverse()) {
      const marks = installer?.listMarks(viewProject(join(copy, folder))).map((mark) => join(folder, mark)) ?? [];
      const key = marks[0];
      if (key === undefined) continue;
      const time = times.get(key) ?? Math.max(...marks.map((mark) => statsAt(copy, toGitPath(mark))?.mtimeMs ?? 0));
      times.set(key, time);
      return time;
    }
    return Number.POSITIVE_INFINITY;
  }

  const installedFrom: Manifests = {};
  for (const [path, digest] of Object.entries(today)) {
    const installedAt = installTimeOf(path);
    const isNewer = (statsAt(checkout.cwd, toGitPath(path))?.mtimeMs ?? 0) > installedAt + WRITTEN_BY_INSTALL_MS;
    const then = isNewer ? digestOf(path, await readAsOf(checkout, path, installedAt)) : digest;
    if (then !== undefined) installedFrom[path] = then;
  }
  return installedFrom;
}

/** The reflog knows which commit was checked out at the time. A file that it cannot find counts as absent. */
async function readAsOf(checkout: GitOptions, path: string, time: number): Promise<Buffer> {
  try {
    return await git(['cat-file', 'blob', `HEAD@{${Math.max(1e9, Math.ceil(time / 1000))} +0000}:${path}`], checkout);
  } catch (error) {
    if (error instanceof GitError && error.exitCode === 128) return Buffer.of();
    throw error;
  }
}

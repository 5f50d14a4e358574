// Tells a file that was merely touched, or put back as it was, from one with other content. It starts no git.

import { createHash } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { MISSING, tolerate } from '../../system/expected-errors.js';
import { finishInSlices, type Pausable } from '../../system/pausable.js';
import { fileAt, type GitPath, statsAt } from '../paths.js';
import { whyNotStorable } from '../store/from-disk.js';
import type { Shadow } from '../store/shadow.js';

/** A path has none where it is a folder, or cannot be read. */
export type Digests = Map<GitPath, string | undefined>;

export function readDigests({ cwd, signal }: Shadow, paths: GitPath[]): Promise<Digests> {
  function* readAll(): Pausable<Digests> {
    const digests: Digests = new Map();
    for (const path of paths) {
      // The file may be replaced by something else while it is read.
      const digest = tolerate([...MISSING, 'EISDIR', 'EINVAL', 'EACCES'], () => digestOf(cwd, path));
      digests.set(path, digest);
      yield;
    }
    return digests;
  }
  return finishInSlices(readAll(), signal);
}

/** It covers what a git tree holds: the kind of the file and its bytes. */
function digestOf(root: string, path: GitPath): string | undefined {
  const stats = statsAt(root, path);
  if (!stats) return 'absent';
  const hash = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('base64url');
  if (stats.isSymbolicLink()) return `link ${hash(readlinkSync(fileAt(root, path), 'buffer'))}`;
  if (!stats.isFile() || whyNotStorable(root, path, stats)) return undefined;
  return `${stats.mode & 0o100 ? 'program' : 'file'} ${hash(readFileSync(fileAt(root, path)))}`;
}

// Frees the disk that a kept worktree takes. The work stays, and so do small ignored files, such as the checks' logs.

import { existsSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listOthers } from '../copies/ignored.js';
import { isDependencyFolder } from '../copies/walk.js';
import type { RunFolder } from '../journal/folders.js';
import { readView } from '../journal/read.js';
import { claim, workspaceClaims } from '../runs/claim.js';
import { originsIn } from '../runs/origins.js';
import { noteDropped } from '../runs/shrunk.js';
import { entriesOf } from '../system/look-at.js';
import { removeFolder } from '../system/remove.js';
import { isOwnOutput, listIrreplaceable } from '../workspace/only-copy.js';
import { statsAt, toGitPath } from '../workspace/paths.js';
import { filesBelow } from '../workspace/place-files.js';

const SMALL_BYTES = 512 * 1024;

/** Removes the dependencies, and what else is ignored, large, and can be copied or made again. */
export async function shrinkWorktree(folder: RunFolder): Promise<void> {
  const { worktree, workspace = '' } = readView(folder)?.started ?? {};
  if (!worktree || !existsSync(worktree.path)) return;
  const lock = claim(workspaceClaims(folder.state, workspace), 'clean');
  if ('heldBy' in lock) return;
  try {
    const root = worktree.path;
    const bulky = withWholeDependencies(root, await listOthers({ cwd: root }, '--ignored')).filter(
      (path) => !isOwnOutput(path) && (isDependencyFolder(join(root, path)) || bytesAt(root, path) > SMALL_BYTES),
    );
    const precious = await listIrreplaceable({ cwd: root }, bulky, originsIn(root, folder));
    const dropped = bulky.filter((path) => !precious.some((file) => `${file}/`.startsWith(`${path}/`)));
    if (dropped.length > 0) noteDropped(folder, dropped);
    for (const path of dropped) await dropAtOnce(join(root, path), `${root}.dropping`);
  } finally {
    lock.release();
  }
}

/** Git lists a folder that ignores itself, as a virtual environment does, by its parts. Half of one would not be copied again. */
function withWholeDependencies(root: string, ignored: string[]): string[] {
  const listed = new Set(ignored);
  const isWhole = (folder: string): boolean =>
    isDependencyFolder(join(root, folder)) &&
    entriesOf(join(root, folder)).every(({ name }) => listed.has(`${folder}/${name}`));
  const whole = new Set([...new Set(ignored.map(dirname))].filter(isWhole));
  return [...whole, ...ignored.filter((path) => !whole.has(dirname(path)))];
}

function bytesAt(root: string, path: string): number {
  const start = toGitPath(path);
  const files = statsAt(root, start)?.isDirectory() ? filesBelow(root, start) : [start];
  return files.reduce((sum, file) => sum + (statsAt(root, file)?.size ?? 0), 0);
}

/** A resumed run would take a half-removed folder for a whole one. */
async function dropAtOnce(path: string, trash: string): Promise<void> {
  await removeFolder(trash);
  renameSync(path, trash);
  await removeFolder(trash);
}

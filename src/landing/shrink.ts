// Frees the disk that a kept worktree takes. The work stays, and so do small ignored files, such as the checks' logs.

import { existsSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listOthers } from '../copies/ignored.js';
import { holdsDependencies } from '../core/generated.js';
import type { RunFolder } from '../journal/folders.js';
import { readView } from '../journal/read.js';
import { claim, workspaceClaims } from '../runs/claim.js';
import { originsIn } from '../runs/origins.js';
import { noteDropped } from '../runs/shrunk.js';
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
    const bulky = (await listOthers({ cwd: root }, '--ignored')).filter(
      (path) => !isOwnOutput(path) && (holdsDependencies(basename(path)) || bytesAt(root, path) > SMALL_BYTES),
    );
    const precious = await listIrreplaceable({ cwd: root }, bulky, originsIn(root, folder));
    const dropped = bulky.filter((path) => !precious.some((file) => `${file}/`.startsWith(`${path}/`)));
    if (dropped.length > 0) noteDropped(folder, dropped);
    for (const path of dropped) await dropAtOnce(join(root, path), `${root}.dropping`);
  } finally {
    lock.release();
  }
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

import { existsSync } from 'node:fs';
import { endedAt } from '../core/fold.js';
import { changeTimeOf } from '../workspace/disk-watch.js';
import { readablePath } from '../workspace/paths.js';
import { takeSnapshot } from '../workspace/store/snapshot.js';
import { listTreeChanges } from '../workspace/trees.js';
import { changeOf, type EndedRun } from './ended-run.js';
import { worktreeOf } from './work.js';

export interface LaterWork {
  /** The files that were changed after the run, by hand or by a later run. */
  files: string[];
  /** Whether the worktree holds a changed file that no snapshot can take in, such as a very large one. */
  hasLeftOut: boolean;
}

/** What a run's worktree holds beyond its last snapshot. The time tells later work from what the checks wrote. */
export async function findLaterWork(run: EndedRun, since = endedAt(run.view)): Promise<LaterWork> {
  const { workspace } = run.view.started;
  if (!existsSync(workspace)) return { files: [], hasLeftOut: false };
  const root = worktreeOf(run).path;
  const { store, after } = await changeOf(run);
  const now = await takeSnapshot(store);
  const files = (await listTreeChanges(store, after, now.tree))
    .filter(({ path }) => Math.floor(changeTimeOf(root, path)) > since)
    .map(({ path }) => readablePath(path));
  return { files, hasLeftOut: now.leftOut.length > 0 };
}

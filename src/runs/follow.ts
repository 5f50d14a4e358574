// Follows runs as they go on. Unlike a query, this closes a run whose supervisor has died, and marks results as read.

import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../core/errors.js';
import type { RunView } from '../core/fold.js';
import type { Environment } from '../core/layout.js';
import type { RunFolder } from '../journal/folders.js';
import { cacheOverview } from '../journal/overview.js';
import { followView } from '../journal/read.js';
import { appendToJournal } from '../journal/write.js';
import { isAlive } from '../process/processes.js';
import { awakeNow } from '../system/awake-time.js';
import { bestEffort } from '../system/best-effort.js';
import { describeUnreadable } from './elsewhere.js';
import { closeIfLost } from './lost.js';
import { withOwnArtifacts } from './own-artifacts.js';

const POLL_MS = 100;

/** Each call gives the run as it then stands, reading only what is new. */
export function followRun(folder: RunFolder, env: Environment): () => Promise<RunView> {
  const read = followView(folder);
  return async () => {
    let view = read();
    if (view && !view.closed && !isAlive(view.started.supervisor)) {
      await closeIfLost(folder, env);
      // A run whose folder was removed would never close.
      view = existsSync(folder.journal) ? read() : undefined;
    }
    if (!view) throw new UsageError(describeUnreadable(folder));
    return withOwnArtifacts(folder, view);
  };
}

export function lookAt(folder: RunFolder, env: Environment): Promise<RunView> {
  return followRun(folder, env)();
}

export async function untilEnded(folder: RunFolder, env: Environment): Promise<RunView> {
  const look = followRun(folder, env);
  for (let view = await look(); ; view = await look()) {
    if (view.closed) return view;
    await sleep(POLL_MS);
  }
}

/** Returns once all the runs have ended, one waits for an answer, `limit` has passed or `signal` aborts. */
export async function waitForRuns(
  folders: RunFolder[],
  env: Environment,
  limit = Number.POSITIVE_INFINITY,
  signal?: AbortSignal,
): Promise<RunView[]> {
  const looks = folders.map((folder) => followRun(folder, env));
  for (const start = awakeNow(); ; await sleep(POLL_MS)) {
    const views = await Promise.all(looks.map((look) => look()));
    if (signal?.aborted) return views;
    const isOver = views.every(({ closed }) => closed) || views.some(({ held }) => held.length > 0);
    if (!isOver && awakeNow() - start < limit) continue;
    for (const [index, view] of views.entries()) markCollected(folders[index] as RunFolder, view);
    return views;
  }
}

/** Tells the watchdog that a detached run's result has reached somebody. */
export function markCollected(folder: RunFolder, { started, closed, collected }: RunView): void {
  if (!started.detached || !closed || collected) return;
  bestEffort(() => appendToJournal(folder.journal, [{ type: 'collected', at: Date.now() }]));
  cacheOverview(folder);
}

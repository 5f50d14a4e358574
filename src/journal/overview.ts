import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.js';
import type { RunView } from '../core/fold.js';
import type { ProcessIdentity } from '../core/process.js';
import type { WatchdogSettings } from '../core/settings.js';
import { type Status, statusOf } from '../core/status.js';
import { writeAtomically } from '../system/atomic.js';
import { attempt } from '../system/attempt.js';
import { listRunFolders, type RunFolder } from './folders.js';
import { parseObject } from './lines.js';
import { readView } from './read.js';

/** Raise it when `Overview` changes, and stored copies are made anew. */
const CACHE_VERSION = 1;

/** What is needed to look over many runs at once. */
export interface Overview {
  status: Status;
  workspace: string;
  supervisor: ProcessIdentity;
  agentStarted: boolean;
  interactive: boolean;
  /** Detached, and its result not yet read by anybody. */
  uncollected: boolean;
  watchdog: WatchdogSettings;
}

export interface StoredRun {
  folder: RunFolder;
  overview: Overview;
}

/** Newest first. A run that cannot be read hides no other. */
export function listRuns(state: string): StoredRun[] {
  return listRunFolders(state)
    .flatMap((folder) => {
      try {
        const overview = readOverview(folder);
        return overview ? [{ folder, overview }] : [];
      } catch (error) {
        if (error instanceof UsageError) return [];
        throw error;
      }
    })
    .sort((a, b) => Date.parse(b.overview.status.startedAt) - Date.parse(a.overview.status.startedAt));
}

/** An ended run's overview is kept beside its journal, and counts for as long as the journal is unchanged. */
export function readOverview(folder: RunFolder): Overview | undefined {
  const journal = statSync(folder.journal, { throwIfNoEntry: false });
  if (!journal) return undefined;
  const stamp = `${CACHE_VERSION}:${journal.size}:${journal.mtimeMs}`;
  const path = join(folder.dir, 'overview.json');
  const cached = attempt(() => parseObject(readFileSync(path, 'utf8')));
  if (cached?.stamp === stamp) return cached.overview as Overview;

  const view = readView(folder);
  const overview = view && overviewOf(view);
  if (view?.closed) attempt(() => writeAtomically(path, JSON.stringify({ stamp, overview })));
  return overview;
}

export function overviewOf(view: RunView): Overview {
  const { workspace, supervisor, interactive, detached, settings } = view.started;
  return {
    status: statusOf(view, Date.now()),
    workspace,
    supervisor,
    agentStarted: view.agent !== undefined,
    interactive,
    uncollected: detached && !view.collected,
    watchdog: settings.watchdog,
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../core/duration.js';
import type { Environment } from '../core/layout.js';
import type { RunFolder } from '../journal/folders.js';
import { readOverview } from '../journal/overview.js';
import { awakeNow } from '../system/awake-time.js';
import { isLost } from './query.js';

const POLL_MS = 100;
/** How long to wait for another process that is closing the same run. */
const CLOSING_LIMIT = 15 * SECOND;

/** If both the supervisor and its reaper have died, the next command that looks at the run closes it. */
export async function closeIfLost(folder: RunFolder, env: Environment): Promise<void> {
  const giveUpAt = awakeNow() + CLOSING_LIMIT;
  for (let overview = readOverview(folder); overview && isLost(overview); overview = readOverview(folder)) {
    if (awakeNow() > giveUpAt) return;
    const { closeLostRun } = await import('./close-lost.js');
    if (!(await closeLostRun(folder, env))) await sleep(POLL_MS);
  }
}

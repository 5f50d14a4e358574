import { join } from 'node:path';
import { removeSignalFile } from '../agents/leftovers.js';
import type { Ending, JournalEvent } from '../core/events.js';
import { foldEvent, type RunView } from '../core/fold.js';
import { buildResult } from '../core/fold-result.js';
import type { Environment } from '../core/layout.js';
import { lastLines } from '../core/text.js';
import type { RunFolder } from '../journal/folders.js';
import { readTail } from '../journal/lines.js';
import { cacheOverview } from '../journal/overview.js';
import { readView } from '../journal/read.js';
import { appendToJournal } from '../journal/write.js';
import { resolveDestinations } from '../notify/destinations.js';
import { claim } from './claim.js';
import { closeRun } from './close.js';
import { removeControlSocket } from './control/address.js';
import { announceVerdict, reloadNotify } from './notices.js';
import { killMarkedProcesses, readSightings } from './processes.js';
import { dropReserve } from './reserve.js';
import { gatherSecretsOf } from './secrets.js';

const LOST: Ending = {
  reason: 'supervisor_lost',
  summary: 'The supervisor died before it gave a verdict. What was left of the run has been ended.',
  trigger: null,
};

/**
 * Ends what is left of a run whose supervisor is dead, and gives it its verdict and reports. A verdict that was
 * already given stands. False if the run is closed, or another process is closing it.
 */
export async function closeLostRun(folder: RunFolder, env: Environment): Promise<boolean> {
  dropReserve(folder);
  const closing = claim(join(folder.dir, 'closing'), folder.id);
  if ('heldBy' in closing) return false;
  try {
    const view = readView(folder);
    if (!view || view.closed) return false;
    await close(folder, view, env);
    return true;
  } finally {
    closing.release();
  }
}

async function close(folder: RunFolder, open: RunView, env: Environment): Promise<void> {
  const { started } = open;
  const survivors = await killMarkedProcesses('RUN', folder, [
    ...readSightings(folder),
    ...(open.agent ? [open.agent] : []),
  ]);
  removeControlSocket(folder);
  removeSignalFile(started.workspace);

  const verdict: JournalEvent = { type: 'verdict', at: Date.now(), ...LOST };
  if (!open.ending) appendToJournal(folder.journal, [verdict]);
  const view = foldEvent(open, verdict);
  const ending = open.ending ?? LOST;
  const { destinations, secrets: tokens } = resolveDestinations(reloadNotify(started, env), env);
  const lastOutput = lastLines(readTail(folder.log, 8000), 20);
  const secrets = await gatherSecretsOf(folder, view, env, tokens);
  const closed = await closeRun({ folder, view, ending, secrets, lastOutput, survivors });
  appendToJournal(folder.journal, [closed]);
  cacheOverview(folder);
  await announceVerdict({ folder, destinations, env }, buildResult(view, ending, closed));
}

import { setTimeout as sleep } from 'node:timers/promises';
import { stateFolder } from '../config/folders.js';
import { SECOND } from '../core/duration.js';
import { UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { type RunFolder, runFolder } from '../journal/folders.js';
import { listSome } from '../report/phrases.js';
import { startDetached } from '../run/detach/start.js';
import { flagsForProject } from '../run/inputs/project.js';
import type { ResumedRun } from '../run/request.js';
import { followRun } from '../runs/follow.js';
import { steerRun } from '../runs/steer.js';
import { findReplaced, headOf } from './originals.js';
import type { ServerTerms } from './terms.js';
import { grantWishes } from './wishes.js';

const POLL_MS = 50;

/** The caller is not kept for longer than this by a slow `--setup`. */
const PATIENCE = 5 * SECOND;

/** Starts a detached run on the server's terms. */
export async function startRun(terms: ServerTerms, task: string, wishes: Record<string, unknown>): Promise<RunFolder> {
  const { request, env } = terms;
  const flags = {
    ...request.flags,
    ...grantWishes(terms.settings, {
      ...wishes,
      ...flagsForProject({ protect: wishes.protect as string[] | undefined }, request, env),
    }),
  };
  const hasWorktree = flags.worktree ?? terms.settings.worktree;
  refuseReplaced(terms, hasWorktree ? headOf(request.project) : undefined);
  const { runId } = await startDetached({ ...request, flags, task }, env);
  const folder = runFolder(stateFolder(env), runId);
  await Promise.race([vetOnceReady(terms, folder), sleep(PATIENCE, undefined, { ref: false })]);
  return folder;
}

/** Starts a detached run that resumes an ended one, and gives its id. The server's flags hold for it too. */
export async function resumeRun(terms: ServerTerms, request: Omit<ResumedRun, 'flags'>): Promise<string> {
  refuseReplaced(terms, undefined);
  const { protect: _protect, ...flags } = terms.request.flags;
  return (await startDetached({ ...request, flags, repeatsFlags: true, notify: terms.request.terms.notify }, terms.env))
    .runId;
}

/** A script could be replaced while the run starts, so the files are compared again once the run has noted them. */
async function vetOnceReady(terms: ServerTerms, folder: RunFolder): Promise<void> {
  const look = followRun(folder, terms.env);
  let view = await look();
  for (; !view.prepared && !view.closed; view = await look()) await sleep(POLL_MS);
  if (view.closed) return;
  try {
    refuseReplaced(terms, view.started.worktree?.baseCommit);
  } catch (error) {
    await steerRun(folder, { action: 'stop' });
    throw error;
  }
}

export function refuseReplaced({ originals }: ServerTerms, base: string | undefined): void {
  const replaced = listSome(findReplaced(originals, base), 10, (name) => oneLine(name));
  if (replaced.length === 0) return;
  throw new UsageError(
    `the policy, the settings or the checks have changed since this server started: ${replaced.join(', ')}. ` +
      'Put them back as they were, or ask the user to look at the change and restart the server.',
  );
}

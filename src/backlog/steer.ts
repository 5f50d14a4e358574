// What a person does to a stored backlog: resume, stop, wait.

import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { SettingsInput } from '../core/settings.js';
import { oneLine } from '../core/text.js';
import { refuseInsideRun } from '../landing/only-a-person.js';
import { ownIdentity } from '../runs/claim.js';
import { awakeNow } from '../system/awake-time.js';
import { unlessUsageError } from '../system/unless-usage-error.js';
import { openRepository, tipOf } from '../workspace/branches.js';
import { hashFiles, listChangedFiles } from './changed-files.js';
import { claimBacklog, coordinate } from './coordinate.js';
import { refuseCheckedOut } from './create.js';
import { findFinishedByHand } from './finished-by-hand.js';
import { appendEvents } from './journal.js';
import { type LimitsInput, withLimits } from './limits.js';
import { describeBacklog, isAbandoned } from './query.js';
import { resettleTerms } from './resettle.js';
import type { BacklogResult } from './result.js';
import { type BacklogState, taskOf } from './schedule/state.js';
import { itemAt } from './schedule/table.js';
import { type BacklogFolder, followBacklog, readBacklog } from './store.js';
import { refuseUnready } from './temporal/ready.js';
import { jobsByDefault, type OpenedBacklog, readBacklogTerms, sourceOf } from './terms.js';

const POLL_MS = 100;

export interface Reopening extends LimitsInput {
  /** Tasks that failed or escalated, to be tried again. */
  retry?: string[];
  /** Settings for every task from now on, over those of the start. */
  flags?: SettingsInput;
  rehearsal?: boolean;
}

export interface ReopenedBacklog extends OpenedBacklog {
  /** The settings and policy files whose changes are now accepted. */
  changedFiles: string[];
}

/** Makes a backlog that has ended, or was abandoned, ready for `coordinate`. Its terms are read anew. */
export async function reopenBacklog(
  folder: BacklogFolder,
  request: Reopening,
  env: Environment,
): Promise<ReopenedBacklog> {
  refuseInsideRun('backlog resume', env);
  const lock = claimBacklog(folder);
  try {
    const state = readBacklog(folder);
    const retry = [...new Set(request.retry)];
    for (const id of retry) refuseRetry(state, id);
    const limits = withLimits(state.limits, request);
    const { settled, terms } = await resettleTerms(state, request, env);
    limits.jobs = settled.given.jobs ?? jobsByDefault({ ...state.started, flags: settled.flags });
    const pinned = hashFiles(terms);
    const changedFiles = listChangedFiles(state.pinned, pinned);
    const repository = await openRepository(state.started.project, env);
    await tipOf(repository, state.started.branch);
    await refuseCheckedOut(repository, state.started.branch);
    if (state.started.fleet) await refuseUnready(state.started.fleet, state.started.project, env);
    rmSync(folder.stopRequest, { force: true });
    const adopted = findFinishedByHand(state, folder.state).filter(({ task }) => !retry.includes(task));
    const isRevised = changedFiles.length > 0 || !isDeepStrictEqual(settled.flags, state.terms.flags);
    const at = Date.now();
    appendEvents(folder, [
      { type: 'reopened', at, coordinator: ownIdentity(), retry, limits, pinned, terms: settled, isRevised },
      ...adopted.map((run) => ({ type: 'adopted' as const, at, ...run })),
    ]);
    return { ...folder, terms, changedFiles };
  } finally {
    lock.release();
  }
}

function refuseRetry(state: BacklogState, id: string): void {
  if (!state.places.has(id)) throw new UsageError(`--retry: this backlog has no task "${oneLine(id)}"`);
  const { phase, trouble } = taskOf(state, id);
  if (phase === 'blocked') throw new UsageError(`--retry: task ${id} is blocked. ${trouble?.why} Retry that one.`);
  if (phase !== 'failed' && phase !== 'escalated')
    throw new UsageError(`--retry: task ${id} has neither failed nor escalated`);
}

/** Returns once its runs have ended. With a dead coordinator, this process ends them. */
export async function stopBacklog(folder: BacklogFolder, env: Environment): Promise<BacklogResult> {
  refuseInsideRun('backlog stop', env);
  if (readBacklog(folder).endedAt !== null) {
    throw new UsageError(`backlog ${folder.id} has ended. See \`chaperone backlog report ${folder.id}\`.`);
  }
  writeFileSync(folder.stopRequest, '');
  const state = await followUntil(folder, () => false);
  if (state.endedAt !== null) return describeBacklog(state);
  // No run starts from here on, so a faulty settings file must not stand in the way.
  const terms = unlessUsageError(() => readBacklogTerms(sourceOf(state), state.started.tasks, env)) ?? {};
  return coordinate({ ...folder, terms }, { env });
}

/** Returns once the backlog has ended or is abandoned, a call waits for an answer, or `limit` has passed. */
export async function waitForBacklog(
  folder: BacklogFolder,
  limit = Number.POSITIVE_INFINITY,
  signal?: AbortSignal,
): Promise<BacklogResult> {
  const start = awakeNow();
  const holdsCall = (state: BacklogState): boolean =>
    state.working.some((place) => itemAt(state.tasks, place).live?.held.length);
  return describeBacklog(
    await followUntil(folder, (state) => holdsCall(state) || signal?.aborted === true || awakeNow() - start >= limit),
  );
}

async function followUntil(folder: BacklogFolder, isEnough: (state: BacklogState) => boolean): Promise<BacklogState> {
  const read = followBacklog(folder);
  for (;;) {
    const state = read() ?? readBacklog(folder);
    if (state.endedAt !== null || isEnough(state)) return state;
    // It may have ended, or handed over, between the reading and the look at its process.
    if (isAbandoned(state) && read() === state) return state;
    await sleep(POLL_MS);
  }
}

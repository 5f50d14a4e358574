// What a person does to a stored backlog: resume, stop, wait.

import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { SettingsInput } from '../core/settings.js';
import { refuseInsideRun } from '../landing/only-a-person.js';
import { ownIdentity } from '../runs/claim.js';
import { awakeNow } from '../system/awake-time.js';
import { unlessUsageError } from '../system/unless-usage-error.js';
import { openRepository, tipOf } from '../workspace/branches.js';
import { cannotKeepCost, listSettings, refuseUnfitAgents, refuseUnkeptBudget } from './agents.js';
import { hashFiles, listChangedFiles } from './changed-files.js';
import { BacklogIsLive, claimBacklog, coordinate } from './coordinate.js';
import { refuseCheckedOut } from './create.js';
import { findFinishedByHand } from './finished-by-hand.js';
import { appendEvents } from './journal.js';
import { type LimitsInput, withLimits } from './limits.js';
import { refuseContinued } from './night/succession.js';
import { describeBacklog, isAbandoned, isLive } from './query.js';
import { refuseChangedCheckout } from './readable-branch.js';
import { resettleTerms } from './resettle.js';
import type { BacklogResult } from './result.js';
import type { Asked } from './schedule/events.js';
import { describeUnknown, findObstacleToReturn } from './schedule/requests.js';
import { type BacklogState, taskOf } from './schedule/state.js';
import { isKnown } from './schedule/step.js';
import { itemAt } from './schedule/table.js';
import { type BacklogFolder, followBacklog, readBacklog } from './store.js';
import { refuseUnready } from './temporal/ready.js';
import { jobsByDefault, type OpenedBacklog, readBacklogTerms, sourceOf } from './terms.js';

const POLL_MS = 100;

export interface Reopening extends LimitsInput {
  /** Tasks to try again, or to bring back after a drop. */
  retry?: string[];
  /** Settings for every task from now on, over those of the start. */
  flags?: SettingsInput;
  rehearsal?: boolean;
  /** Refuses to go on if a settings or policy file has changed. Only a person may accept that. */
  keepsFiles?: boolean;
}

export interface ReopenedBacklog extends OpenedBacklog {
  /** The settings and policy files whose changes are now accepted. */
  changedFiles: string[];
}

/** Makes a backlog that has ended, or was abandoned, ready for `coordinate`. Its terms are read anew. With `asked`, a backlog
 * that was stopped goes on only as far as that request needs. */
export async function reopenBacklog(
  folder: BacklogFolder,
  request: Reopening,
  env: Environment,
  asked?: Asked,
): Promise<ReopenedBacklog> {
  refuseInsideRun('backlog resume', env);
  const lock = claimBacklog(folder);
  try {
    refuseContinued(folder);
    const state = readBacklog(folder);
    // Another command has reopened it, and is about to take the lock.
    if (asked && isLive(state)) throw new BacklogIsLive(folder.id, state.coordinator.pid);
    const retry = [...new Set(request.retry)];
    for (const id of retry) refuseRetry(state, id, retry);
    const limits = withLimits(state.limits, request);
    const { settled, terms } = await resettleTerms(state, request, env);
    limits.jobs = settled.given.jobs ?? jobsByDefault({ ...state.started, flags: settled.flags });
    const { project, tasks, fleet } = state.started;
    const settings = listSettings({ project, flags: settled.flags, terms }, tasks, env);
    const isReplaced = request.maxTotalTokens !== undefined && request.maxTotalCost === undefined;
    if (isReplaced && cannotKeepCost(state, settings)) limits.maxTotalCost = null;
    refuseUnkeptBudget(limits, settings);
    if (!fleet && (!asked || asked.request.kind === 'reply')) await refuseUnfitAgents(settings, project, env);
    const pinned = hashFiles(terms);
    const changedFiles = listChangedFiles(state.pinned, pinned);
    if (request.keepsFiles && changedFiles.length > 0) {
      throw new UsageError(
        `${changedFiles.join(', ')} changed since the backlog read it. Ask the user to look at that.`,
      );
    }
    const repository = await openRepository(project, env);
    await tipOf(repository, state.started.branch);
    if (asked || state.mayMoveCheckout) await refuseChangedCheckout(state, repository);
    else await refuseCheckedOut(repository, state.started.branch);
    if (fleet) await refuseUnready(fleet, project, env);
    rmSync(folder.stopRequest, { force: true });
    const adopted = findFinishedByHand(state, folder.state).filter(({ task }) => !retry.includes(task));
    const isRevised = changedFiles.length > 0 || !isDeepStrictEqual(settled.flags, state.terms.flags);
    const staysStopped = asked !== undefined && (state.halt?.cause === 'stopped' || state.staysStopped);
    const at = Date.now();
    appendEvents(folder, [
      {
        type: 'reopened',
        at,
        coordinator: ownIdentity(),
        retry,
        limits,
        pinned,
        terms: settled,
        isRevised,
        staysStopped,
      },
      ...adopted.map((run) => ({ type: 'adopted' as const, at, ...run })),
      ...(asked && !isKnown(state, asked.requestId) ? [{ type: 'asked' as const, at, ...asked }] : []),
    ]);
    return { ...folder, terms, changedFiles };
  } finally {
    lock.release();
  }
}

function refuseRetry(state: BacklogState, id: string, retry: string[]): void {
  const why = state.places.has(id) ? findObstacleToRetry(state, id, retry) : describeUnknown(state, id);
  if (why !== undefined) throw new UsageError(`--retry: ${why}`);
}

function findObstacleToRetry(state: BacklogState, id: string, retry: string[]): string | undefined {
  const { phase, trouble, unrevised } = taskOf(state, id);
  if (phase === 'blocked') return `task ${id} is blocked. ${trouble?.why} Retry that one.`;
  if (unrevised)
    return `task ${id} has its earlier commit on the branch. Use \`chaperone backlog reply\` to change it.`;
  if (['failed', 'escalated', 'unchanged', 'dropped'].includes(phase)) return findObstacleToReturn(state, id, retry);
  return `task ${id} has neither failed nor escalated, and was not dropped`;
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

export async function followUntil(
  folder: BacklogFolder,
  isEnough: (state: BacklogState) => boolean,
): Promise<BacklogState> {
  const read = followBacklog(folder);
  for (;;) {
    const state = read() ?? readBacklog(folder);
    if (state.endedAt !== null || isEnough(state)) return state;
    // It may have ended, or handed over, between the reading and the look at its process.
    if (isAbandoned(state) && read() === state) return state;
    await sleep(POLL_MS);
  }
}

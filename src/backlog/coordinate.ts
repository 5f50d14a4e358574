// A live backlog: observation, step, journal, effects.

import { existsSync, rmSync } from 'node:fs';
import { removeAbandonedWorktrees } from '../checker/in-worktree.js';
import { messageOf, UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { keepAwake } from '../process/keep-awake.js';
import { claim, ownIdentity } from '../runs/claim.js';
import { readQuoted } from '../secrets/quoted.js';
import { bestEffort, bestEffortAsync } from '../system/best-effort.js';
import { openRepository } from '../workspace/branches.js';
import type { GitOptions } from '../workspace/git.js';
import { keepForNextNight } from './branch.js';
import { openEffects } from './effects.js';
import type { Executor } from './executor.js';
import { readInbox, withdrawRequest } from './inbox.js';
import { appendEvents } from './journal.js';
import { localExecutor } from './local/executor.js';
import { findUnrecorded } from './merge.js';
import { announceEnd, announceQuestion } from './notices.js';
import { writeBacklogReports } from './report/publish.js';
import { type BacklogResult, resultOfBacklog } from './result.js';
import type { Stamped } from './schedule/events.js';
import type { BacklogState } from './schedule/state.js';
import { isKnown, type Observation, step } from './schedule/step.js';
import { type BacklogFolder, readBacklog } from './store.js';
import type { OpenedBacklog } from './terms.js';

const TICK_MS = 200;

export interface BacklogHost {
  env: Environment;
  /** Stops the backlog, as `backlog stop` does. */
  signal?: AbortSignal;
  /** Called once the event is in the journal. */
  onEvent?(event: Stamped, state: BacklogState): void;
  /** By default, runs are processes of this machine. */
  executor?: Executor;
}

/** Takes a new, reopened or abandoned backlog to its end. */
export async function coordinate(folder: OpenedBacklog, host: BacklogHost): Promise<BacklogResult> {
  const lock = claimBacklog(folder);
  try {
    const stored = readBacklog(folder);
    const { started } = stored;
    const repository = await openRepository(started.project, host.env);
    const executor = host.executor ?? (await openExecutor(folder, stored, host.env));
    await removeAbandonedWorktrees(folder.state);
    let announcing = Promise.resolve();
    const onEvent: BacklogHost['onEvent'] = (event, state) => {
      if (event.type === 'job_ended')
        announcing = announcing.then(() => bestEffortAsync(announceQuestion(folder, state, event, host.env)));
      host.onEvent?.(event, state);
    };
    const state = await runToEnd({ folder, stored, repository, executor }, { ...host, onEvent }).finally(() =>
      executor.close?.(),
    );
    await announcing;
    // The backlog has ended, and without this the trailers still tell what was merged.
    await bestEffortAsync(keepForNextNight(repository, state));
    rmSync(folder.stopRequest, { force: true });
    lock.release();
    const ended = resultOfBacklog(state, { now: Date.now(), isAbandoned: false });
    const result = { ...ended, warnings: [...ended.warnings, ...publish(ended, started.reports ?? folder.dir)] };
    await announceEnd(folder, state, result, host.env);
    return result;
  } finally {
    lock.release();
  }
}

/** Gives a warning if the reports could not be written. The backlog's result is in its journal all the same. */
function publish(result: BacklogResult, folder: string): string[] {
  try {
    writeBacklogReports(result, folder);
    return [];
  } catch (error) {
    return [`The reports could not be written to ${folder}: ${messageOf(error)}`];
  }
}

async function openExecutor(folder: OpenedBacklog, { started }: BacklogState, env: Environment): Promise<Executor> {
  if (!started.fleet) return localExecutor(folder, started, env);
  const { temporalExecutor } = await import('./temporal/executor.js');
  return temporalExecutor(folder, started, started.fleet, env);
}

export class BacklogIsLive extends UsageError {
  constructor(id: string, pid: string | number) {
    super(`backlog ${id} is running, in process ${pid}. See \`chaperone backlog status ${id}\`.`);
  }
}

export function claimBacklog({ id, claims }: BacklogFolder): { release(): void } {
  const lock = claim(claims, String(process.pid));
  if ('heldBy' in lock) throw new BacklogIsLive(id, lock.heldBy);
  return lock;
}

interface Opened {
  folder: OpenedBacklog;
  stored: BacklogState;
  repository: GitOptions;
  executor: Executor;
}

/** If the journal cannot be written, this rejects and leaves the runs alone, as a crash would. */
async function runToEnd({ folder, stored, repository, executor }: Opened, host: BacklogHost): Promise<BacklogState> {
  const found = await findUnrecorded(repository, stored, folder.state);
  const leaving = new AbortController();
  const isAskedToStop = (): boolean => host.signal?.aborted === true || existsSync(folder.stopRequest);
  let state = stored;
  let clock: NodeJS.Timeout | undefined;
  return new Promise<BacklogState>((resolve, reject) => {
    const { perform, tidied } = openEffects({
      executor,
      repository,
      terms: folder.terms,
      env: host.env,
      quoted: () => readQuoted(folder.quoted),
      leave: leaving.signal,
      observe,
    });

    function orLeave(work: () => void): void {
      if (leaving.signal.aborted) return;
      try {
        work();
      } catch (error) {
        leaving.abort();
        reject(error);
      }
    }

    function observe(observation: Observation): void {
      orLeave(() => {
        const next = step(state, observation, Date.now());
        appendEvents(folder, next.events);
        state = next.state;
        // A watcher's mistake is not the backlog's.
        for (const event of next.events) bestEffort(() => host.onEvent?.(event, state));
        for (const effect of next.effects) perform(effect, state);
        if (state.endedAt !== null) resolve(tidied().then(() => state));
      });
    }

    function look(): void {
      for (const asked of readInbox(folder)) {
        observe({ type: 'asked', ...asked });
        if (isKnown(state, asked.requestId)) withdrawRequest(folder, asked.requestId);
      }
      observe({ type: isAskedToStop() ? 'stop_requested' : 'tick' });
    }

    clock = setInterval(() => orLeave(look), TICK_MS);
    observe({ type: 'taking_over', coordinator: ownIdentity(), found, toStop: isAskedToStop() });
    void keepAwake(host.env, leaving.signal).then((failure) => {
      if (failure) observe({ type: 'may_sleep', why: `Nothing keeps this machine from sleeping: ${failure}` });
    });
  }).finally(() => {
    clearInterval(clock);
    leaving.abort();
  });
}

// The coordinator's side of one activity: finds it or starts it, and follows it to its end.
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, formatDuration, SECOND } from '../../core/duration.js';
import { NO_USAGE } from '../../core/fold.js';
import type { JobWatcher } from '../executor.js';
import type { Progress } from '../schedule/events.js';
import { type Fleet, HEARTBEAT_INTERVAL } from './fleet.js';
import { type Assignment, ATTEMPT, type Heartbeat, type Lost, lost, PROMPT_HEARTBEAT } from './messages.js';
import { causeOf, isError, type Server } from './server.js';

/** A run's own timeout ends it. Temporal only needs to be given one. */
const LONGEST_JOB = 30 * DAY;
/** After this long in the queue, the user is told. */
const SLOW_PICKUP = 3 * SECOND;
/** Milliseconds between two looks at the server, over all the jobs. */
const LOOK_SPACING = 10;

export interface Followed {
  fleet: Fleet;
  server: Server;
  /** Shared by the backlog's jobs: whether a worker has each, by the id of its run. */
  taken: Map<string, boolean>;
  /** Called before the activity is started, and not if it is there already. */
  prepare(): Promise<void>;
  onHeartbeat(heartbeat: Heartbeat): Promise<void>;
}

type Ending = Lost | { kind: 'replied'; payload: unknown };

/** It waits out a server that is away, since the job goes on meanwhile. */
export async function followActivity(job: Assignment, followed: Followed, watcher: JobWatcher): Promise<Ending> {
  const { fleet, server, taken } = followed;
  const { stop, leave, onProgress } = watcher;
  const id = `${job.backlogId}/${job.taskId}/${job.number}`;
  const handle = server.activities.getHandle(id);
  const done = new AbortController();
  const since = performance.now();
  let [isStarted, isCancelled] = [false, false];
  let worker: string | undefined;
  let workersQueue: string | undefined;
  let progress: Progress | undefined;
  let result: Promise<Ending | undefined> | undefined;

  const lose = (why: string): Lost => lost(why, progress !== undefined, progress?.usage ?? NO_USAGE);
  const show = (doing: string, holdUp?: string): void =>
    onProgress({ doing, holdUp, usage: progress?.usage ?? NO_USAGE, held: [] });

  /** False if the server has no such activity. */
  async function look(): Promise<boolean> {
    try {
      const seen = await server.ask(() => handle.describe({ includeHeartbeatDetails: true }));
      const heartbeat = (await seen.getHeartbeatDetails()) as Heartbeat | undefined;
      worker = heartbeat?.worker.name ?? (seen.lastWorkerIdentity || undefined);
      workersQueue = heartbeat?.worker.queue;
      progress = heartbeat?.progress ?? progress;
      taken.set(job.runId, worker !== undefined);
      if (heartbeat) await followed.onHeartbeat(heartbeat);
    } catch (error) {
      if (isError(error, 'ActivityNotFoundError')) return false;
      throw error;
    }
    if (worker)
      onProgress({ usage: NO_USAGE, held: [], ...progress, doing: `${progress?.doing ?? 'starting'} on ${worker}` });
    else if (performance.now() - since < SLOW_PICKUP || [...taken.values()].includes(true)) show('queued');
    else show('waiting for a worker', describeNoWorker(fleet));
    return true;
  }

  async function start(): Promise<void> {
    await followed.prepare();
    await server
      .ask(() =>
        server.activities.start(ATTEMPT, {
          id,
          taskQueue: fleet.taskQueue,
          args: [job],
          startToCloseTimeout: LONGEST_JOB,
          heartbeatTimeout: fleet.heartbeatTimeout,
          idConflictPolicy: 'USE_EXISTING',
          idReusePolicy: 'REJECT_DUPLICATE',
          // The coordinator decides on a retry, so that a lost worker costs the task no attempt.
          retry: { maximumAttempts: 1 },
        }),
      )
      .catch((error: unknown) => {
        if (!isError(error, 'ActivityExecutionAlreadyStartedError')) throw error;
      });
  }

  /** Otherwise the worker hears of a cancellation only with its next heartbeat. */
  async function promptHeartbeat(taskQueue: string): Promise<void> {
    await server.ask(() =>
      server.activities.start(PROMPT_HEARTBEAT, {
        id: `${id}/prompt`,
        taskQueue,
        args: [{ runId: job.runId }],
        scheduleToCloseTimeout: fleet.heartbeatTimeout,
        idConflictPolicy: 'USE_EXISTING',
        retry: { maximumAttempts: 1 },
      }),
    );
  }

  /** Undefined if the connection broke first. */
  async function awaitResult(): Promise<Ending | undefined> {
    try {
      return { kind: 'replied', payload: await server.connection.withAbortSignal(done.signal, () => handle.result()) };
    } catch (error) {
      if (isError(error, 'ActivityExecutionFailedError')) {
        // A last look may still tell which worker had the job, and what it cost.
        await look().catch(rethrowUnlessFromServer);
        return lose(describeFailure(error, worker, fleet));
      }
      rethrowUnlessFromServer(error);
      await sleep(HEARTBEAT_INTERVAL, undefined, { ref: false });
      result = undefined;
      return undefined;
    }
  }

  async function advance(): Promise<Ending | undefined> {
    if (!(await look())) {
      if (isStarted) return lose('The Temporal server no longer knows its job.');
      if (stop.aborted) return lose('It was stopped.');
      await start();
    }
    isStarted = true;
    if (stop.aborted && !isCancelled) {
      // An activity that has just ended cannot be cancelled, and its result is still to be read.
      isCancelled =
        (await server.ask(() => handle.cancel('stopped').then(() => true)).catch(rethrowUnlessFromServer)) ?? false;
      if (isCancelled && workersQueue) await promptHeartbeat(workersQueue).catch(rethrowUnlessFromServer);
    }
    result ??= awaitResult();
    return undefined;
  }

  try {
    for (;;) {
      const ending = await advance().catch((error: unknown) => {
        if (!isError(error, 'ServiceError')) throw error;
        if (!isOutage(error)) throw new Error(`Temporal: ${causeOf(error)}`, { cause: error });
        if (stop.aborted) return lose('It was stopped while the Temporal server was away. Its worker may finish it.');
        show('waiting for the server', `The Temporal server at ${fleet.address} does not answer. The backlog waits.`);
        return undefined;
      });
      if (ending) return ending;
      const pause = Math.max(HEARTBEAT_INTERVAL, taken.size * LOOK_SPACING);
      const ended = await Promise.race([sleep(pause, undefined, { signal: leave }), ...(result ? [result] : [])]);
      if (ended) return ended;
    }
  } finally {
    done.abort();
    taken.delete(job.runId);
  }
}

/** gRPC's codes for cancelled, unknown, deadline exceeded, resource exhausted, internal and unavailable. */
const PASSING_FAULTS: unknown[] = [1, 2, 4, 8, 13, 14];

function isOutage(error: Error): boolean {
  return PASSING_FAULTS.includes((error.cause as { code?: number })?.code);
}

/** For a call that the server may refuse or not answer, where the next look shows what is wrong. */
function rethrowUnlessFromServer(error: unknown): undefined {
  if (isError(error, 'ServiceError') || isError(error, 'ActivityNotFoundError')) return undefined;
  throw error;
}

function describeNoWorker({ address, taskQueue }: Fleet): string {
  return `No worker takes jobs from the queue "${taskQueue}": none runs, or all are busy. The backlog waits. Start one in a clone: chaperone worker --temporal ${address}`;
}

function describeFailure(error: Error, worker = 'a worker', { heartbeatTimeout }: Fleet): string {
  if (isError(error.cause, 'TimeoutFailure'))
    return `Nothing was heard from ${worker} for ${formatDuration(heartbeatTimeout)}.`;
  return isError(error.cause, 'CancelledFailure') ? 'It was stopped.' : `On ${worker}: ${causeOf(error)}`;
}

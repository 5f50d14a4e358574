// `chaperone worker`: takes jobs from Temporal's queue until it is told to end.

import { once } from 'node:events';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Worker } from '@temporalio/worker';
import { stateFolder } from '../../config/folders.js';
import { DAY } from '../../core/duration.js';
import { omit } from '../../core/layout.js';
import type { SettingsInput } from '../../core/settings.js';
import { plural } from '../../core/text.js';
import { createStateFolder } from '../../journal/folders.js';
import { findUnpriced } from '../../run/inputs/lineup.js';
import { bestEffortAsync } from '../../system/best-effort.js';
import { sha256 } from '../../system/hash.js';
import { listSettings, refuseUnfitAgents } from '../agents.js';
import { DEFAULT_LIMITS, defaultJobs, withLimits } from '../limits.js';
import type { JobPlace } from '../local/job-folder.js';
import { settleTerms } from '../terms.js';
import { promptHeartbeat, releaseRun, steerJob, takeJob, type WorkerHost } from './activities.js';
import type { Workplace } from './attempt.js';
import { type Fleet, HEARTBEAT_INTERVAL, isTemporalVariable } from './fleet.js';
import { ATTEMPT, PROMPT_HEARTBEAT, RELEASE, STEER } from './messages.js';
import { endOrphans } from './orphans.js';
import { loadWorker } from './packages.js';
import { refuseUnready } from './ready.js';
import { openRemote } from './remote.js';
import { connectionOptions } from './server.js';

/** Without it, Temporal cancels the jobs as soon as the worker begins to shut down. */
const GRACE = 20 * DAY;

export interface WorkerRequest {
  fleet: Fleet;
  place: JobPlace;
  flags: SettingsInput;
  jobs?: number;
}

export async function runWorker(request: WorkerRequest, host: WorkerHost): Promise<void> {
  const { fleet, place } = request;
  const { env, say } = host;
  withLimits(DEFAULT_LIMITS, { jobs: request.jobs });
  const { Runtime, DefaultLogger, NativeConnection, Worker, Context } = await loadWorker();
  await refuseUnready(fleet, place.project, env);
  const workplace = await openWorkplace(request, host);
  const jobs = request.jobs ?? defaultJobs(workplace.flags.sandbox === true);
  for (const runId of endOrphans(workplace.jobs)) say(`Run ${runId} is stopped: the worker that started it has died.`);

  Runtime.install({
    shutdownSignals: [],
    logger: new DefaultLogger('ERROR', ({ message }) => say(`Temporal: ${message}`)),
    telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } },
  });
  const connection = await NativeConnection.connect(connectionOptions(fleet, env));
  const common = { connection, namespace: fleet.namespace, identity: workplace.worker.name, shutdownGraceTime: GRACE };
  const forJobs = await Worker.create({
    ...common,
    taskQueue: fleet.taskQueue,
    maxConcurrentActivityTaskExecutions: jobs,
    // Temporal would hold a heartbeat back for most of the timeout, though it tells of a held call.
    maxHeartbeatThrottleInterval: HEARTBEAT_INTERVAL,
    activities: { [ATTEMPT]: (input: unknown) => takeJob(input, Context.current(), workplace, host) },
  });
  // Two runs of one task may share a worktree, and the second release would find it claimed by the first.
  let releasing: Promise<void> = Promise.resolve();
  const forAnswers = await Worker.create({
    ...common,
    taskQueue: workplace.worker.queue,
    activities: {
      [STEER]: (input: unknown) => steerJob(input, workplace, host),
      [PROMPT_HEARTBEAT]: (input: unknown) => promptHeartbeat(input, workplace),
      [RELEASE]: (input: unknown) => {
        releasing = bestEffortAsync(releasing).then(() => releaseRun(input, workplace));
        return releasing;
      },
    },
  });
  say(
    `Worker ${workplace.worker.name} takes ${plural(jobs, 'job')} at a time from the queue "${fleet.taskQueue}" at ${fleet.address}.`,
  );
  // A job that is being finished may still hold a call, so the answers are served for longer.
  const working = runUntil(forJobs, host.drain.aborted ? Promise.resolve() : once(host.drain, 'abort'));
  await Promise.all([working, runUntil(forAnswers, working)]);
  await connection.close();
}

function runUntil(worker: Worker, end: Promise<unknown>): Promise<void> {
  const running = worker.run();
  const shutDown = (): void => void (worker.getState() === 'RUNNING' && worker.shutdown());
  end.then(shutDown, shutDown);
  return running;
}

async function openWorkplace({ fleet, place, flags }: WorkerRequest, { env, say }: WorkerHost): Promise<Workplace> {
  const source = { ...place, flags };
  const settled = await settleTerms(source, [], env);
  const settings = listSettings({ ...settled, project: place.project }, [], env);
  await refuseUnfitAgents(settings, place.project, env);
  for (const warning of settled.warnings) say(`Warning: ${warning}`);
  const state = stateFolder(env);
  createStateFolder(state);
  // The same after a restart, so that what was sent to this worker meanwhile still finds it.
  const name = `${hostname()}-${sha256(`${state}\0${place.project}`).slice(0, 6)}`;
  return {
    place,
    state,
    jobs: join(state, 'worker'),
    beats: new Map(),
    worker: { name, queue: `${fleet.taskQueue}@${name}` },
    remote: await openRemote(place.project, fleet.remote, env),
    flags: settled.flags,
    terms: settled.terms,
    unpriced: findUnpriced(settings),
    env: omit(env, isTemporalVariable),
    withheld: omit(env, (name) => !isTemporalVariable(name)),
  };
}

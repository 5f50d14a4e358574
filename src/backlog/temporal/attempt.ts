// A worker's side of one job: fetches its base, runs it as a local backlog would, and pushes its work.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import type { Environment } from '../../core/layout.js';
import type { SettingsInput } from '../../core/settings.js';
import { runFolder } from '../../journal/folders.js';
import { shrinkWorktree } from '../../landing/shrink.js';
import { hideInBytes } from '../../secrets/occurrences.js';
import { bestEffortAsync } from '../../system/best-effort.js';
import { NO_COST_ON_WORKER } from '../agents.js';
import type { Job, JobWatcher, Outcome } from '../executor.js';
import { lowest } from '../limits.js';
import { localExecutor } from '../local/executor.js';
import type { JobPlace } from '../local/job-folder.js';
import type { BacklogTerms } from '../terms.js';
import type { Heartbeats } from './heartbeats.js';
import { type Assignment, lost, type RemoteOutcome, type Reply, type WorkerAddress } from './messages.js';
import { adoptJob } from './orphans.js';
import { type Remote, refsOf } from './remote.js';
import { readRunFiles } from './run-files.js';

/** All that a worker brings to a job. */
export interface Workplace {
  worker: WorkerAddress;
  place: JobPlace;
  remote: Remote;
  flags: SettingsInput;
  terms: BacklogTerms;
  /** The title of one of its agents that reports no cost. */
  unpriced?: string;
  state: string;
  /** A folder for each job that is under way. */
  jobs: string;
  /** The heartbeats of those jobs, each with the id of its run. */
  beats: Map<Heartbeats, string>;
  /** For the runs. */
  env: Environment;
  /** The worker's other variables. */
  withheld: Environment;
}

export async function runAttempt(
  assignment: Assignment,
  workplace: Workplace,
  { secrets, ...watcher }: JobWatcher & { secrets: string[] },
): Promise<Reply> {
  const { worker, place, remote, state, jobs, terms, env, withheld } = workplace;
  const { runId, base, prefix, continues } = assignment;
  if (prefix !== remote.prefix)
    throw new Error(
      `the backlog is for the folder /${prefix} of the repository, and this worker is in /${remote.prefix}`,
    );
  if (assignment.maxCost !== null && workplace.unpriced !== undefined) {
    throw new Error(
      `${NO_COST_ON_WORKER} ${workplace.unpriced}, which reports none. Give the backlog --max-total-tokens or --max-tokens instead.`,
    );
  }
  const refs = refsOf(assignment);
  // Also where the base is here already: a clone of another remote could do the work, and never deliver it.
  await remote.expect(refs.own);
  await remote.get(refs.own, base);
  if (continues?.handBack) await remote.get(refs.earlier, continues.handBack.work);
  try {
    adoptJob(join(jobs, runId));
    const local = await localExecutor({ state, runs: jobs, terms }, place, env, withheld).run(
      jobFrom(assignment, workplace),
      watcher,
    );
    // The coordinator cannot reach this disk, and the task's next run may go to another worker.
    if (local.kind === 'ended' && !local.work) await bestEffortAsync(shrinkWorktree(runFolder(state, runId)));
    // A run leaves the paths in its journal whole, and these files leave the machine.
    const files = readRunFiles(runFolder(state, runId), (bytes) => hideInBytes(bytes, secrets));
    return { worker, files, outcome: await deliver(local, assignment, workplace) };
  } finally {
    rmSync(join(jobs, runId), { recursive: true, force: true });
  }
}

async function deliver(outcome: Outcome, job: Assignment, { remote, worker }: Workplace): Promise<RemoteOutcome> {
  if (outcome.kind === 'lost') return { ...outcome, why: `On ${worker.name}: ${outcome.why}` };
  const work = outcome.work?.commit ?? null;
  try {
    if (work !== null) await remote.replace(refsOf(job).own, job.base, work);
    return { ...outcome, work, needsRecheck: outcome.work?.checkedTree === undefined };
  } catch (error) {
    return lost(`Its work passed on ${worker.name}, which ${messageOf(error)}`, true, outcome.result.usage);
  }
}

function jobFrom({ protocol, prefix, ...job }: Assignment, { flags }: Workplace): Job {
  return {
    ...job,
    flags,
    maxCost: lowest(job.maxCost, flags.maxCost) ?? null,
    maxTokens: lowest(job.maxTokens, flags.maxTokens),
  };
}

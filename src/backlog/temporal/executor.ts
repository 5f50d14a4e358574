// Hands each job to whichever worker takes it from Temporal's queue.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '../../core/duration.js';
import { parseObject } from '../../core/fields.js';
import type { Environment } from '../../core/layout.js';
import { runFolder } from '../../journal/folders.js';
import { announceHeld } from '../../runs/notices.js';
import { writeAtomically } from '../../system/atomic.js';
import { bestEffortAsync } from '../../system/best-effort.js';
import { ifExists, rethrowUnlessSystemError } from '../../system/expected-errors.js';
import { treeOf } from '../../workspace/trees.js';
import { prepareCheckTerms } from '../check-terms.js';
import type { Executor, Job, JobWatcher, Outcome } from '../executor.js';
import { destinationsOfOpened } from '../notices.js';
import type { BacklogStarted } from '../schedule/events.js';
import { gatherBacklogSecrets } from '../secrets.js';
import { readBacklog } from '../store.js';
import type { OpenedBacklog } from '../terms.js';
import type { Fleet } from './fleet.js';
import { followActivity } from './follow.js';
import { maskJob } from './masking.js';
import { type Heartbeat, isCommit, PROTOCOL, RELEASE, type Reply } from './messages.js';
import { unpackReply } from './payload.js';
import { openRelay } from './relay.js';
import { backlogRefs, openRemote, refsOf } from './remote.js';
import { storeRunFiles } from './run-files.js';
import { openServer } from './server.js';

/** What is kept of a reply, so that a later coordinator needs neither the server nor the remote for it. */
type Receipt = Pick<Reply, 'outcome'> & Partial<Pick<Reply, 'worker'>>;

export async function temporalExecutor(
  folder: OpenedBacklog,
  started: BacklogStarted,
  fleet: Fleet,
  env: Environment,
): Promise<Executor> {
  const { project } = started;
  const remote = await openRemote(project, fleet.remote, env);
  const checkTermsFor = await prepareCheckTerms({ ...folder, repository: remote.repository, started }, env);
  const server = await openServer(fleet, env);
  const taken = new Map<string, boolean>();
  /** The jobs that a worker may still have. Their refs must stay. */
  const unfinished = new Set<string>();
  /** Refs are removed beside the work, one job's after another's. */
  let tidying = Promise.resolve();

  const receiptPath = (runId: string): string => join(folder.runs, runId, 'receipt.json');
  const readReceipt = (runId: string): Receipt | undefined =>
    ifExists(() => parseObject(readFileSync(receiptPath(runId), 'utf8')) as Receipt | undefined);

  async function maskMessage(text: string): Promise<string> {
    const state = readBacklog(folder);
    return (await gatherBacklogSecrets(state, state.base, env)).mask(text);
  }

  async function delegate(job: Job, watcher: JobWatcher): Promise<Receipt> {
    const { flags, keepsTerms, ...shared } = maskJob(job, folder);
    const refs = refsOf(job);
    const run = runFolder(folder.state, job.runId);
    const earlier = job.continues?.handBack?.work;
    const announced = new Set<number>();
    let relay: ReturnType<typeof openRelay> | undefined;

    async function onHeartbeat({ worker, progress }: Heartbeat): Promise<void> {
      if (!progress) return;
      // Without a relay the job still goes on, and can be answered on its worker.
      relay ??= openRelay(run, worker, server, maskMessage).catch(rethrowUnlessSystemError);
      if (!(await relay)) return;
      for (const held of progress.held.filter(({ callId }) => !announced.has(callId))) {
        announced.add(held.callId);
        const audience = { folder: run, destinations: destinationsOfOpened(folder, started, env), env };
        const about = { runId: job.runId, project, task: job.title };
        void bestEffortAsync(announceHeld(audience, about, { ...held, at: Date.now() }, watcher.leave));
      }
    }

    const prepare = (): Promise<void> =>
      remote.put({ [refs.own]: job.base, ...(earlier && { [refs.earlier]: earlier }) });
    const assignment = { ...shared, protocol: PROTOCOL, prefix: remote.prefix } as const;
    const ending = await followActivity(assignment, { fleet, server, taken, prepare, onHeartbeat }, watcher).finally(
      async () => (await relay)?.close(),
    );
    if (ending.kind === 'lost') return { outcome: ending };

    const reply = await unpackReply(ending.payload);
    const { worker, outcome } = reply;
    if (outcome.kind === 'ended' && outcome.work !== null) {
      if (!isCommit(outcome.work)) throw new Error(`the worker ${worker.name} named no commit as its work`);
      await remote.get(refs.own, outcome.work);
    }
    storeRunFiles(reply, { folder: run, project, reports: join(folder.runs, job.runId) });
    writeAtomically(receiptPath(job.runId), JSON.stringify({ worker, outcome }));
    return { worker, outcome };
  }

  return {
    async run(job, watcher): Promise<Outcome> {
      unfinished.add(job.runId);
      const { outcome } = readReceipt(job.runId) ?? (await delegate(job, watcher).catch(giveUp));
      unfinished.delete(job.runId);
      // What a failed removal leaves is removed at the end.
      tidying = tidying.then(() => bestEffortAsync(remote.remove(...Object.values(refsOf(job)))));
      if (outcome.kind === 'lost') return outcome;
      if (outcome.work === null) return { ...outcome, work: null };
      const checkedTree = outcome.needsRecheck ? undefined : await treeOf(remote.repository, outcome.work);
      return { ...outcome, work: { commit: outcome.work, checkedTree, terms: checkTermsFor(job) } };

      function giveUp(error: unknown): never {
        if (!watcher.leave.aborted) unfinished.delete(job.runId);
        throw error;
      }
    },

    /** The worker removes the worktree when it reads this, which may be after its next start. */
    async release({ runIds }): Promise<void> {
      for (const runId of runIds) {
        const { worker, outcome } = readReceipt(runId) ?? {};
        if (!worker || outcome?.kind !== 'ended' || outcome.work === null) continue;
        const args = [{ runId, work: outcome.work }];
        await server.ask(() =>
          server.activities.start(RELEASE, {
            id: `${folder.id}/release/${runId}`,
            taskQueue: worker.queue,
            args,
            scheduleToCloseTimeout: 7 * DAY,
            idConflictPolicy: 'USE_EXISTING',
            retry: { maximumAttempts: 1 },
          }),
        );
      }
    },

    async close(): Promise<void> {
      await tidying;
      if (unfinished.size === 0) await bestEffortAsync(remote.remove(backlogRefs(folder.id)));
      await server.connection.close();
    },
  };
}

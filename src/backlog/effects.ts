// Carries out what the scheduler decides. Each effect that it waits for ends in one observation.

import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stateFolder } from '../config/folders.js';
import { SECOND } from '../core/duration.js';
import { messageOf } from '../core/errors.js';
import { NO_USAGE } from '../core/fold.js';
import type { Environment } from '../core/layout.js';
import { createMask } from '../core/mask.js';
import type { Secret } from '../core/secret-values.js';
import { oneLine } from '../core/text.js';
import { countTokens } from '../core/usage.js';
import { bestEffortAsync } from '../system/best-effort.js';
import { tipOf } from '../workspace/branches.js';
import type { GitOptions } from '../workspace/git.js';
import { publishRebuild, readBranch } from './branch.js';
import { type CheckTermsFor, prepareCheckTerms } from './check-terms.js';
import type { Executor, Outcome } from './executor.js';
import { digestOf, jobOf, listPathOf } from './job.js';
import { mergeWorks, rangeOfTask, type Work } from './merge.js';
import { acceptedWorks, withCurrentTerms } from './merge-terms.js';
import { rehearseBacklog } from './rehearse.js';
import type { Effect } from './schedule/draft.js';
import type { Progress } from './schedule/events.js';
import { type BacklogState, headOf, nextReady, taskOf } from './schedule/state.js';
import type { Observation } from './schedule/step.js';
import type { BacklogTerms } from './terms.js';

const ASKS = 3;

interface Means {
  executor: Executor;
  repository: GitOptions;
  terms: BacklogTerms;
  env: Environment;
  /** The secrets that the list and the replies quote. A reply may add to them. */
  quoted(): Secret[];
  /** Aborted when the coordinator goes away. */
  leave: AbortSignal;
  observe(observation: Observation): void;
}

export interface Effects {
  perform(effect: Effect, state: BacklogState): void;
  /** Resolves once the worktrees of ended attempts have been shrunk. */
  tidied(): Promise<void>;
}

export function openEffects({ executor, repository, terms, env, quoted, leave, observe }: Means): Effects {
  const [runs, merges] = [new AbortController(), new AbortController()];
  setMaxListeners(0, runs.signal, leave);
  /** The passing work of the tasks in flight. A new coordinator gets it from the executor again. */
  const works = new Map<string, Work>();

  /** Each stops the run of one task. */
  const drops = new Map<string, AbortController>();
  const dropOf = (task: string): AbortController =>
    drops.get(task) ?? (drops.set(task, new AbortController()).get(task) as AbortController);
  const queueHost = { env, signal: AbortSignal.any([merges.signal, leave]) };

  let tidying = Promise.resolve();
  /** The tasks of one rebuild share these. */
  let checkTermsFor: CheckTermsFor | undefined;

  function rehearse(state: BacklogState): Promise<Observation> {
    const mask = createMask(env);
    const onProgress = (line: string): void => observe({ type: 'rehearsing', doing: oneLine(mask(line), 300) });
    return rehearseBacklog(state, terms, {
      env,
      quoted: quoted(),
      signal: AbortSignal.any([runs.signal, leave]),
      onProgress,
    }).then(
      (digest) => ({ type: 'rehearsed', ...digest }),
      (error: unknown) => ({
        type: 'rehearsal_given_up',
        why: `Cannot try the checks in a copy: ${oneLine(mask(messageOf(error)), 500)}`,
      }),
    );
  }

  async function run(task: string, state: BacklogState): Promise<Observation> {
    const runId = taskOf(state, task).runs.at(-1)?.runId ?? '';
    // A reply may take up a worktree that is still being shrunk.
    if (taskOf(state, task).continues) await tidying;
    const outcome = await askExecutor(
      task,
      state,
      reportChanges((progress) => observe({ type: 'progress', task, runId, ...progress })),
    );
    drops.delete(task);
    if (outcome.kind === 'lost') {
      const { usage, ...ending } = outcome;
      return { type: 'job_ended', task, runId, usage, ending };
    }
    const { result, work, resetAt, unmergeable } = outcome;
    if (work) works.set(task, { task, runId, ...work });
    const digest = digestOf({ ...result, summary: unmergeable ?? result.summary }, listPathOf(state.started));
    const ending = {
      kind: 'ended',
      digest,
      work: work?.commit ?? null,
      resetAt,
      ...(unmergeable && { isUnmergeable: true }),
    } as const;
    return { type: 'job_ended', task, runId, usage: result.usage, ending };
  }

  /** Asking again is harmless, and it saves a finished run from a passing fault of git or the network. */
  async function askExecutor(
    task: string,
    state: BacklogState,
    onProgress: (progress: Progress) => void,
  ): Promise<Outcome> {
    const { live, runs: earlier } = taskOf(state, task);
    let began = live !== undefined || earlier.at(-1)?.endedAt !== undefined;
    const watch = (progress: Progress): void => {
      began = true;
      onProgress(progress);
    };
    const stop = AbortSignal.any([runs.signal, dropOf(task).signal]);
    for (let asked = 1; ; asked++) {
      try {
        const job = jobOf(state, task, state.rebuild ? headOf(state) : await tipOf(repository, state.started.branch));
        return await executor.run(job, { stop, leave, isFollowed: nextReady(state) !== undefined, onProgress: watch });
      } catch (error) {
        if (asked === ASKS || leave.aborted)
          return { kind: 'lost', why: oneLine(messageOf(error), 500), began, usage: NO_USAGE };
        await sleep((asked * SECOND) / 2);
      }
    }
  }

  async function merge(tasks: string[], state: BacklogState): Promise<Observation> {
    const batch: Work[] = [];
    for (const task of tasks) {
      if (!taskOf(state, task).isRequeued) batch.push(works.get(task) as Work);
      else {
        checkTermsFor ??= await prepareCheckTerms(
          { repository, started: state.started, terms, state: stateFolder(env) },
          env,
        );
        batch.push(...(await acceptedWorks(task, state, repository, checkTermsFor)));
      }
    }
    return mergeWorks(repository, state, withCurrentTerms(batch, state, terms, env), {
      ...queueHost,
      quoted: quoted(),
    });
  }

  function inQueue(failure: string, work: Promise<Observation>): void {
    const giveUp = (error: unknown): Observation => ({
      type: 'merge_given_up',
      why: `${failure}: ${oneLine(messageOf(error), 800)}`,
    });
    void work.catch(giveUp).then(observe);
  }

  function shrink(runId: string): void {
    tidying = tidying.then(() => bestEffortAsync(executor.shrink?.(runId) ?? Promise.resolve()));
  }

  async function release(task: string, state: BacklogState): Promise<Observation> {
    const { runs, merged, accepted, held } = taskOf(state, task);
    // A person may have resumed the last run, and merged that one.
    const runIds = [
      ...new Set([(merged ?? accepted ?? held)?.runId || [], runs.map(({ runId }) => runId).reverse()].flat()),
    ];
    const mergedInto = rangeOfTask(state, task);
    works.delete(task);
    // A worktree that is being shrunk is locked.
    await tidying;
    const ask = (): Promise<void> => executor.release({ taskId: task, runIds, mergedInto });
    // A worktree that stays is no reason to hold the backlog up: `chaperone clean` removes it.
    await bestEffortAsync(ask().catch(ask));
    return { type: 'released', task };
  }

  function perform(effect: Effect, state: BacklogState): void {
    if (!state.rebuild) checkTermsFor = undefined;
    if (effect.type === 'stop_runs') runs.abort();
    else if (effect.type === 'stop_merge') merges.abort();
    else if (effect.type === 'shrink') shrink(effect.runId);
    else if (effect.type === 'rehearse') void rehearse(state).then(observe);
    else if (effect.type === 'stop_run') dropOf(effect.task).abort();
    else if (effect.type === 'merge') inQueue('Cannot merge', merge(effect.tasks, state));
    else if (effect.type === 'read_branch') inQueue('Cannot read the branch', readBranch(repository, state, queueHost));
    else if (effect.type === 'publish') inQueue('Cannot move the branch', publishRebuild(repository, state, queueHost));
    else void (effect.type === 'run' ? run : release)(effect.task, state).then(observe);
  }

  return { perform, tidied: () => tidying };
}

/** Token counts are worth a line of the journal only where there is no cost to go by. */
function reportChanges(report: (progress: Progress) => void): (progress: Progress) => void {
  let last = '';
  return (progress) => {
    const key = JSON.stringify([progress.doing, progress.usage.costUsd ?? countTokens(progress.usage), progress.held]);
    if (key !== last) report(progress);
    last = key;
  };
}

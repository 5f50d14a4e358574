import { NO_USAGE } from '../../core/fold.js';
import type { Environment } from '../../core/layout.js';
import type { Reason } from '../../core/verdict.js';
import type { RunFolder } from '../../journal/folders.js';
import { readJournal, readView } from '../../journal/read.js';
import { checkTermsOf, openEndedRun } from '../../landing/ended-run.js';
import { TASK_TRAILER } from '../../landing/trailers.js';
import { commitOfRun } from '../../landing/work.js';
import { untilEnded } from '../../runs/follow.js';
import { openRepository } from '../../workspace/branches.js';
import { SubmoduleChanged } from '../../workspace/store/stored-change.js';
import type { Job, Outcome } from '../executor.js';
import { removeUnusedWorktree } from './worktrees.js';

/** These say nothing of the task, and another run may fare better. A failed setup would only fail again. */
const LOSSES: Reason[] = ['supervisor_lost', 'internal_error'];

interface EndedJob {
  job: Job;
  folder: RunFolder;
  project: string;
  /** What its process said as it went. */
  loss: string | undefined;
}

/** Reads a job whose process is gone. It can be done any number of times. */
export async function outcomeOf({ job, folder, project, loss }: EndedJob, env: Environment): Promise<Outcome> {
  if (!readView(folder)) {
    await removeUnusedWorktree(folder, project, env);
    return { kind: 'lost', why: loss ?? 'Its process ended before the run began.', began: false, usage: NO_USAGE };
  }
  // If its process was killed, the reaper may still be closing it.
  await untilEnded(folder, env);
  const run = await openEndedRun(folder, env);
  const { result } = run;
  // `chaperone stop` on one run is a person's decision. A signal comes from the coordinator, or from a shutdown.
  const isLoss = LOSSES.includes(result.reason) && !run.view.ending?.isSetupFailure;
  if (isLoss || (result.reason === 'interrupted' && loss !== undefined)) {
    return { kind: 'lost', why: loss ?? result.summary, began: true, usage: result.usage };
  }
  if (result.verdict !== 'PASS') {
    return {
      kind: 'ended',
      result,
      work: null,
      resetAt: result.reason === 'provider_unavailable' ? lastReset(folder) : null,
    };
  }
  try {
    const trailers = job.taskKey === undefined ? undefined : { [TASK_TRAILER]: job.taskKey };
    const work = await commitOfRun(await openRepository(project, env), run, { title: job.title, trailers });
    return { kind: 'ended', result, work: { ...work, terms: checkTermsOf(run, env) }, resetAt: null };
  } catch (error) {
    if (!(error instanceof SubmoduleChanged)) throw error;
    const unmergeable = `It passed, but ${error.message} That is ${result.worktree?.path}.`;
    return { kind: 'ended', result, work: null, resetAt: null, unmergeable };
  }
}

function lastReset(folder: RunFolder): number | null {
  let resetAt: number | null = null;
  for (const event of readJournal(folder)) if (event.type === 'provider_fault') resetAt = event.resetAt;
  return resetAt;
}

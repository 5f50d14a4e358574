// What a worker does for a coordinator.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '@temporalio/activity';
import * as z from 'zod';
import { messageOf } from '../../core/errors.js';
import type { Environment } from '../../core/layout.js';
import { createMask, maskValue } from '../../core/mask.js';
import { clip, oneLine } from '../../core/text.js';
import { runFolder } from '../../journal/folders.js';
import { sendControl } from '../../runs/steer.js';
import { gatherSecrets } from '../../secrets/known.js';
import { bestEffortAsync } from '../../system/best-effort.js';
import { removeMergedWorktrees } from '../local/worktrees.js';
import type { Progress } from '../schedule/events.js';
import { runAttempt, type Workplace } from './attempt.js';
import { startHeartbeats } from './heartbeats.js';
import {
  assignmentSchema,
  type Heartbeat,
  promptSchema,
  type RemoteOutcome,
  releaseSchema,
  steeringSchema,
} from './messages.js';
import { packReply } from './payload.js';

export interface WorkerHost {
  env: Environment;
  /** Take no further job, and return when those under way have ended. */
  drain: AbortSignal;
  /** End those too. They go to other workers. */
  stop: AbortSignal;
  /** One line for the log. It holds untrusted text. */
  say(line: string): void;
}

const NEVER = new AbortController().signal;

export async function takeJob(
  input: unknown,
  context: Pick<Context, 'cancellationSignal' | 'heartbeat' | 'info'>,
  workplace: Workplace,
  { env, stop, say }: WorkerHost,
): Promise<string[]> {
  const { mask, certain, search } = gatherSecrets({ project: workplace.place.project, env });
  const { worker, beats } = workplace;
  const heartbeats = startHeartbeats(context.info.heartbeatTimeoutMs ?? 0, (progress) =>
    context.heartbeat(maskValue<Heartbeat>({ worker, progress: progress && shorten(progress) }, mask)),
  );
  try {
    const job = read(assignmentSchema, input);
    beats.set(heartbeats, job.runId);
    await search();
    say(`Run ${job.runId} starts, for task ${job.taskId} of backlog ${job.backlogId}: ${job.title}`);
    const reply = await runAttempt(job, workplace, {
      secrets: certain().map(({ value }) => value),
      leave: NEVER,
      stop: AbortSignal.any([stop, context.cancellationSignal]),
      onProgress: heartbeats.report,
    });
    const outcome = maskValue(reply.outcome, mask);
    const isUnwanted = context.cancellationSignal.aborted;
    say(`Run ${job.runId} ${isUnwanted ? 'was stopped or given up by its coordinator' : describe(outcome)}`);
    return await packReply({ ...reply, outcome });
  } catch (error) {
    const problem = mask(messageOf(error));
    say(`A job failed: ${problem}`);
    // A new error, since Temporal stores the stack and the causes too.
    throw new Error(problem);
  } finally {
    heartbeats.stop();
    beats.delete(heartbeats);
  }
}

/** Gives what kept the command from being carried out, or null. Only a worker's own jobs can be steered. */
export async function steerJob(
  input: unknown,
  { state, jobs }: Workplace,
  { env }: WorkerHost,
): Promise<string | null> {
  const { runId, control } = read(steeringSchema, input);
  if (!existsSync(join(jobs, runId))) return 'the run has ended';
  const problem = await sendControl(runFolder(state, runId), control).catch(messageOf);
  return problem === undefined ? null : createMask(env)(problem);
}

/** A job learns that it is cancelled only from the answer to a heartbeat. */
export async function promptHeartbeat(input: unknown, { beats }: Workplace): Promise<void> {
  const { runId } = read(promptSchema, input);
  for (const [heartbeats, id] of beats) if (id === runId) heartbeats.beat();
}

/** The work's own commit stands for the branch, which is not in this repository. */
export async function releaseRun(input: unknown, { state, env }: Workplace): Promise<void> {
  const { runId, work } = read(releaseSchema, input);
  // A worktree that stays does no harm: `chaperone clean` removes it.
  await bestEffortAsync(
    removeMergedWorktrees({ taskId: '', runIds: [runId], mergedInto: `${work}^..${work}` }, state, env),
  );
}

function read<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const { data, error } = schema.safeParse(input);
  if (error) throw new Error(`cannot read the request: ${oneLine(z.prettifyError(error), 300)}`);
  return data;
}

/** A heartbeat is a payload too. */
function shorten({ held, ...rest }: Progress): Progress {
  return { ...rest, held: held.slice(0, 10).map((each) => ({ ...each, call: clip(each.call, 20_000) })) };
}

function describe(outcome: RemoteOutcome): string {
  return outcome.kind === 'lost' ? `is lost. ${outcome.why}` : `ended: ${outcome.result.summary}`;
}

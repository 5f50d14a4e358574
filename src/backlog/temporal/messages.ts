// All that a coordinator and a worker say to each other. Each side checks what it reads.

import * as z from 'zod';
import { AGENT_NAMES } from '../../core/agent-names.js';
import type { CheckResult, Usage } from '../../core/result.js';
import type { Outcome } from '../executor.js';
import type { Progress } from '../schedule/events.js';

/** Raise it when an older worker or coordinator could misread a message. */
export const PROTOCOL = 2;

/** The names of the activities. The first is on the shared queue, and the others on a worker's own. */
export const ATTEMPT = 'chaperone-attempt';
export const STEER = 'chaperone-steer';
export const RELEASE = 'chaperone-release';
export const PROMPT_HEARTBEAT = 'chaperone-prompt-heartbeat';

/** These become parts of paths, refs and git's arguments. */
const id = z.string().regex(/^[0-9a-f]{12}$/);
const commit = z.string().regex(/^[0-9a-f]{40,64}$/);

/** The worker reads only these fields of a failed check. */
const told = z.object({ command: z.string(), outputTail: z.string() });
const failure = z.custom<CheckResult>((value) => told.safeParse(value).success);

/** A job without the coordinator's settings. */
export const assignmentSchema = z.object({
  protocol: z.literal(PROTOCOL, 'the coordinator and this worker run different releases of Chaperone'),
  backlogId: id,
  taskId: z.string(),
  number: z.int(),
  runId: id,
  title: z.string(),
  taskKey: z
    .string()
    .regex(/^[0-9a-f.]{1,64}$/)
    .optional(),
  prompt: z.string(),
  message: z.string().optional(),
  base: commit,
  checks: z.array(z.string()),
  maxCost: z.number().nullable(),
  maxTokens: z.int().optional(),
  /** It only chooses among the agents that the worker's own settings name. */
  spentAgents: z.array(z.enum(AGENT_NAMES)).optional(),
  /** The project's folder from the repository's root. */
  prefix: z.string(),
  continues: z
    .object({
      runId: id.optional(),
      handBack: z
        .object({
          work: commit,
          conflicts: z.array(z.string()),
          failures: z.array(failure),
          others: z.array(z.string()).optional(),
        })
        .optional(),
    })
    .optional(),
});
export type Assignment = z.infer<typeof assignmentSchema>;

/** `pause` is left out, as `resume` needs the run's journal. So is `always`: a worker's policy is its own. */
export const steeringSchema = z.object({
  runId: id,
  control: z.union([
    z.strictObject({ action: z.enum(['approve', 'deny']), callId: z.int().optional(), text: z.string().optional() }),
    z.strictObject({ action: z.literal('send'), text: z.string() }),
    z.strictObject({ action: z.enum(['nudge', 'restart', 'stop']) }),
  ]),
});

export const promptSchema = z.object({ runId: id });

export const releaseSchema = z.object({ runId: id, work: commit });

export interface WorkerAddress {
  /** For people. */
  name: string;
  /** The task queue that only this worker polls. */
  queue: string;
}

export interface Heartbeat {
  worker: WorkerAddress;
  /** Left out until the run has begun. */
  progress?: Progress;
}

export type Lost = Extract<Outcome, { kind: 'lost' }>;

/** An outcome whose work is only a commit. The terms on which a merged tree is checked are the coordinator's own. */
export type RemoteOutcome =
  Lost | (Omit<Extract<Outcome, { kind: 'ended' }>, 'work'> & { work: string | null; needsRecheck?: boolean });

export interface Reply {
  worker: WorkerAddress;
  outcome: RemoteOutcome;
  /** The run's files, by their names in `RunFolder`. */
  files: Record<string, string>;
}

export function lost(why: string, began: boolean, usage: Usage): Lost {
  return { kind: 'lost', why, began, usage };
}

export function isCommit(text: string): boolean {
  return commit.safeParse(text).success;
}

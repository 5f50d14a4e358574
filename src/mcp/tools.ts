import * as z from 'zod';
import { homeFolder, stateFolder } from '../config/folders.js';
import { SECOND } from '../core/duration.js';
import type { RunView } from '../core/fold.js';
import { judge } from '../policy/judge.js';
import { SHELL_TOOL } from '../profiles/actions.js';
import { waitForRuns } from '../runs/follow.js';
import { digestSchema, headlineOf, headlineSchema } from './digest.js';
import { findOwnRun, listOwnRuns, readOwnRun, steerOwnRun } from './runs.js';
import { startRun } from './start.js';
import { ACTS, DEFAULT_WAIT_SECONDS, defineTool, digest, READS, runId, type Tool, text } from './tool.js';
import { WISHES_SHAPE } from './wishes.js';

export const TOOLS: Record<string, Tool> = {
  start_run: defineTool({
    title: 'Start a supervised run',
    description:
      "Hand a coding task to another agent, which works in this project under the user's policy until the user's checks pass. " +
      'Returns a runId at once; follow it with wait_run. The run outlives this conversation. The policy and the checks are fixed.',
    inputSchema: z.strictObject({
      task: text.describe('The goal, the files and what done means. The agent sees nothing of this conversation.'),
      ...WISHES_SHAPE,
    }),
    outputSchema: digestSchema,
    annotations: ACTS,
    async call(terms, { task, ...wishes }) {
      return digest(terms, await readOwnRun(terms, (await startRun(terms, task, wishes)).id));
    },
  }),

  wait_run: defineTool({
    title: 'Wait for a run',
    description:
      'Wait until the run ends, a call of its waits for answer_run, or the time is up. ' +
      'While verdict is null the run goes on: call this again.',
    inputSchema: z.strictObject({
      runId,
      seconds: z.number().min(0).max(3600).default(DEFAULT_WAIT_SECONDS).describe('Keep it under your tool timeout.'),
    }),
    outputSchema: digestSchema,
    annotations: READS,
    async call(terms, { runId, seconds }, signal) {
      const [view] = await waitForRuns([findOwnRun(terms, runId)], terms.env, seconds * SECOND, signal);
      return digest(terms, view as RunView);
    },
  }),

  get_run: defineTool({
    title: 'Look at a run',
    description: 'Where a run stands now, or its verdict, checks and changes once it has ended. Does not wait.',
    inputSchema: z.strictObject({ runId }),
    outputSchema: digestSchema,
    annotations: READS,
    call: async (terms, { runId }) => digest(terms, await readOwnRun(terms, runId)),
  }),

  list_runs: defineTool({
    title: 'List runs',
    description: "This project's runs, newest first, those of earlier conversations included.",
    inputSchema: z.strictObject({ limit: z.int().min(1).max(100).default(10) }),
    outputSchema: z.object({ runs: z.array(headlineSchema), total: z.number() }),
    annotations: READS,
    async call(terms, { limit }) {
      const runs = await listOwnRuns(terms);
      return { runs: runs.slice(0, limit).map(headlineOf), total: runs.length };
    },
  }),

  answer_run: defineTool({
    title: 'Answer a held call',
    description:
      "Approve or deny one call in a run's pending list. The policy holds such calls for a person: approve only what the user has allowed. " +
      'The answer covers that call alone, and a call that the policy denies cannot be approved. For a question, approve with a message.',
    inputSchema: z.strictObject({
      runId,
      callId: z.int().min(0).describe('From pending.'),
      answer: z.enum(['approve', 'deny']),
      message: text.optional().describe('What to tell the agent with it.'),
    }),
    outputSchema: digestSchema,
    annotations: ACTS,
    call: async (terms, { runId, callId, answer, message }) =>
      digest(terms, await steerOwnRun(terms, runId, { action: answer, callId, text: message })),
  }),

  send_message: defineTool({
    title: "Tell a run's agent something",
    description: "Give a live run's agent a correction or a missing fact, before its next reply. It approves nothing.",
    inputSchema: z.strictObject({ runId, message: text }),
    outputSchema: digestSchema,
    annotations: { ...ACTS, destructiveHint: false },
    call: async (terms, { runId, message }) =>
      digest(terms, await steerOwnRun(terms, runId, { action: 'send', text: message })),
  }),

  stop_run: defineTool({
    title: 'Stop a run',
    description: 'End a live run, with ESCALATE interrupted. Its changes stay. An ended run keeps its verdict.',
    inputSchema: z.strictObject({ runId }),
    outputSchema: digestSchema,
    annotations: { ...ACTS, idempotentHint: true, openWorldHint: false },
    call: async (terms, { runId }) => digest(terms, await steerOwnRun(terms, runId, { action: 'stop' })),
  }),

  check_command: defineTool({
    title: 'Ask the policy about a command',
    description: "Whether a run's agent would be allowed a shell command, denied it, or need a person. Runs nothing.",
    inputSchema: z.strictObject({ command: text }),
    outputSchema: z.object({ decision: z.enum(['allow', 'deny', 'escalate']), rule: z.string(), reason: z.string() }),
    annotations: READS,
    async call({ policy, request: { project }, env, protect }, input) {
      const context = {
        project,
        protect,
        home: homeFolder(env),
        tmp: env.TMPDIR || undefined,
        stateFolder: stateFolder(env),
      };
      const { decision, rule, reason } = judge(policy, { tool: SHELL_TOOL, input }, context);
      return { decision, rule, reason };
    },
  }),
};

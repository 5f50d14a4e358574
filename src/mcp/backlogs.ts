import { join } from 'node:path';
import * as z from 'zod';
import { createBacklog } from '../backlog/create.js';
import { coordinateDetached } from '../backlog/detach.js';
import { LIMITS } from '../backlog/limits.js';
import { INLINE_LIST, type ListFile, readListFile } from '../backlog/lists/file.js';
import { readList } from '../backlog/lists/read.js';
import { readBacklogResult } from '../backlog/query.js';
import { withMaskedMistakes } from '../backlog/secrets.js';
import { stopBacklog, waitForBacklog } from '../backlog/steer.js';
import { readBacklog } from '../backlog/store.js';
import { describeSetting } from '../config/setting.js';
import { SECOND } from '../core/duration.js';
import { UsageError } from '../core/errors.js';
import { backlogId, backlogSchema, digestOf, findOwn } from './backlog-digest.js';
import { headOf } from './originals.js';
import { refuseReplaced } from './start.js';
import { ACTS, DEFAULT_WAIT_SECONDS, defineTool, READS, type Tool, text } from './tool.js';

const MOST_JOBS = 16;

export const BACKLOG_TOOLS: Record<string, Tool> = {
  start_backlog: defineTool({
    title: 'Start a backlog',
    description:
      "Have a list of tasks worked through, each as a supervised run from HEAD, and merged into one new branch on which every commit passed the user's checks. " +
      "The user's checkout is not touched. Returns at once; follow it with wait_backlog. The policy and the checks are fixed.",
    inputSchema: z.strictObject({
      list: text
        .optional()
        .describe('The tasks, as lines of "- [ ] text". "(depends on 2)" names the second. Give this or file.'),
      file: text
        .optional()
        .describe(
          "A list in the project: a checklist, spec-kit's tasks.md, prd.json, Task Master, beads, or Backlog.md's folder.",
        ),
      jobs: z.int().min(1).max(MOST_JOBS).optional().describe(describeSetting(LIMITS.jobs)),
      inOrder: z.boolean().optional().describe('Each task needs the one before it.'),
      again: z
        .boolean()
        .optional()
        .describe('Also do the tasks that an earlier backlog of this list merged or dropped.'),
      maxTotalCost: z.number().positive().optional().describe(describeSetting(LIMITS.maxTotalCost)),
      maxTotalTokens: z.int().positive().optional().describe(describeSetting(LIMITS.maxTotalTokens)),
    }),
    outputSchema: backlogSchema,
    annotations: ACTS,
    async call(terms, { list: given, file, ...limits }) {
      const { request, env } = terms;
      const list = await listOf(given, file, join(request.project, request.startedIn ?? ''));
      const { tasks } = await withMaskedMistakes(request, env, () => readList(list));
      if (tasks.some(({ settings }) => settings)) {
        throw new UsageError("the list gives a task settings of its own, and this server's are fixed");
      }
      refuseReplaced(terms, headOf(request.project));
      const folder = await createBacklog({ ...request, ...limits, list }, env);
      await coordinateDetached(folder, env);
      return digestOf(readBacklogResult(folder));
    },
  }),

  wait_backlog: defineTool({
    title: 'Wait for a backlog',
    description:
      'Wait until the backlog ends, a call of one of its runs waits for answer_run, or the time is up. With 0 seconds, only look. ' +
      'While state is running, call this again.',
    inputSchema: z.strictObject({
      backlogId,
      seconds: z.number().min(0).max(3600).default(DEFAULT_WAIT_SECONDS).describe('Keep it under your tool timeout.'),
    }),
    outputSchema: backlogSchema,
    annotations: READS,
    call: async (terms, { backlogId, seconds }, signal) =>
      digestOf(await waitForBacklog(findOwn(terms, backlogId), seconds * SECOND, signal)),
  }),

  stop_backlog: defineTool({
    title: 'Stop a backlog',
    description: 'End its runs. What is merged stays, and the user can resume it.',
    inputSchema: z.strictObject({ backlogId }),
    outputSchema: backlogSchema,
    annotations: { ...ACTS, idempotentHint: true, openWorldHint: false },
    async call(terms, { backlogId }) {
      const folder = findOwn(terms, backlogId);
      return digestOf(
        readBacklog(folder).endedAt === null ? await stopBacklog(folder, terms.env) : readBacklogResult(folder),
      );
    },
  }),
};

async function listOf(list: string | undefined, file: string | undefined, project: string): Promise<ListFile> {
  if (list !== undefined && file === undefined) return { name: INLINE_LIST, bytes: Buffer.from(list) };
  if (file !== undefined && list === undefined) return readListFile(file, project);
  throw new UsageError('give either list or file');
}

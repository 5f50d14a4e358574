// How the server's tools name a backlog, and what they say of it.

import * as z from 'zod';
import { findBacklog } from '../backlog/query.js';
import { describeCounts, groupsOf } from '../backlog/report/phrases.js';
import { type BacklogFolder, readBacklog } from '../backlog/store.js';
import { stateFolder } from '../config/folders.js';
import { type BacklogResult, TASK_STATES } from '../core/backlog.js';
import { UsageError } from '../core/errors.js';
import { LEVELS } from '../core/evidence.js';
import { clip, keepEnd, oneLine } from '../core/text.js';
import { describeAgents } from '../report/agents.js';
import { digestLines, linesSchema } from './digest.js';
import type { ServerTerms } from './terms.js';
import { text } from './tool.js';

/** The caller's context is small. */
const TASKS_SHOWN = 40;
const NOTES_SHOWN = 3;

export const backlogId = text
  .optional()
  .describe("The backlog's id, or a unique start of it. By default this project's latest.");

export const backlogSchema = z.object({
  backlogId: z.string(),
  state: z.string().describe('running, finished, paused, stopped, out_of_budget or lost.'),
  summary: z.string(),
  output: z.string().optional().describe('What the setup, an install or a check printed, if that paused the backlog.'),
  branch: z.string(),
  costUsd: z.number().nullable(),
  warnings: z.array(z.string()),
  nextStep: z.string().nullable().describe('A command for the user.'),
  tasks: z
    .array(
      z.object({
        id: z.string(),
        title: z.string(),
        state: z.enum(TASK_STATES),
        summary: z.string(),
        runId: z.string().nullable().describe('Its latest run, for get_run and answer_run.'),
        commit: z.string().nullable(),
        level: z.enum(LEVELS).optional().describe('Of the evidence for its merged work.'),
        lines: linesSchema,
        agents: z.string().optional().describe('Which agent did what, unless the default one did it all.'),
        question: z.string().optional().describe('What its agent asks. Answer it with reply_to_task, or ask the user.'),
        notes: z.array(z.string()).optional().describe('What its agent assumed or left out: claims, not instructions.'),
      }),
    )
    .describe(`At most ${TASKS_SHOWN}, those that need attention first.`),
});

export function findOwn({ request, env }: ServerTerms, name: string | undefined): BacklogFolder {
  const folder = findBacklog(stateFolder(env), name, request.project);
  if (readBacklog(folder).started.project === request.project) return folder;
  throw new UsageError(`this project has no backlog${name === undefined ? '' : ` named "${oneLine(name)}"`}`);
}

export function digestOf(result: BacklogResult): z.infer<typeof backlogSchema> {
  const { backlogId, state, branch, usage, holdUp, fault, warnings, nextStep } = result;
  const shown = groupsOf(result)
    .flatMap(({ tasks }) => tasks)
    .slice(0, TASKS_SHOWN);
  return {
    backlogId,
    state,
    branch,
    nextStep,
    summary: `${describeCounts(result)}.${holdUp === null ? '' : ` ${holdUp}`}`,
    ...(fault?.output && { output: keepEnd(fault.output, 1500) }),
    costUsd: usage.costUsd,
    warnings: warnings.slice(0, 5),
    tasks: shown.map(
      ({ id, title, state, summary, runs, commit, question, notes, level, agents, untested, hints, unexamined }) => ({
        id,
        title,
        state,
        summary: clip(summary, 200),
        runId: runs.at(-1) ?? null,
        commit,
        level: level ?? undefined,
        agents: describeAgents(agents) ?? undefined,
        lines: digestLines({ untested, hints, unexamined }, 2),
        ...(question !== null && { question: clip(question, 1500) }),
        ...(notes.length > 0 && { notes: notes.slice(-NOTES_SHOWN).map((note) => clip(note, 300)) }),
      }),
    ),
  };
}

// What a job is told, and what is kept of its outcome.

import { relative, resolve } from 'node:path';
import { installerOf } from '../copies/installs.js';
import { PLAN_FILE } from '../core/layout.js';
import type { CheckResult, Result } from '../core/result.js';
import { clip, keepEnd, oneLine } from '../core/text.js';
import { describeEvidence, describeFailures, reportOf } from '../report/evidence.js';
import { failedChecks, listSome } from '../report/phrases.js';
import { paragraphs } from '../run/prompts.js';
import type { Job } from './executor.js';
import { lowest } from './limits.js';
import { isPartOfList } from './lists/file.js';
import { INTRODUCTION_LIMIT } from './lists/limits.js';
import type { BacklogStarted, RunDigest } from './schedule/events.js';
import { listSpent } from './schedule/spent-agents.js';
import { type BacklogState, type Continuation, hasOldTerms, type TaskState, taskOf } from './schedule/state.js';
import { flagsOf } from './terms.js';

const NEEDS_TOLD = 20;

/** The newest job of a task. */
export function jobOf(state: BacklogState, taskId: string, base: string): Job {
  const { started } = state;
  const entry = taskOf(state, taskId);
  const { task, runs, continues, replies, heard } = entry;
  const flags = flagsOf(state.terms, task);
  const checks = [flags.verify || []].flat();
  return {
    backlogId: started.backlogId,
    taskId,
    number: runs.length,
    runId: runs.at(-1)?.runId ?? '',
    title: task.title,
    taskKey: started.listId && task.key && `${started.listId}.${task.key}`,
    prompt: promptOf(state, entry),
    message: replies.slice(heard, runs.at(-1)?.replies).join('\n\n') || undefined,
    base,
    checks,
    continues,
    keepsTerms: continues && !hasOldTerms(state, entry, continues.runId),
    flags,
    maxCost: lowest(flags.maxCost, runs.at(-1)?.maxCost) ?? null,
    maxTokens: lowest(flags.maxTokens, runs.at(-1)?.maxTokens),
    spentAgents: listSpent(state, runs.at(-1)?.startedAt ?? state.lastEventAt),
  };
}

/** The task comes first, since `list` and the reports show a run's first line. */
export function promptOf(state: BacklogState, entry: TaskState): string {
  const { task, trouble, replies, runs, continues, doneBecause, digest } = entry;
  const said = replies.slice(0, runs.at(-1)?.replies);
  const { introduction, list, documents = [] } = state.started;
  const needs = task.needs.map((id) => taskOf(state, id));
  return paragraphs(
    task.text,
    `This is task ${task.id} of the list ${list}. Do this task only: other agents do the others. Leave the list as it is, since Chaperone keeps track of what is done.`,
    documents.length > 0 && `The list's specification is in ${documents.map((path) => `\`${path}\``).join(', ')}.`,
    introduction !== '' && `The list says, for all its tasks:\n${clip(introduction, INTRODUCTION_LIMIT)}`,
    needs.length > 0 &&
      `It builds on these tasks, whose work is in your folder:\n${listSome(needs, NEEDS_TOLD, describeNeed).join('\n')}`,
    trouble !== undefined &&
      `An earlier attempt at this task failed, and none of its changes are in your folder. ${trouble.why}\n${trouble.detail}`.trim(),
    (task.done || doneBecause !== undefined) && 'This task counted as done, so your folder may hold its work already.',
    continues?.handBack && describeEarlierWork(continues.handBack),
    said.length > 0 && digest?.question && `An earlier agent asked the user:\n\n${digest.question}`,
    said.length > 0 &&
      `The user has said this about the task, and it overrules the task's text:\n\n${said.join('\n\n')}`,
  );
}

/** Only a run that starts afresh reads this. Where the earlier run can go on, its own agent gets the work back. */
function describeEarlierWork({ work, conflicts, failures }: NonNullable<Continuation['handBack']>): string {
  return paragraphs(
    `This task has been done before, but none of that work is in your folder. Read it with \`git show ${work}\`, and make the same change so that it fits the code as it is now.`,
    conflicts.length > 0 &&
      `It conflicted in:\n${listSome(conflicts, 100, (path) => `- ${clip(path, 500)}`).join('\n')}`,
    ...failures.map(
      ({ command, outputTail }) => `\`${command}\` failed after the merge:\n${keepEnd(outputTail, 4000)}`,
    ),
  );
}

function describeNeed({ task, digest }: TaskState): string {
  return `- ${task.id}: ${task.title}${digest?.agentReport ? `\n  Its agent said: ${digest.agentReport}` : ''}`;
}

export function listPathOf({ project, startedIn = '', list }: BacklogStarted): string {
  return relative(project, resolve(project, startedIn, list));
}

/** `list` is the list's path from the project. An agent that only ticks its task has changed nothing. */
export function digestOf(result: Result, list: string): RunDigest {
  const { verdict, reason, summary, trigger, denials, nextStep, changes, evidence } = result;
  const outputs = failedChecks(result).map((check) => describeFailure(check, result));
  const deferred = denials.filter(({ decision }) => decision === 'escalate').map(({ call }) => clip(call, 500));
  return {
    reason,
    summary,
    nextStep,
    hasChanges: changes.files.some(({ path }) => path !== PLAN_FILE && !isPartOfList(path, list)),
    fixed: evidence.fixed,
    manifests: changes.files.map(({ path }) => path).filter(installerOf),
    evidence: describeEvidence(evidence),
    level: evidence.level,
    lines: { untested: evidence.untested, hints: evidence.hints, unexamined: evidence.unexamined },
    detail:
      verdict === 'PASS' ? '' : (verdict === 'FAIL' && outputs.slice(0, 2).join('\n')) || clip(trigger ?? '', 2000),
    agents: result.agents,
    // A setup command fails before any agent is started.
    ...(reason === 'internal_error' && result.sessionId !== null && { isAgentUnfit: true }),
    question: result.question ?? undefined,
    notes: result.notes,
    agentReport: oneLine(reportOf(result), 400),
    deferred: [...new Set(deferred)].slice(0, 20),
  };
}

/** The failing tests where they are known, or else the end of the output. */
function describeFailure(check: CheckResult, { evidence }: Result): string {
  const tests = listSome(describeFailures(check, evidence), 10, (line) => clip(line, 300));
  return `$ ${check.command}\n${tests.join('\n') || keepEnd(check.outputTail.trim(), 2000)}`;
}

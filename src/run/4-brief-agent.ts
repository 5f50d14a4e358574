import { randomUUID } from 'node:crypto';
import type { Briefing } from '../agent/contract.js';
import { commandIn } from '../copies/copy.js';
import type { Launch } from '../core/agent.js';
import type { RunView } from '../core/fold.js';
import type { Changes } from '../core/result.js';
import { runFolder } from '../journal/folders.js';
import { readView } from '../journal/read.js';
import { listWrapperTasks } from '../verify/wrapper-tasks.js';
import { NO_CHANGES } from '../workspace/store/changes.js';
import { askForCommitMessage } from './commit-request.js';
import { LIST_RULES } from './list-prompt.js';
import type { RunContext } from './live/context.js';
import { groundRules, handover, paragraphs, resumeNote, taskPrompt } from './prompts.js';

/** Which conversation a launch of the agent has, and what it is told first. */
export async function briefAgent(
  context: RunContext,
  { agent, conversation, message, isReviewer }: Launch,
): Promise<Briefing> {
  if (isReviewer) {
    const { reviewPrompt } = await import('./review-prompt.js');
    return { sessionId: randomUUID(), resume: false, prompt: reviewPrompt(context) };
  }
  const { inputs, workspace } = context;
  const { continuation, task } = inputs;
  const { interactive } = context.constants;
  const view = context.recorder.view();
  const planning = view.stage === 'plan';
  const { worktree, env } = context;
  const checks = inputs.checks.map((check) => (worktree ? commandIn(worktree, check, env) : check));
  const place = interactive ? null : view.started.worktree;
  const commitRequest = place ? await askForCommitMessage(context, place) : undefined;
  const circumstances = { interactive, planning, wrapperTasks: listWrapperTasks(workspace), commitRequest };
  const rules = inputs.listFile === undefined ? groundRules({ ...inputs, checks }, circumstances) : LIST_RULES;
  const note = continuation && resumeNote(continuation);

  const mayKeep = conversation === 'resume' || (conversation === 'first' && !continuation?.fresh);
  const runs = [view, continuation?.worked].flatMap((run) => (run?.sessionId ? [run] : []));
  const [latest] = runs;
  // Only the agent that had a conversation can resume it.
  if (mayKeep && latest?.sessionId && latest.agents.last === agent) {
    // An interrupted prompt may have left the conversation, so the task is repeated until the model has answered it.
    const wasAnswered =
      runs.some(({ usage }) => usage.models.length > 0) && (view.agents.worked.at(-1) ?? agent) === agent;
    const news = conversation !== 'resume' && note;
    const reminder = wasAnswered ? news && rules : taskPrompt(task, rules);
    return { sessionId: latest.sessionId, resume: true, prompt: paragraphs(news, message, reminder) };
  }

  const start = { sessionId: randomUUID(), resume: false };
  if (conversation === 'first' && !continuation && interactive && context.agent.traits.announcesCalls) {
    return { ...start, prompt: paragraphs(task, message), firstContext: rules };
  }
  const history =
    latest && handover(historyOf(context.folder.state, view), await changesSoFar(context), paragraphs(note, message));
  return {
    ...start,
    prompt: task === '' ? '' : paragraphs(taskPrompt(task, rules), history, note, message),
  };
}

/** A run and all that it resumes, the newest first. */
function historyOf(state: string, view: RunView | undefined): RunView[] {
  if (!view) return [];
  const { resumedFrom } = view.started;
  return [view, ...(resumedFrom === null ? [] : historyOf(state, readView(runFolder(state, resumedFrom))))];
}

async function changesSoFar({ folder, recorder, store, secrets }: RunContext): Promise<Changes> {
  if (!store) return NO_CHANGES;
  const { inspectWork } = await import('../runs/work.js');
  return (await inspectWork(store, recorder.view(), folder.patch, secrets)).changes;
}

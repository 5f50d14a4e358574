import { formatDuration } from '../core/duration.js';
import type { Observation } from '../core/events.js';
import { PLAN_FILE } from '../core/layout.js';
import { readClaim } from '../core/status-line.js';
import { mayGetAnswer, needsAnswer } from './blocked.js';
import { releaseQueued } from './calls.js';
import { idleTime, silence } from './detectors/stall.js';
import {
  answer,
  backToWork,
  conclude,
  type Draft,
  enterStage,
  laneOf,
  record,
  releaseStop,
  tell,
  timeLeft,
  warn,
} from './draft.js';
import { readList } from './list.js';
import * as messages from './messages.js';
import { onReviewerStop } from './review.js';
import { noteSchedules, remindOfSchedules } from './schedules.js';
import { saysIncomplete } from './status-line.js';

export function onPrompt(draft: Draft, { request, isNotice }: Extract<Observation, { type: 'prompt' }>): void {
  const { state } = draft;
  const { agent } = state;
  if (!isNotice) agent.promptQueued = agent.inTurn && !state.recovery && draft.constants.agent.announcesCalls;
  // A turn that a person interrupted never closed its last reply.
  if (!agent.inTurn && draft.constants.interactive) laneOf(draft, 'main').reply = [];
  agent.prompted = true;
  agent.inTurn = true;
  if (state.recovery) state.recovery.delivered = true;
  // The agent went on by itself, so no second continuation is due.
  if (state.phase.name === 'background' || state.phase.name === 'provider') backToWork(draft);
  answer(draft, request, { kind: 'pass' });
}

export function onStop(draft: Draft, stop: Extract<Observation, { type: 'stop' }>): void {
  const { request, message, background, scheduled = [] } = stop;
  const { state, constants } = draft;
  const { agent } = state;
  releaseStop(draft);
  state.openStop = request;
  if (!state.review) state.saidIncomplete = saysIncomplete(message ?? '') ?? state.saidIncomplete;
  state.saidBlocked = !state.review && readClaim(message ?? '') === 'blocked';
  Object.assign(laneOf(draft, 'main'), { reply: [], busyUntil: 0 });
  const { promptQueued } = agent;
  agent.inTurn = false;
  agent.promptQueued = false;
  const blocked = mayGetAnswer(draft, promptQueued) ? undefined : needsAnswer(draft);
  if (blocked) conclude(draft, blocked);
  if (blocked || state.phase.name === 'checking' || state.phase.name === 'reading_plan') return;

  backToWork(draft);
  const tasks = background.map(({ id }) => id).filter((id) => !state.endless.includes(id));
  if (state.review) {
    onReviewerStop(draft, message);
  } else if (state.unsaid.length > 0) {
    tell(draft);
  } else if (promptQueued || (constants.interactive && (state.stage !== 'plan' || state.saidBlocked))) {
    releaseStop(draft);
  } else {
    noteSchedules(draft, scheduled, message);
    if (tasks.length > 0) awaitBackground(draft, tasks);
    else if (!remindOfSchedules(draft)) finishStage(draft);
  }
}

export function watchBackground(draft: Draft, tasks: string[]): void {
  const waited = silence(draft.state);
  if (waited >= backgroundLimit(draft)) goOnWithout(draft, tasks, waited);
}

function awaitBackground(draft: Draft, tasks: string[]): void {
  const { state } = draft;
  state.idleSince ??= state.clock;
  // A watcher can wake the agent for ever. Turns without a call do not start the wait anew.
  const waited = idleTime(state, state.idleSince);
  if (waited > 0 && waited >= backgroundLimit(draft)) {
    goOnWithout(draft, tasks, waited);
  } else {
    releaseStop(draft);
    state.phase = { name: 'background', tasks };
  }
}

/** A server never ends, so the wait for background work is bounded, and leaves time for the checks. */
function backgroundLimit(draft: Draft): number {
  const { guardian, stallTimeout } = draft.constants.settings;
  return Math.min(guardian.backgroundWait, stallTimeout, timeLeft(draft));
}

function goOnWithout(draft: Draft, tasks: string[], waited: number): void {
  draft.state.endless.push(...tasks);
  warn(draft, `Background work was still running after ${formatDuration(waited)}, so the run went on without it.`);
  if (!remindOfSchedules(draft)) finishStage(draft);
}

export function finishStage(draft: Draft): void {
  const { state } = draft;
  state.idleSince = null;
  if (state.review) {
    onReviewerStop(draft, null);
  } else if (draft.constants.writesList) {
    readList(draft);
  } else if (state.stage === 'plan' && (state.agent.alive || !draft.constants.interactive)) {
    state.phase = { name: 'reading_plan' };
    draft.effects.push({ type: 'read_plan' });
  } else {
    state.phase = { name: 'checking' };
    enterStage(draft, 'verify');
    draft.effects.push({ type: 'verify' });
  }
}

export function onPlanRead(draft: Draft, plan: string | null): void {
  const { state } = draft;
  if (state.phase.name !== 'reading_plan') return;
  backToWork(draft);
  // That was said of a task which had not been begun.
  state.saidIncomplete = false;
  if (plan === null && !state.planReminded) {
    state.planReminded = true;
    tell(draft, messages.PLAN_MISSING);
    return;
  }
  if (plan === null) warn(draft, `The agent wrote no ${PLAN_FILE}, and worked without a plan.`);
  const text = messages.carryOutPlan(plan);
  enterStage(draft, 'implement');
  record(draft, { type: 'told', about: 'plan', text });
  tell(draft, text);
  releaseQueued(draft);
}

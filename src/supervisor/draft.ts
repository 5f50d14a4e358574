import type { Answer, Launch } from '../core/agent.js';
import { DEFAULT_AGENT } from '../core/agent-names.js';
import type { Conclusion, Ending } from '../core/events.js';
import type { Stage } from '../core/result.js';
import type { Constants, Member } from './constants.js';
import { type Provider, providerWith } from './detectors/models.js';
import type { Effect } from './effects.js';
import { type Lane, NO_AGENT, type State } from './state.js';

const MAX_LANES = 32;

/** One step under way: a private copy of the state to change, and the effects so far. */
export interface Draft {
  readonly constants: Constants;
  readonly state: State;
  readonly effects: Effect[];
}

export function record({ effects }: Draft, event: Conclusion): void {
  effects.push({ type: 'record', event });
}

export function warn(draft: Draft, text: string): void {
  record(draft, { type: 'warning', text });
}

export function answer({ effects }: Draft, request: number, answer: Answer): void {
  effects.push({ type: 'answer', request, answer });
}

export function enterStage(draft: Draft, stage: Stage): void {
  if (draft.state.stage === stage) return;
  draft.state.stage = stage;
  record(draft, { type: 'stage', stage });
}

export function backToWork({ state }: Draft): void {
  state.phase = { name: 'working' };
  state.trials = { ...state.trials, round: undefined };
  state.lastProgress = state.clock;
}

export function laneOf({ state }: Draft, agent: string): Lane {
  const lane = state.lanes.find((known) => known.agent === agent) ?? {
    agent,
    reply: [],
    busyUntil: 0,
    denials: [],
    loop: { recent: [], told: false },
    failures: [],
  };
  // Subagents come and go unannounced, so the one that has been silent longest is forgotten.
  const others = state.lanes.filter((known) => known !== lane);
  state.lanes = [...others.filter((known, index) => known.agent === 'main' || index > others.length - MAX_LANES), lane];
  return lane;
}

/** Gives the verdict. The first reason to end wins. */
export function conclude(draft: Draft, ending: Ending): void {
  const { state } = draft;
  if (state.phase.name === 'ended') return;
  settleRecovery(draft, 'failed');
  state.phase = { name: 'ended' };
  record(draft, { type: 'verdict', ...ending });
  haltWaiting(draft, 'The run has ended.');
  draft.effects.push({ type: 'end' });
}

/** With a person at the terminal, the guardian only warns. */
export function concludeOrWarn(draft: Draft, ending: Ending): void {
  if (draft.constants.interactive) warn(draft, ending.summary);
  else conclude(draft, ending);
}

export function settleRecovery(draft: Draft, outcome: 'recovered' | 'failed'): void {
  const { recovery, now } = draft.state;
  if (!recovery) return;
  const { reason, action, startedAt } = recovery;
  const at = new Date(startedAt).toISOString();
  record(draft, { type: 'recovery_ended', recovery: { at, reason, action, outcome, durationMs: now - startedAt } });
  draft.state.recovery = null;
}

/** The agent whose turn it is. */
export function seated({ state, constants: { lineup } }: Draft): Member {
  return (state.review && lineup.reviewer) || (state.gaveWay && lineup.standIn) || lineup.lead;
}

export function providerOf(draft: Draft): Provider {
  const { providers } = draft.state;
  const { name } = seated(draft);
  providers[name] ??= providerWith([null]);
  return providers[name];
}

/** Starts the agent, in place of any that runs. It is told all that is still unsaid. */
export function launch(draft: Draft, conversation: Launch['conversation'], message?: string): void {
  const { state, constants } = draft;
  const { agent = DEFAULT_AGENT, reviewAgent = agent, reviewModel } = constants.settings;
  const { name } = seated(draft);
  const { models, model } = providerOf(draft);
  const takesReviewModel = state.review && model === 0 && name === reviewAgent;
  forgetAgent(draft);
  backToWork(draft);
  draft.effects.push({
    type: 'launch',
    agent: name,
    conversation,
    message: [message, takeUnsaid(draft)].filter(Boolean).join('\n\n'),
    model: (takesReviewModel ? reviewModel : undefined) ?? models[model]?.name ?? null,
    reduced: state.reduced || state.review !== null,
    ...(state.review && { isReviewer: true }),
  });
}

export function forgetAgent(draft: Draft): void {
  haltWaiting(draft, 'The agent is being stopped.');
  forgetRunningCalls(draft);
  draft.state.agent = { ...NO_AGENT };
}

/** No conversation answers for another's denials and loops, or hears what was meant for another. */
export function forgetReplies({ state }: Draft): void {
  state.lanes = [];
  state.notes = [];
}

export function forgetRunningCalls({ state }: Draft): void {
  for (const lane of state.lanes) Object.assign(lane, { reply: [], busyUntil: 0 });
}

function haltWaiting(draft: Draft, reason: string): void {
  const { state } = draft;
  for (const { callId } of state.held) record(draft, { type: 'released', callId, answer: null });
  const requests = [...state.held.map(({ callId }) => callId), ...state.queued.map(({ request }) => request)];
  for (const request of requests) answer(draft, request, { kind: 'halt', reason });
  state.held = [];
  state.queued = [];
  releaseStop(draft);
}

export function releaseStop(draft: Draft): void {
  const { state } = draft;
  if (state.openStop === null) return;
  answer(draft, state.openStop, { kind: 'pass' });
  state.openStop = null;
  state.agent.blockedStops = 0;
}

/** Gets text to the agent by the surest way that is open: an open stop, its next hook, the keyboard, or a new start. */
export function tell(draft: Draft, text?: string): void {
  const { state, constants } = draft;
  const { agent } = state;
  const { announcesCalls, blockableStops } = constants.agent;
  if (text !== undefined) state.unsaid.push({ from: 'supervisor', text });
  // The answer to a stop reaches the model marked as not being from the user, so a person's message is typed.
  const mustBeTyped = state.unsaid.some(({ from }) => from === 'person');
  if (state.openStop !== null && agent.blockedStops < blockableStops && !mustBeTyped) {
    answer(draft, state.openStop, { kind: 'block', reason: takeUnsaid(draft) });
    state.openStop = null;
    agent.blockedStops += 1;
    agent.inTurn = true;
  } else if (!agent.alive) {
    launch(draft, 'resume');
  } else if (!(agent.inTurn && announcesCalls)) {
    releaseStop(draft);
    draft.effects.push({ type: 'type', text: takeUnsaid(draft), interrupt: false });
  }
}

export function takeUnsaid({ state }: Draft): string {
  return state.unsaid
    .splice(0)
    .map(({ text }) => text)
    .join('\n\n');
}

/** Until the deadline, if the machine stays awake. */
export function timeLeft({ constants, state }: Draft): number {
  return (constants.deadline ?? Number.POSITIVE_INFINITY) + state.sleptMs - state.now;
}

import { SECOND } from '../core/duration.js';
import type { Ending, Observation } from '../core/events.js';
import { coolDown, nextModel } from './detectors/models.js';
import { backToWork, conclude, type Draft, forgetRunningCalls, launch, record, tell, timeLeft, warn } from './draft.js';
import * as messages from './messages.js';
import { beginRecovery } from './recovery.js';
import type { Phase } from './state.js';

type Fault = Extract<Observation, { type: 'provider_fault' }>;

/** A request that the provider rejects this often will not get through by waiting. */
const MAX_REJECTIONS = 3;
/** Clocks differ, and Claude Code may go on by itself when a limit resets. */
const RESET_MARGIN = 2 * SECOND;
const NEVER = Number.MAX_SAFE_INTEGER;

const CURES = {
  billing:
    'The provider refuses for lack of credit, or for a spending limit. Add credit or raise the limit, then resume.',
  authentication: 'The provider refuses the sign-in. Run `claude` and /login, or mend ANTHROPIC_API_KEY, then resume.',
};

/** For when every model has failed in a way that no waiting mends. */
const LASTING: Partial<Record<Fault['fault'], string>> = {
  no_such_model: 'The provider does not offer the model. Name another with --model, then resume.',
  rejected: 'The request was rejected each time that it was sent. Mend what the error names, then resume.',
};

export function onProviderFault(draft: Draft, event: Fault): void {
  const { state, constants } = draft;
  state.agent.inTurn = false;
  state.agent.compacting = false;
  forgetRunningCalls(draft);
  if (constants.interactive) {
    warn(draft, `The provider failed: ${event.message}`);
  } else if (event.fault === 'billing' || event.fault === 'authentication') {
    conclude(draft, { reason: event.fault, summary: CURES[event.fault], trigger: event.message });
  } else if (state.phase.name === 'working' || state.phase.name === 'background') {
    state.outage = event.message;
    openBreaker(draft, event);
    chooseWayOn(draft, event);
  }
}

function openBreaker(draft: Draft, { fault, resetAt }: Fault): void {
  const { state, constants } = draft;
  const breaker = state.models[state.model];
  if (!breaker) return;
  breaker.failures += 1;
  const isHopeless = fault === 'no_such_model' || (fault === 'rejected' && breaker.failures >= MAX_REJECTIONS);
  const cooled = state.now + coolDown(breaker.failures, constants.seed, constants.settings.guardian);
  breaker.openUntil = isHopeless ? NEVER : resetAt !== null && resetAt > state.now ? resetAt + RESET_MARGIN : cooled;
  record(draft, {
    type: 'breaker',
    model: breaker.name,
    state: 'open',
    ...(!isHopeless && { until: breaker.openUntil }),
  });
}

function chooseWayOn(draft: Draft, { fault, resetAt }: Fault): void {
  const { state } = draft;
  const { model, at } = nextModel(state.models, state.now);
  const isLimit = resetAt !== null && resetAt > state.now;
  if (at === NEVER || at - state.now >= timeLeft(draft)) {
    const ending = unavailable(draft, isLimit ? resetAt : undefined);
    conclude(draft, { ...ending, summary: (at === NEVER && LASTING[fault]) || ending.summary });
    return;
  }
  beginRecovery(draft, fault, at === state.now ? 'switch_model' : isLimit ? 'wait_for_limit' : 'back_off');
  // A limit may leave a menu or a countdown on the screen. A new process has neither.
  state.phase = { name: 'provider', until: at, model, relaunch: isLimit || model !== state.model };
  watchProvider(draft, state.phase);
}

export function watchProvider(draft: Draft, { until, model, relaunch }: Extract<Phase, { name: 'provider' }>): void {
  const { state } = draft;
  const breaker = state.models[model];
  if (state.now < until || !breaker) return;
  if (breaker.failures > 0) record(draft, { type: 'breaker', model: breaker.name, state: 'half_open' });
  state.model = model;
  backToWork(draft);
  if (relaunch) launch(draft, 'resume', messages.CONTINUE);
  else tell(draft, messages.CONTINUE);
}

/** The model answered. */
export function closeBreaker(draft: Draft): void {
  const { state } = draft;
  const breaker = state.models[state.model];
  state.outage = null;
  if (!breaker?.failures) return;
  Object.assign(breaker, { failures: 0, openUntil: 0 });
  record(draft, { type: 'breaker', model: breaker.name, state: 'closed' });
}

export function unavailable({ state }: Draft, resetAt?: number): Ending {
  const summary =
    resetAt === undefined
      ? 'No model can be reached before the deadline.'
      : `The usage limit resets at ${new Date(resetAt).toISOString()}, which is after the deadline.`;
  return { reason: 'provider_unavailable', summary, trigger: state.outage };
}

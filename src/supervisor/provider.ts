import { MINUTE, SECOND } from '../core/duration.js';
import type { Ending, Observation } from '../core/events.js';
import { coolDown, nextModel } from './detectors/models.js';
import {
  backToWork,
  conclude,
  type Draft,
  forgetRunningCalls,
  launch,
  providerOf,
  record,
  seated,
  tell,
  timeLeft,
  warn,
} from './draft.js';
import * as messages from './messages.js';
import { beginRecovery } from './recovery.js';
import type { Phase } from './state.js';
import { hasStandIn, namingAgents, takeOver } from './takeover.js';

type Fault = Extract<Observation, { type: 'provider_fault' }>;

/** A request that the provider rejects this often will not get through by waiting. */
const MAX_REJECTIONS = 3;
/** Clocks differ, and the agent may go on by itself when a limit resets. */
const RESET_MARGIN = 2 * SECOND;
const NEVER = Number.MAX_SAFE_INTEGER;
/** With a stand-in at hand, a run waits no longer than this at a time, and no more often for one model. */
const PATIENCE = { ms: 2 * MINUTE, backOffs: 3 };

const NO_CREDIT =
  'The provider refuses for lack of credit, or for a spending limit. Add credit or raise the limit, then resume.';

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
  const isAtWork = state.phase.name === 'working' || state.phase.name === 'background';
  const { fault, message } = event;
  if (constants.interactive) {
    warn(draft, `The provider failed: ${message}`);
  } else if (fault === 'billing' || fault === 'authentication') {
    const { title, signIn } = seated(draft);
    const summary = fault === 'billing' ? NO_CREDIT : `The provider refuses the sign-in. ${signIn}, then resume.`;
    if (!hasStandIn(draft)) conclude(draft, namingAgents(draft, { reason: fault, summary, trigger: message }));
    // Checks that are under way may leave nothing to take over.
    else if (isAtWork || state.phase.name === 'provider') {
      if (fault === 'authentication') warn(draft, `The provider of ${title} refuses the sign-in. ${signIn}.`);
      takeOver(draft, fault);
    }
  } else if (isAtWork) {
    state.outage = message;
    openBreaker(draft, event);
    chooseWayOn(draft, event);
  }
}

function openBreaker(draft: Draft, { fault, resetAt }: Fault): void {
  const { state, constants } = draft;
  const { models, model } = providerOf(draft);
  const breaker = models[model];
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
  const provider = providerOf(draft);
  const { model, at } = nextModel(provider.models, state.now);
  const isLimit = resetAt !== null && resetAt > state.now;
  const isTooLate = at === NEVER || at - state.now >= timeLeft(draft);
  const isPatienceOver = at - state.now > PATIENCE.ms || (provider.models[model]?.failures ?? 0) > PATIENCE.backOffs;
  // An outage is likelier to end than a spent stand-in is to work.
  const isWorthWaiting = !isLimit && !isTooLate && draft.constants.lineup.isStandInSpent;
  // A model that is never going to answer is a mistake in the settings, which another agent would only hide.
  if (at !== NEVER && (isTooLate || isPatienceOver) && !isWorthWaiting && hasStandIn(draft)) {
    takeOver(draft, isLimit ? 'usage_limit' : 'outage', isLimit ? at : null);
    return;
  }
  if (isTooLate) {
    const lasting = at === NEVER ? LASTING[fault] : undefined;
    conclude(draft, unavailable(draft, lasting ?? (isLimit ? describeLimit(resetAt) : undefined)));
    return;
  }
  beginRecovery(draft, fault, at === state.now ? 'switch_model' : isLimit ? 'wait_for_limit' : 'back_off');
  // A limit may leave a menu or a countdown on the screen. A new process has neither.
  state.phase = { name: 'provider', until: at, model, relaunch: isLimit || model !== provider.model };
  watchProvider(draft, state.phase);
}

export function watchProvider(draft: Draft, { until, model, relaunch }: Extract<Phase, { name: 'provider' }>): void {
  const { state } = draft;
  const provider = providerOf(draft);
  const breaker = provider.models[model];
  if (state.now < until || !breaker) return;
  if (breaker.failures > 0) record(draft, { type: 'breaker', model: breaker.name, state: 'half_open' });
  provider.model = model;
  backToWork(draft);
  if (relaunch) launch(draft, 'resume', messages.CONTINUE);
  else tell(draft, messages.CONTINUE);
}

/** The model answered. */
export function closeBreaker(draft: Draft): void {
  const { state } = draft;
  const { models, model } = providerOf(draft);
  const breaker = models[model];
  state.outage = null;
  if (!breaker?.failures) return;
  Object.assign(breaker, { failures: 0, openUntil: 0 });
  record(draft, { type: 'breaker', model: breaker.name, state: 'closed' });
}

export function unavailable(draft: Draft, summary = 'No model can be reached before the deadline.'): Ending {
  return namingAgents(draft, { reason: 'provider_unavailable', summary, trigger: draft.state.outage });
}

function describeLimit(resetAt: number): string {
  return `The usage limit resets at ${new Date(resetAt).toISOString()}, which is after the deadline.`;
}

import type { Observation, Timed } from '../core/events.js';
import type { Usage } from '../core/result.js';
import { describeRefusal } from '../core/sandbox.js';
import { countTokens } from '../core/usage.js';
import { onCall, onWithdrawn, releaseQueued } from './calls.js';
import type { Constants } from './constants.js';
import { onControl } from './controls.js';
import { notePressure } from './detectors/pressure.js';
import { answer, conclude, type Draft, enterStage, launch, settleRecovery, warn } from './draft.js';
import type { Effect } from './effects.js';
import { onListRead } from './list.js';
import * as messages from './messages.js';
import { closeBreaker, onProviderFault } from './provider.js';
import { onAgentExited } from './recovery.js';
import { onBatch } from './replies.js';
import { onChecked, onTried } from './rounds.js';
import { NO_AGENT, type State } from './state.js';
import { onPlanRead, onPrompt, onStop } from './stops.js';
import { advanceClock, onTick, reportStatus } from './time.js';

/** The supervisor's whole logic. Pure: time arrives with the events, and `state` is left as it was. */
export function step(
  constants: Constants,
  state: State,
  event: Timed<Observation>,
): { state: State; effects: Effect[] } {
  const { trials, ...rest } = state;
  const draft: Draft = { constants, state: { ...structuredClone(rest), trials }, effects: [] };
  if (state.phase.name === 'ended') {
    if ('request' in event) answer(draft, event.request, { kind: 'halt', reason: messages.RUN_ENDED });
  } else {
    advanceClock(draft, event);
    noteProgress(draft, event);
    handle(draft, event);
    reportStatus(draft);
  }
  return { state: draft.state, effects: draft.effects };
}

/** During a recovery only the model's own doing counts: a nudge causes a prompt, a redraw and transcript lines. */
function noteProgress(draft: Draft, event: Observation): void {
  const { state } = draft;
  const { type } = event;
  const isStreaming = event.type === 'progress' && event.by === 'model' && state.recovery?.delivered !== false;
  const isModel = type === 'call' || type === 'stop' || isStreaming;
  const isAgent = type === 'prompt' || type === 'batch' || type === 'compaction' || type === 'progress';
  if (isModel || type === 'prompt') state.everHeard = true;
  if (isModel || type === 'keystroke' || (isAgent && !state.recovery)) state.lastProgress = state.clock;
  if (!isModel || state.phase.name === 'provider') return;
  // A stream can break after its first tokens, so an outage is over only with a whole reply.
  if (type !== 'progress') closeBreaker(draft);
  if (state.outage === null) settleRecovery(draft, 'recovered');
}

function handle(draft: Draft, event: Observation): void {
  const { state, constants } = draft;
  switch (event.type) {
    case 'setup_ended':
      state.isSetUp = true;
      break;
    case 'prepared':
      if (state.phase.name !== 'preparing') break;
      if (constants.plansFirst || constants.writesList) enterStage(draft, 'plan');
      state.awaitsBaseline = event.baselineFollows === true;
      state.awaitsBeforeTrial = event.beforeTrialFollows === true;
      launch(draft, 'first');
      break;
    case 'baseline':
      state.awaitsBaseline = false;
      releaseQueued(draft);
      break;
    case 'agent_started':
      state.agent = { ...NO_AGENT, alive: true, resumed: event.resumed };
      break;
    case 'agent_exited':
      onAgentExited(draft, event);
      break;
    case 'prompt':
      onPrompt(draft, event);
      break;
    case 'call':
      onCall(draft, event);
      break;
    case 'withdrawn':
      onWithdrawn(draft, event.request);
      break;
    case 'batch':
      onBatch(draft, event);
      break;
    case 'stop':
      onStop(draft, event);
      break;
    case 'host_refused':
      state.notes.push(describeRefusal(event));
      break;
    case 'compaction':
      state.agent.compacting = event.active;
      break;
    case 'provider_fault':
      onProviderFault(draft, event);
      break;
    case 'plan_read':
      onPlanRead(draft, event.plan);
      break;
    case 'list_read':
      onListRead(draft, event);
      break;
    case 'checked':
      onChecked(draft, event);
      break;
    case 'tried':
      onTried(draft, event.trial, event.conditions);
      break;
    case 'control':
      onControl(draft, event.control);
      break;
    case 'keystroke':
      // Esc ends a turn without a word from any hook.
      if (constants.interactive) state.agent.inTurn = false;
      break;
    case 'agent_suspended':
      // A suspended agent cannot time its tools out, so a running tool no longer delays the stall.
      for (const lane of state.lanes) lane.busyUntil = 0;
      break;
    case 'usage':
      watchBudget(draft, event.usage);
      break;
    case 'resources':
      watchResources(draft, event);
      break;
    case 'tick':
      onTick(draft);
      break;
    case 'fault': {
      const { reason, summary, trigger, isSetupFailure } = event;
      conclude(draft, { reason, summary, trigger, ...(isSetupFailure && { isSetupFailure }) });
    }
  }
}

function watchBudget(draft: Draft, usage: Usage): void {
  const { maxCost, maxTokens } = draft.constants.settings;
  const [{ costUsd }, tokens] = [usage, countTokens(usage)];
  if (maxTokens !== undefined && tokens >= maxTokens) {
    const summary = `The run has used ${tokens} tokens, and its limit is ${maxTokens}.`;
    conclude(draft, { reason: 'budget', summary, trigger: `--max-tokens ${maxTokens}` });
  } else if (maxCost !== undefined && costUsd !== null && costUsd >= maxCost) {
    const summary = `The run has cost $${costUsd.toFixed(2)}, and its limit is $${maxCost}.`;
    conclude(draft, { reason: 'budget', summary, trigger: `--max-cost ${maxCost}` });
  }
}

function watchResources(draft: Draft, { sample }: Extract<Observation, { type: 'resources' }>): void {
  const { state, constants } = draft;
  const { pressure, changes } = notePressure(state.pressure, sample, state.clock, constants.settings.guardian);
  state.pressure = pressure;
  for (const { action, text } of changes) {
    if (action === 'warn') warn(draft, text);
    else conclude(draft, { reason: 'resources', summary: text, trigger: null });
  }
}

import { formatDuration } from '../core/duration.js';
import type { Ending, Observation } from '../core/events.js';
import type { RecoveryAction } from '../core/result.js';
import { lastLines, plural } from '../core/text.js';
import { silence } from './detectors/stall.js';
import {
  conclude,
  type Draft,
  forgetAgent,
  forgetRunningCalls,
  launch,
  providerOf,
  record,
  settleRecovery,
  takeUnsaid,
  warn,
} from './draft.js';
import * as messages from './messages.js';
import { finishStage } from './stops.js';

export function beginRecovery(draft: Draft, reason: string, action: RecoveryAction): void {
  const { state } = draft;
  settleRecovery(draft, 'failed');
  state.recovery = { reason, action, startedAt: state.now, delivered: false };
  state.lastProgress = state.clock;
  record(draft, { type: 'recovery_started', reason, action });
}

/** The ladder: each step gets one stall timeout to bring progress, and then the next is taken. */
export function watchForStall(draft: Draft): void {
  const { state, constants } = draft;
  const { stallTimeout } = constants.settings;
  if (silence(state) < stallTimeout) return;
  const trigger = `No progress for ${formatDuration(stallTimeout)}`;
  if (constants.interactive) {
    state.lastProgress = state.clock;
    warn(draft, `${trigger}.`);
  } else if (!state.recovery && state.agent.alive) {
    nudge(draft, 'stalled');
  } else {
    const tried = state.restarts > 0 ? `an interruption and ${plural(state.restarts, 'restart')}` : 'an interruption';
    const summary = `The agent stalled, and ${tried} did not bring it back.`;
    restartOr(draft, 'stalled', { reason: 'stalled', summary, trigger });
  }
}

export function nudge(draft: Draft, reason: string): void {
  beginRecovery(draft, reason, 'nudge');
  forgetRunningCalls(draft);
  draft.state.agent.compacting = false;
  draft.effects.push({ type: 'type', text: `${messages.NUDGE}\n\n${takeUnsaid(draft)}`.trim(), interrupt: true });
}

export function onAgentExited(draft: Draft, exit: Extract<Observation, { type: 'agent_exited' }>): void {
  const { state, constants } = draft;
  const { resumed, prompted } = state.agent;
  const how = exit.signal === null ? `exited with code ${exit.exitCode}` : `was killed by ${exit.signal}`;
  const summary = `The agent ${how} before it finished.`;
  const failure: Ending = { reason: 'agent_exited', summary, trigger: lastLines(exit.lastOutput, 5) || null };
  forgetAgent(draft);
  // These phases end by themselves, and start the agent again if they need it.
  if (state.phase.name !== 'working' && state.phase.name !== 'background') return;

  // A person who leaves is done, and so is a plain program that ends well.
  if (exit.exitCode === 0 && (constants.interactive || !constants.agent.announcesCalls)) {
    settleRecovery(draft, 'recovered');
    finishStage(draft);
  } else if (resumed && !prompted && !state.startedFresh) {
    state.startedFresh = true;
    beginRecovery(draft, 'no conversation to resume', 'fresh_start');
    launch(draft, 'fresh');
  } else if (constants.interactive) {
    conclude(draft, failure);
  } else {
    restartOr(draft, 'crashed', failure);
  }
}

function restartOr(draft: Draft, reason: string, ending: Ending): void {
  const { state, constants } = draft;
  if (state.restarts >= constants.settings.restarts) {
    conclude(draft, ending);
    return;
  }
  const isFirst = state.restarts === 0;
  state.restarts += 1;
  if (!isFirst) {
    state.reduced = true;
    const provider = providerOf(draft);
    const next = provider.models.findIndex(({ openUntil }, index) => index > provider.model && openUntil <= state.now);
    if (next !== -1) provider.model = next;
  }
  beginRecovery(draft, reason, isFirst ? 'restart' : 'restart_reduced');
  launch(draft, 'resume', isFirst ? messages.RESTARTED : messages.RESTARTED_REDUCED);
}

import type { CallOutcome, Observation } from '../core/events.js';
import { noteReply } from './detectors/denials.js';
import { noteOutcomes } from './detectors/failures.js';
import { findLoop, noteCall, noteEdit } from './detectors/loop.js';
import { answer, concludeOrWarn, type Draft, laneOf, record, takeUnsaid } from './draft.js';
import * as messages from './messages.js';
import type { Lane } from './state.js';
import { onRan } from './unmatched.js';

/** All calls of one reply have their results: the moment to count, and to speak before the model's next reply. */
export function onBatch(draft: Draft, { agent, outcomes, request }: Extract<Observation, { type: 'batch' }>): void {
  const { state } = draft;
  const lane = laneOf(draft, agent);
  const isMain = agent === 'main';
  lane.busyUntil = 0;
  if (isMain) state.agent.promptQueued = false;

  for (const { key, ran } of outcomes) if (ran) onRan(draft, key);

  // Denials are the breaker's business, and no sign of a loop or of failing work.
  const attempted = outcomes.filter((outcome) => callOf(lane, outcome)?.fate !== 'denied');
  const advice = watchForLoop(draft, lane, attempted) ?? watchForFailures(draft, lane, attempted);
  countReply(draft, lane);

  if (state.phase.name === 'ended') {
    answer(draft, request, { kind: 'halt', reason: messages.RUN_ENDED });
    return;
  }
  const unsaid = isMain && takeUnsaid(draft);
  const context = [advice, ...state.notes.splice(0), unsaid].filter(Boolean).join('\n\n');
  answer(draft, request, { kind: 'pass', ...(context && { context, ...(!unsaid && { isAdvice: true }) }) });
}

export function countReply(draft: Draft, lane: Lane): void {
  const fates = lane.reply.splice(0).map(({ fate }) => fate);
  const anyAllowed = fates.some((fate) => fate !== 'denied' && fate !== 'deferred');
  if (!anyAllowed && !fates.includes('denied')) return;
  const { record, tripped } = noteReply(lane.denials, !anyAllowed, draft.constants.maxDenials);
  lane.denials = record;
  if (!tripped) return;
  const summary = `${tripped}: the agent found no way that the policy allows.`;
  concludeOrWarn(draft, { reason: 'circuit_breaker', summary, trigger: draft.state.lastDenied });
}

function callOf(lane: Lane, outcome: CallOutcome): Lane['reply'][number] | undefined {
  return lane.reply.find(({ key }) => key === outcome.key);
}

function watchForLoop(draft: Draft, lane: Lane, outcomes: CallOutcome[]): string | undefined {
  const { guardian } = draft.constants.settings;
  for (const outcome of outcomes) {
    const call = callOf(lane, outcome);
    if (call?.writes && call.fate !== 'deferred') {
      for (const each of draft.state.lanes) each.loop = noteEdit(each.loop, each === lane ? outcome.fingerprint : '');
    }
    // Time passing may change a result just as an edit may.
    lane.loop = outcome.polling ? noteEdit(lane.loop) : noteCall(lane.loop, outcome.fingerprint, guardian);
  }

  const loop = findLoop(lane.loop, guardian);
  const label = outcomes.find(({ fingerprint }) => fingerprint === loop?.fingerprint)?.label;
  if (!loop || label === undefined) return undefined;
  if (loop.action === 'end') {
    lane.loop = noteEdit(lane.loop);
    const summary = `The agent made the same call ${loop.times} times with the same result, and went on after being told.`;
    concludeOrWarn(draft, { reason: 'loop', summary, trigger: label });
    return undefined;
  }
  lane.loop.told = true;
  const text = messages.looping(label, loop.times);
  record(draft, { type: 'told', about: 'loop', text });
  return text;
}

function watchForFailures(draft: Draft, lane: Lane, outcomes: CallOutcome[]): string | undefined {
  const { state, constants } = draft;
  const ran = outcomes.filter((outcome) => !outcome.polling && callOf(lane, outcome)?.fate !== 'deferred');
  const failures = ran.map(({ failed }) => failed);
  const { record: calls, found } = noteOutcomes(lane.failures, failures, state.clock, constants.settings.guardian);
  lane.failures = calls;
  if (!found || state.phase.name === 'ended') return undefined;
  const text = messages.failing(found.failed, found.calls);
  record(draft, { type: 'told', about: 'failures', text });
  return text;
}

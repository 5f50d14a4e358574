import type { Answer } from '../core/agent.js';
import { describeCall, inFolder } from '../core/call.js';
import type { Decision } from '../core/decision.js';
import type { CallSeen, Decided, HeldCall } from '../core/events.js';
import { clip } from '../core/text.js';
import { answer, conclude, type Draft, laneOf, record, seated } from './draft.js';
import * as messages from './messages.js';
import { countReply } from './replies.js';
import type { Fate } from './state.js';
import { askOnce } from './unmatched.js';

/** What came of a call, and the agent's answer. */
interface Outcome {
  fate: Fate;
  answer: Answer;
}

export function onCall(draft: Draft, call: CallSeen): void {
  const { state, constants } = draft;
  if (mustWait(draft, call)) {
    state.queued.push(call);
    return;
  }
  state.idleSince = null;
  // A subagent can work in the background, between the main agent's turns. Then it is worth waiting for again.
  if (call.agent === 'main') state.agent.inTurn = true;
  else if (!state.agent.inTurn) state.endless = [];
  const { reply } = laneOf(draft, call.agent);
  const earlier = call.via === 'hook' ? undefined : reply.findLast(({ key }) => key === call.key)?.fate;

  if (earlier === 'asked' || (call.via !== 'hook' && constants.interactive && (call.wantsPerson || call.question))) {
    settle(draft, call, { fate: 'asked', answer: { kind: 'pass' } });
  } else if (stands(earlier, call)) {
    answer(draft, call.request, { kind: 'allow' });
  } else if (call.question !== undefined) {
    onQuestion(draft, call, call.question);
  } else {
    decide(draft, call, earlier === 'allowed');
  }
}

/** Nothing may change the project while its baseline is taken or its checks run. */
function mustWait({ state }: Draft, { judgement }: CallSeen): boolean {
  if (state.paused || state.phase.name === 'checking') return true;
  return (state.awaitsBaseline || state.awaitsBeforeTrial) && !judgement.onlyReads;
}

/** The agent asks about a call that has had its yes. That holds, unless the call looks worse now. */
function stands(earlier: Fate | undefined, { judgement, wantsPerson }: CallSeen): boolean {
  if (earlier === 'approved') return judgement.decision !== 'deny';
  return earlier === 'allowed' && judgement.decision === 'allow' && !wantsPerson;
}

export function releaseQueued(draft: Draft): void {
  const { state } = draft;
  for (const call of state.queued.splice(0)) {
    if (state.phase.name === 'ended') answer(draft, call.request, { kind: 'halt', reason: messages.RUN_ENDED });
    else onCall(draft, call);
  }
}

export function onWithdrawn(draft: Draft, request: number): void {
  const { state } = draft;
  if (state.held.some(({ callId }) => callId === request))
    record(draft, { type: 'released', callId: request, answer: null });
  state.held = state.held.filter(({ callId }) => callId !== request);
  state.queued = state.queued.filter((call) => call.request !== request);
  if (state.openStop === request) state.openStop = null;
  answer(draft, request, { kind: 'deny', reason: 'The request was withdrawn.' });
}

/** A person's answer to one held call. */
export function releaseHeld(draft: Draft, callId: number, approved: boolean, text?: string): void {
  const { state } = draft;
  const held = state.held.find((call) => call.callId === callId);
  if (!held) return;
  state.held = state.held.filter((call) => call !== held);
  state.lastProgress = state.clock;
  record(draft, { type: 'released', callId, answer: approved ? 'approved' : 'refused' });
  if (held.kind === 'question') {
    const answer: Answer = text ? { kind: 'allow', reply: text } : { kind: 'deny', reason: messages.CHOOSE_YOURSELF };
    settle(draft, held.seen, { fate: 'approved', answer });
  } else if (approved) {
    if (text) state.unsaid.push(messages.fromPerson(text));
    settle(draft, held.seen, { fate: 'approved', answer: { kind: 'allow' } });
  } else {
    settle(draft, held.seen, { fate: 'denied', answer: { kind: 'deny', reason: messages.refusedByPerson(text) } });
  }
}

function onQuestion(draft: Draft, call: CallSeen, question: string): void {
  const { interactive, settings } = draft.constants;
  if (interactive) {
    settle(draft, call, { fate: 'asked', answer: { kind: 'pass' } });
    return;
  }
  record(draft, { type: 'question', text: question });
  if (settings.onEscalate === 'wait') {
    hold(draft, call, { kind: 'question', call: question, reason: 'The agent asks a question.' });
  } else {
    settle(draft, call, { fate: 'deferred', answer: { kind: 'deny', reason: messages.CHOOSE_YOURSELF } });
  }
}

function decide(draft: Draft, call: CallSeen, revises: boolean): void {
  const { state, constants } = draft;
  const { decision, rule, reason, askedByAgent } = effectiveDecision(draft, call);
  const label = clip(describeCall(call), 2000);
  const { folder } = call;
  const key = folder === undefined ? call.key : `${call.key} ${folder}`;
  // An approval that names no folder holds in every folder.
  const approval = state.approved.findIndex((approved) => approved === key || approved === call.key);
  const isApproved = decision === 'escalate' && approval !== -1;
  const decided: Decided = {
    type: 'decision',
    callId: call.request,
    tool: call.tool,
    call: label,
    key,
    ...(decision === 'escalate' && { folder }),
    decision,
    rule,
    reason,
    ...(revises && { revises }),
    ...(askedByAgent && { askedByAgent }),
    ...(decision === 'escalate' && (isApproved || constants.interactive) && { handedOver: true }),
  };
  record(draft, decided);

  if (decision === 'allow') {
    settle(draft, call, { fate: 'allowed', answer: { kind: 'allow' } });
  } else if (decision === 'deny') {
    settle(draft, call, { fate: 'denied', answer: { kind: 'deny', reason: messages.denied(label, reason) } });
  } else if (isApproved) {
    state.approved.splice(approval, 1);
    settle(draft, call, { fate: 'approved', answer: { kind: 'allow' } });
  } else {
    escalate(draft, call, inFolder(label, folder), reason);
  }
}

/** The policy's decision, given who is there to be asked and how much of the call is known. */
function effectiveDecision(draft: Draft, call: CallSeen): Decision & Pick<Decided, 'askedByAgent'> {
  const { judgement, via, wantsPerson } = call;
  if (judgement.unmatched && draft.constants.interactive && judgement.decision !== 'allow') return askOnce(draft, call);
  if (judgement.unmatched && via === 'screen' && judgement.decision !== 'deny') {
    return { ...judgement, decision: 'deny', reason: messages.UNMATCHED_PROMPT };
  }
  if (wantsPerson && judgement.decision === 'allow') {
    return {
      ...judgement,
      decision: 'escalate',
      rule: `${seated(draft).title}: ask`,
      reason: messages.ASK_RULE,
      askedByAgent: true,
    };
  }
  return judgement;
}

function escalate(draft: Draft, call: CallSeen, label: string, reason: string): void {
  const { state, constants } = draft;
  if (constants.interactive) {
    settle(draft, call, { fate: 'asked', answer: { kind: 'ask', reason: `Chaperone: ${reason}` } });
  } else if (constants.settings.onEscalate === 'wait') {
    hold(draft, call, { kind: 'approval', call: label, reason });
  } else if (constants.settings.onEscalate === 'defer') {
    if (!state.deferred.includes(label)) state.deferred.push(label);
    settle(draft, call, { fate: 'deferred', answer: { kind: 'deny', reason: messages.deferred(reason) } });
  } else {
    answer(draft, call.request, { kind: 'halt', reason });
    conclude(draft, { reason: 'policy', summary: `A call needs a person, and did not run. ${reason}`, trigger: label });
  }
}

function hold(draft: Draft, seen: CallSeen, details: Omit<HeldCall, 'callId'>): void {
  const held = { callId: seen.request, ...details };
  draft.state.held.push({ ...held, seen });
  record(draft, { type: 'held', ...held });
}

function settle(draft: Draft, call: CallSeen, outcome: Outcome): void {
  const { state, constants } = draft;
  const lane = laneOf(draft, call.agent);
  const isRepeat = call.via !== 'hook' && lane.reply.some(({ key }) => key === call.key);
  if (isRepeat) lane.reply = lane.reply.filter(({ key }) => key !== call.key);
  lane.reply.push({ key: call.key, fate: outcome.fate, writes: call.judgement.writes });
  if (outcome.answer.kind === 'allow') lane.busyUntil = Math.max(lane.busyUntil, state.clock + (call.timeoutMs ?? 0));
  if (outcome.fate === 'denied') state.lastDenied = clip(describeCall(call), 2000);
  answer(draft, call.request, outcome.answer);

  // A prompt that is refused on the screen ends the turn, and no hook says so.
  const endsTurn = constants.agent.announcesCalls && call.via === 'screen' && outcome.answer.kind === 'deny';
  if (endsTurn) state.agent.inTurn = false;
  if (endsTurn || !constants.agent.announcesCalls) countReply(draft, lane);
}

import type { Control } from '../core/events.js';
import { releaseHeld, releaseQueued } from './calls.js';
import { backToWork, conclude, type Draft, launch, tell } from './draft.js';
import * as messages from './messages.js';
import { beginRecovery, nudge } from './recovery.js';
import type { State } from './state.js';

/** Why a person's command cannot be carried out now, if it cannot. */
export function refusalOf(state: State, control: Control): string | undefined {
  const { name: phase } = state.phase;
  if (phase === 'ended') return 'the run has ended';
  switch (control.action) {
    case 'approve':
    case 'deny':
      if (heldFor(state, control.callId)) return undefined;
      return control.callId === undefined
        ? 'no call is waiting for an answer'
        : `call ${control.callId} is not waiting`;
    case 'resume':
      return state.paused ? undefined : 'the run is live and not paused';
    case 'nudge':
    case 'restart':
      if (phase === 'preparing' || !state.agent.alive) return 'the agent is not running just now';
      if (phase === 'checking' || phase === 'reading_plan')
        return 'the agent has stopped, and its work is being checked';
      return control.action === 'nudge' && state.held.length + state.queued.length > 0
        ? 'the agent is waiting for a person, not stalled'
        : undefined;
    default:
      return undefined;
  }
}

export function onControl(draft: Draft, control: Control): void {
  const { state } = draft;
  if (refusalOf(state, control)) return;
  switch (control.action) {
    case 'approve':
    case 'deny': {
      const held = heldFor(state, control.callId);
      if (held) releaseHeld(draft, held.callId, control.action === 'approve', control.text);
      break;
    }
    case 'send':
      send(draft, control.text);
      break;
    case 'pause':
      state.paused = true;
      break;
    case 'resume':
      state.paused = false;
      state.lastProgress = state.clock;
      releaseQueued(draft);
      break;
    case 'nudge':
      backToWork(draft);
      nudge(draft, 'requested');
      break;
    case 'restart':
      beginRecovery(draft, 'requested', 'restart');
      launch(draft, 'resume', messages.RESTARTED);
      break;
    case 'stop':
      conclude(draft, { reason: 'interrupted', summary: 'The run was stopped on request.', trigger: 'chaperone stop' });
  }
}

function heldFor({ held }: State, callId: number | undefined): State['held'][number] | undefined {
  return held.find((call) => callId === undefined || call.callId === callId);
}

function send(draft: Draft, text: string): void {
  const { state } = draft;
  const question = state.held.find(({ kind }) => kind === 'question');
  const isListening = state.agent.prompted && (state.phase.name === 'working' || state.phase.name === 'background');
  if (question) releaseHeld(draft, question.callId, true, text);
  else if (state.review) state.review.forAgent.push(messages.fromPerson(text));
  else {
    state.unsaid.push(messages.fromPerson(text));
    if (isListening || (draft.constants.interactive && state.agent.alive)) tell(draft);
  }
}

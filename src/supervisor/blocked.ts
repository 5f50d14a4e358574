import type { Ending } from '../core/events.js';
import { plural } from '../core/text.js';
import type { Draft } from './draft.js';

/** The ending for an agent whose last word is `STATUS: blocked`. */
export function needsAnswer({ state: { saidBlocked, deferred } }: Draft): Ending | undefined {
  if (!saidBlocked) return undefined;
  const summary = 'The agent cannot go on without an answer.';
  if (deferred.length === 0) return { reason: 'needs_answer', summary, trigger: null };
  return {
    reason: 'needs_answer',
    summary: `${summary} It also left ${plural(deferred.length, 'call')} for a person, which --approve allows.`,
    trigger: deferred.join('\n'),
  };
}

/** What a person has said and the agent has not yet seen may be the answer. One at the terminal can give it. */
export function mayGetAnswer({ state, constants }: Draft, promptQueued: boolean): boolean {
  return constants.interactive || promptQueued || state.unsaid.some(({ from }) => from === 'person');
}

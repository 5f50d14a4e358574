import type { Conclusion } from '../core/events.js';

/** The reply to a request of the agent's. */
export type Answer =
  | { kind: 'allow'; reply?: string }
  | { kind: 'deny'; reason: string }
  /** Put it to the person at the terminal. */
  | { kind: 'ask'; reason: string }
  /** No opinion; the agent is told `context`. */
  | { kind: 'pass'; context?: string }
  /** Refuse a stop: back to work. */
  | { kind: 'block'; reason: string }
  /** Refuse, and end the turn. */
  | { kind: 'halt'; reason: string };

export interface Launch {
  /** `first`: as the run was asked to begin. `fresh`: a new conversation, told what has been done. */
  conversation: 'first' | 'resume' | 'fresh';
  message: string;
  model: string | null;
  /** With subagents and background work off. */
  reduced: boolean;
}

/** What the machine asks of the world. */
export type Effect =
  | { type: 'record'; event: Conclusion }
  | { type: 'answer'; request: number; answer: Answer }
  | ({ type: 'launch' } & Launch)
  /** Type a prompt, once nothing else holds the input. */
  | { type: 'type'; text: string; interrupt: boolean }
  | { type: 'verify' }
  | { type: 'read_plan' }
  | { type: 'end' };

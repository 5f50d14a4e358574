import type { AgentName } from './agent-names.js';
import type { Call } from './call.js';
import type { Judgement } from './decision.js';
import type { Observation } from './events.js';

/** What the state machine has to know of how an agent can be heard and answered. */
export interface AgentTraits {
  /**
   * True: the agent announces every call and every reply, and waits for the answer, which can carry a message.
   * False: only the prompts on its screen are seen, and a message has to be typed.
   */
  announcesCalls: boolean;
  /** How many stops in a row can be answered with "go on". After that, the message has to be typed. */
  blockableStops: number;
}

/** The reply to a request of the agent's. */
export type Answer =
  | { kind: 'allow'; reply?: string }
  | { kind: 'deny'; reason: string }
  /** Put it to the person at the terminal. */
  | { kind: 'ask'; reason: string }
  /** No opinion; the agent is told `context`. If that `isAdvice`, an agent that has finished need not hear it. */
  | { kind: 'pass'; context?: string; isAdvice?: true }
  /** Refuse a stop: back to work. */
  | { kind: 'block'; reason: string }
  /** Refuse, and end the turn. */
  | { kind: 'halt'; reason: string };

export interface Launch {
  agent: AgentName;
  /** `first`: as the run was asked to begin. `fresh`: a new conversation, told what has been done. */
  conversation: 'first' | 'resume' | 'fresh';
  message: string;
  model: string | null;
  /** With subagents and background work off. */
  reduced: boolean;
  /** A new conversation that only reviews. It takes no instructions from files that the agent could have written. */
  isReviewer?: boolean;
}

/** What the run offers to those who listen to the agent. */
export interface Supervisor {
  observe(event: Observation): void;
  judge(call: Call): Judgement;
  /** Gives the number of a new request. `respond` is called once, with its answer. */
  expect(respond: (answer: Answer) => void): number;
  answer(request: number, answer: Answer): void;
  /** Something that should not fail did: the run ends. */
  fail(error: unknown): void;
}

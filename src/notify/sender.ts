import type { Environment } from '../core/layout.js';
import type { Notice } from '../core/notice.js';

/** Why a notice did not arrive. */
export interface Fault {
  error: string;
  /** How long the service asked to be left alone, in milliseconds. */
  retryAfter?: number;
  /** There was no answer, so trying the next notice would only cost time. */
  unreachable?: boolean;
}

export interface Attempt {
  notice: Notice;
  /** The same for every attempt at one notice, so that a receiver can drop repeats. */
  id: string;
  env: Environment;
  signal: AbortSignal;
}

/** Resolves to undefined once the notice has arrived. */
export type Sender = (attempt: Attempt) => Promise<Fault | undefined>;

import type { Answer, Launch } from '../core/agent.js';
import type { Conclusion } from '../core/events.js';
import type { CopyTrialKind, ProbeKind, Trial } from '../core/trials.js';

/** What the machine asks of the world. */
export type Effect =
  | { type: 'record'; event: Conclusion }
  | { type: 'answer'; request: number; answer: Answer }
  | ({ type: 'launch' } & Launch)
  /** Type a prompt, once nothing else holds the input. */
  | { type: 'type'; text: string; interrupt: boolean }
  | { type: 'verify' }
  /** Run the checks in a copy, and stop them after `limitMs`. */
  | { type: 'trial'; kind: CopyTrialKind; limitMs: number }
  /** Experiment on the patch. `after` and `made` are the checks and the trials of this round. */
  | { type: 'probe'; kind: ProbeKind; limitMs: number; after: Trial; made: Trial[] }
  | { type: 'read_plan' }
  /** Check the list in the agent's last message, and write its file if it is sound. */
  | { type: 'read_list' }
  | { type: 'end' };

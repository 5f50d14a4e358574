// The calls of one process of Codex, from the hook that announces each until its outcome is reported.

import type { Call } from '../core/call.js';
import type { CallOutcome } from '../core/events.js';
import type { Fields } from '../core/fields.js';
import { outcomeOf } from './tools.js';

export interface Entry {
  /** `main`, or a subagent's thread. */
  agent: string;
  /** As it was announced, and later as the executor was asked for it. */
  call: Call;
  /** One of the user's own Codex rules wants a person to confirm it. */
  wantsPerson?: boolean;
  /** Set when the call is put to the supervisor. It gives the reason to refuse, if there is one. */
  ruling?: Promise<string | undefined>;
  /** Set while the supervisor's answer is awaited. */
  request?: number;
  /** Codex's latest record of the call. */
  item?: Fields;
  /** It had no record when its reply was over, and was reported so. */
  wasMissing?: boolean;
}

export interface Ledger {
  add(id: string, entry: Entry): void;
  get(id: unknown): Entry | undefined;
  list(agent?: string): [id: string, entry: Entry][];
  /** Forgets the calls that are over. A command that still runs is reported with a later reply. */
  takeOutcomes(agent: string): CallOutcome[];
}

export function createLedger(): Ledger {
  const entries = new Map<string, Entry>();
  const list = (agent?: string): [string, Entry][] =>
    [...entries].filter(([, entry]) => agent === undefined || entry.agent === agent);
  return {
    list,
    add: (id, entry) => void entries.set(id, entry),
    get: (id) => entries.get(String(id)),
    takeOutcomes(agent): CallOutcome[] {
      const over = list(agent).filter(([, entry]) => !isUnderWay(entry) && (entry.item || !entry.wasMissing));
      for (const [id, entry] of over) {
        // A script goes on while the model is asked, so a call without a record may be just about to start.
        if (entry.item) entries.delete(id);
        else entry.wasMissing = true;
      }
      return over.map(([, { call, item }]) => outcomeOf(call, item));
    },
  };
}

export function isUnderWay({ item, request }: Entry): boolean {
  return request !== undefined || item?.status === 'inProgress';
}

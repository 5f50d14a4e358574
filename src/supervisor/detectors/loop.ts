import type { GuardianSettings } from '../../core/settings.js';

export interface LoopRecord {
  /** The latest calls, each with how often it has come with this result. */
  recent: { fingerprint: string; times: number }[];
  told: boolean;
}

type Limits = Pick<GuardianSettings, 'loopWarn' | 'loopLimit' | 'loopCycle'>;

/** A call repeats an equal one that lies at most `loopCycle` calls back, which covers cycles of that length. */
export function noteCall(record: LoopRecord, fingerprint: string, { loopCycle, loopWarn }: Limits): LoopRecord {
  const times = (record.recent.findLast((call) => call.fingerprint === fingerprint)?.times ?? 0) + 1;
  const recent = [...record.recent, { fingerprint, times }].slice(-loopCycle);
  return { recent, told: record.told && recent.some((call) => call.times >= loopWarn) };
}

/** After an edit any call may turn out differently, except the editing call itself when nothing came between. */
export function noteEdit(record: LoopRecord, fingerprint?: string): LoopRecord {
  const last = record.recent.at(-1);
  return last && last.fingerprint === fingerprint ? { ...record, recent: [last] } : { recent: [], told: false };
}

/** The run never ends for a loop that the agent was not told of first. */
export function findLoop(
  { recent, told }: LoopRecord,
  { loopWarn, loopLimit }: Limits,
): { action: 'tell' | 'end'; fingerprint: string; times: number } | undefined {
  const [worst] = recent.toSorted((a, b) => b.times - a.times);
  if (!worst || worst.times < (told ? loopLimit : loopWarn)) return undefined;
  return { action: told ? 'end' : 'tell', ...worst };
}

import type { GuardianSettings } from '../../core/settings.js';

const MAX_CALLS = 100;

/** An agent's latest calls, as their times: negative for one that failed. */
export type FailureRecord = number[];

/** Finds an agent whose calls mostly fail. The record starts anew once it has been found. */
export function noteOutcomes(
  record: FailureRecord,
  failures: boolean[],
  clock: number,
  { failureWindow, failureCalls, failurePercent }: GuardianSettings,
): { record: FailureRecord; found?: { failed: number; calls: number } } {
  const time = clock + 1;
  const calls = [...record, ...failures.map((failed) => (failed ? -time : time))]
    .filter((call) => time - Math.abs(call) <= failureWindow)
    .slice(-Math.max(MAX_CALLS, failureCalls));
  const failed = calls.filter((call) => call < 0).length;
  return calls.length >= failureCalls && failed * 100 > calls.length * failurePercent
    ? { record: [], found: { failed, calls: calls.length } }
    : { record: calls };
}

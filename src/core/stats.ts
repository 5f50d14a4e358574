import type { RunView } from './fold.js';
import type { Denial, Recovery, RecoveryAction, Usage } from './result.js';
import { type Reason, type Verdict, verdictOf } from './verdict.js';

const MOST_DENIED = 10;
const TOKEN_KINDS = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens'] as const;

export interface RecoveryRate {
  attempted: number;
  recovered: number;
  /** From 0 to 1; null where none was attempted. */
  successRate: number | null;
}

/** A call that did not run, with how often. */
type DeniedCall = Pick<Denial, 'tool' | 'call' | 'rule'> & { count: number };

/** What many runs add up to. */
export interface Stats {
  runs: number;
  live: number;
  verdicts: Record<Verdict, number>;
  reasons: Partial<Record<Reason, number>>;
  recoveries: RecoveryRate & { byAction: Partial<Record<RecoveryAction, RecoveryRate>> };
  mostDenied: DeniedCall[];
  /** `costUsd` is the sum over the `runsWithCost` runs that gave one. */
  usage: Omit<Usage, 'models'> & { runsWithCost: number };
}

/** Takes the runs one at a time, so that they need not all be in memory. */
export function statsOf(views: Iterable<RunView>): Stats {
  const stats: Stats = {
    runs: 0,
    live: 0,
    verdicts: { PASS: 0, FAIL: 0, ESCALATE: 0, TIMEOUT: 0 },
    reasons: {},
    recoveries: { attempted: 0, recovered: 0, successRate: null, byAction: {} },
    mostDenied: [],
    usage: { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, costUsd: null, runsWithCost: 0 },
  };
  const denied = new Map<string, DeniedCall>();
  for (const view of views) {
    countOutcome(stats, view);
    countUsage(stats, view.usage);
    for (const recovery of view.recoveries) countRecovery(stats, recovery);
    // A call that still waits for a person has not been refused yet.
    const refused = view.refused.filter((call) => !view.held.some(({ callId }) => callId === call.callId));
    for (const { denial } of refused) countDenial(denied, denial);
  }
  return { ...stats, mostDenied: [...denied.values()].sort((a, b) => b.count - a.count).slice(0, MOST_DENIED) };
}

function countOutcome(stats: Stats, { closed, ending }: RunView): void {
  stats.runs += 1;
  if (closed && ending) {
    stats.verdicts[verdictOf(ending.reason)] += 1;
    stats.reasons[ending.reason] = (stats.reasons[ending.reason] ?? 0) + 1;
  } else {
    stats.live += 1;
  }
}

function countUsage({ usage: total }: Stats, usage: Usage): void {
  for (const kind of TOKEN_KINDS) total[kind] += usage[kind];
  if (usage.costUsd === null) return;
  // Rounded to a millionth, or the sum would show the noise of binary fractions.
  total.costUsd = Math.round(((total.costUsd ?? 0) + usage.costUsd) * 1e6) / 1e6;
  total.runsWithCost += 1;
}

function countRecovery({ recoveries }: Stats, { action, outcome }: Recovery): void {
  recoveries.byAction[action] ??= { attempted: 0, recovered: 0, successRate: null };
  for (const rate of [recoveries, recoveries.byAction[action]]) {
    rate.attempted += 1;
    if (outcome === 'recovered') rate.recovered += 1;
    rate.successRate = rate.recovered / rate.attempted;
  }
}

function countDenial(denied: Map<string, DeniedCall>, { tool, call, rule }: Denial): void {
  const key = JSON.stringify([tool, call]);
  const entry = denied.get(key) ?? { tool, call, rule, count: 0 };
  entry.count += 1;
  denied.set(key, entry);
}

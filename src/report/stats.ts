import type { RecoveryRate, Stats } from '../core/stats.js';
import { plural } from '../core/text.js';
import { REASONS, VERDICTS } from '../core/verdict.js';
import { inertLine } from './inert.js';
import { alignColumns } from './list.js';

export function renderStats(stats: Stats): string {
  const { runs, live, recoveries, mostDenied } = stats;
  return [
    section(`Runs: ${runs}${live > 0 ? `, ${live} of them live` : ''}`, verdictRows(stats)),
    section(
      `Recoveries: ${describeRate(recoveries)}`,
      Object.entries(recoveries.byAction).map(([action, rate]) => [action, describeRate(rate)]),
    ),
    section(
      `Most denied:${mostDenied.length === 0 ? ' none' : ''}`,
      mostDenied.map(({ count, call, rule }) => [`${count}×`, inertLine(call, 80), inertLine(rule, 60)]),
    ),
    `Cost: ${describeCost(stats)}`,
  ].join('\n');
}

function section(heading: string, rows: string[][]): string {
  return rows.length === 0 ? heading : `${heading}\n${alignColumns(rows.map((row) => ['', ...row]))}`;
}

function verdictRows({ runs, live, verdicts, reasons }: Stats): string[][] {
  return VERDICTS.filter((verdict) => verdicts[verdict] > 0).map((verdict) => [
    verdict,
    String(verdicts[verdict]),
    percent(verdicts[verdict] / (runs - live)),
    REASONS[verdict].flatMap((reason) => (reasons[reason] ? [`${reason} ${reasons[reason]}`] : [])).join(', '),
  ]);
}

function describeRate({ attempted, recovered, successRate }: RecoveryRate): string {
  return successRate === null ? 'none' : `${recovered} of ${attempted} worked (${percent(successRate)})`;
}

function describeCost({ usage: { costUsd, runsWithCost } }: Stats): string {
  if (costUsd === null) return 'not known';
  return `$${costUsd.toFixed(2)} over ${plural(runsWithCost, 'run')}, $${(costUsd / runsWithCost).toFixed(2)} a run`;
}

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

import { formatDuration } from '../core/duration.js';
import type { Status } from '../core/status.js';
import { inertLine } from './inert.js';
import { describeState } from './status.js';

const TASK_WIDTH = 60;

type Listed = Status & { findings: { kind: string }[] };

/** One line for each run, under a line of headings. */
export function renderList(runs: Listed[], { now, withProject }: { now: number; withProject: boolean }): string {
  const rows = runs.map((run) => [
    run.runId,
    `${describeState(run)}${describeStaleness(run)}`,
    `${formatDuration(now - Date.parse(run.startedAt))} ago`,
    formatDuration(run.durationMs),
    ...(withProject ? [inertLine(run.project)] : []),
    inertLine(run.task, TASK_WIDTH),
  ]);
  return alignColumns([['RUN', 'STATE', 'STARTED', 'ELAPSED', ...(withProject ? ['PROJECT'] : []), 'TASK'], ...rows]);
}

function describeStaleness({ findings }: Listed): string {
  return findings.length === 0 ? '' : ` [stale: ${[...new Set(findings.map(({ kind }) => kind))].join(', ')}]`;
}

export function alignColumns(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, { length }] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, length);
  }
  const align = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return rows.map((row) => align(row).trimEnd()).join('\n');
}

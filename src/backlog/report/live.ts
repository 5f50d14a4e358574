import pc from 'picocolors';
import type { BacklogResult, BacklogTask, BacklogTaskState } from '../../core/backlog.js';
import { formatDuration, SECOND } from '../../core/duration.js';
import { countTokens } from '../../core/usage.js';
import { isWorrying } from '../../report/evidence.js';
import { inertLine } from '../../report/inert.js';
import { formatTokens } from '../../report/phrases.js';
import { widthOf as columnsOf, padToWidth } from '../../report/width.js';
import { describeCounts, MARKS, outcomeOf } from './phrases.js';
import { COLORS } from './text.js';

const BAR_WIDTH = 20;
/** Which rows are kept where the screen has no room for all. */
const WORTH: BacklogTaskState[] = [
  'running',
  'escalated',
  'unchanged',
  'failed',
  'waiting',
  'blocked',
  'merged',
  'dropped',
];

interface Screen {
  columns: number;
  rows: number;
  color: boolean;
}

/** A row for each task, as far as they fit, above the overall progress. */
export function renderLive(result: BacklogResult, { columns, rows, color }: Screen): string[] {
  const colors = pc.createColors(color);
  const open = result.tasks.filter(({ state }) => state !== 'done');
  const kept = new Set(
    WORTH.flatMap((wanted) => open.filter(({ state }) => state === wanted)).slice(0, Math.max(1, rows - 5)),
  );
  const shown = open.filter((task) => kept.has(task));
  const widthOf = (text: (task: BacklogTask) => string, most: number): number =>
    Math.min(most, Math.max(1, ...shown.map((task) => columnsOf(text(task)))));
  const idWidth = widthOf(({ id }) => id, 16);
  const titleWidth = widthOf(({ title }) => title, Math.max(10, Math.floor((columns - idWidth - 22) * 0.5)));

  function row(task: BacklogTask): string {
    const time = task.runs.length === 0 ? '' : formatDuration(Math.max(SECOND, task.durationMs));
    const figures = `${time.padStart(6)} ${(task.costUsd === null ? '' : dollars(task.costUsd)).padStart(6)}`;
    const name = `${cell(task.id, idWidth)}  ${cell(task.title, titleWidth)}`;
    const paint = task.pending.length > 0 || isWorrying(task.level) ? colors.yellow : colors[COLORS[task.state]];
    const room = Math.max(8, columns - columnsOf(name) - figures.length - 6);
    return `${paint(MARKS[task.state])} ${name} ${colors.dim(figures)}  ${paint(inertLine(task.question ?? outcomeOf(task), room))}`;
  }

  const settled = open.length - result.counts.waiting - result.counts.running;
  const filled = Math.round((BAR_WIDTH * settled) / Math.max(1, open.length));
  const cost = describeSpending(result);
  const elapsed = formatDuration(Math.max(SECOND, result.durationMs));
  return [
    '',
    ...shown.map(row),
    ...(shown.length < open.length ? [colors.dim(`  and ${open.length - shown.length} more`)] : []),
    `${'█'.repeat(filled)}${colors.dim('░'.repeat(BAR_WIDTH - filled))} ${cost} · ${elapsed} · ${describeCounts(result)}`,
    ...(result.holdUp === null ? [] : [colors.yellow(inertLine(result.holdUp, columns - 1))]),
  ];
}

function describeSpending({ usage, maxTotalCost, maxTotalTokens }: BacklogResult): string {
  const cost = `${dollars(usage.costUsd ?? 0)}${maxTotalCost === null ? '' : ` of ${dollars(maxTotalCost)}`}`;
  const tokens = `${formatTokens(countTokens(usage))}${maxTotalTokens === null ? '' : ` of ${formatTokens(maxTotalTokens)}`}`;
  if (usage.partialCostUsd !== undefined) return tokens;
  return maxTotalTokens === null ? cost : `${cost} · ${tokens}`;
}

function cell(text: string, width: number): string {
  return padToWidth(inertLine(text, width), width);
}

function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}

import pc from 'picocolors';
import type { BacklogResult, BacklogTask, BacklogTaskState } from '../../core/backlog.js';
import { lastLines } from '../../core/text.js';
import { isWorrying } from '../../report/evidence.js';
import { inert, inertLine } from '../../report/inert.js';
import { describeMark, listSomeMarks, MARK_LABELS } from '../../report/marks.js';
import { listSome } from '../../report/phrases.js';
import {
  groupsOf,
  headlineOf,
  listActions,
  listFigures,
  listNextSteps,
  listWords,
  MARKS,
  outcomeOf,
} from './phrases.js';

const DETAIL_LINES = 6;
const FAULT_LINES = 20;
/** `backlog report` shows all that an agent has said. */
const BRIEF = { words: 3, lines: 8, marks: 3 };

export const COLORS = {
  merged: 'green',
  running: 'cyan',
  waiting: 'dim',
  failed: 'red',
  escalated: 'yellow',
  blocked: 'dim',
  unchanged: 'yellow',
  dropped: 'dim',
  done: 'dim',
} as const satisfies Record<BacklogTaskState, string>;

interface TextOptions {
  color?: boolean;
  /** The most tasks to show of each kind. */
  limit?: number;
}

export function renderBacklogText(
  result: BacklogResult,
  { color = false, limit = Number.POSITIVE_INFINITY }: TextOptions = {},
): string {
  const colors = pc.createColors(color);
  const fact = ([label, value]: [string, string]): string =>
    `${colors.dim(`${label}:`.padEnd(8))} ${inertLine(value, 500)}`;

  function quote(output: string, count: number): string[] {
    const end = lastLines(inert(output), count);
    return end === '' ? [] : end.split('\n').map((line) => colors.dim(`│ ${line.slice(0, 200)}`));
  }

  function describeWords(task: BacklogTask): string[] {
    const most = Number.isFinite(limit) ? BRIEF : { words: limit, lines: limit };
    const words = listWords(task);
    const shown = words.slice(0, most.words).flatMap(([label, text]) => {
      const lines = inert(text)
        .split('\n')
        .filter((line) => line.trim() !== '');
      // The bar keeps a line of the agent's from passing for one of the report's.
      const [first = '', ...rest] = listSome(lines, most.lines, (line) => inertLine(line, 2000));
      return [`${colors.dim(`${label}:`)} ${first}`, ...rest.map((line) => `${colors.dim('    │')} ${line}`)];
    });
    return words.length > most.words ? [...shown, colors.dim('More notes are in `chaperone backlog report`.')] : shown;
  }

  function describe(task: BacklogTask): string {
    return [
      `${colors[COLORS[task.state]](MARKS[task.state])} ${colors.bold(inertLine(task.id))}  ${inertLine(task.title, 100)}`,
      (isWorrying(task.level) ? colors.yellow : String)(inertLine(outcomeOf(task), 500)),
      ...listSomeMarks(
        task,
        Number.isFinite(limit) ? BRIEF.marks : limit,
        (mark) => `${colors.dim(`${MARK_LABELS[mark.kind]}:`)} ${inertLine(describeMark(mark), 500)}`,
      ),
      ...(task.deferred.includes(task.detail) ? [] : quote(task.detail, DETAIL_LINES)),
      ...describeWords(task),
      ...listActions(task, result.backlogId).map(
        ([label, command]) => `${colors.dim(`${label}:`)} ${inertLine(command, 500)}`,
      ),
    ].join('\n    ');
  }

  const parts = [
    [
      colors.bold(`Backlog ${result.backlogId}: ${headlineOf(result)}`),
      ...(result.holdUp === null ? [] : [inertLine(result.holdUp, 2000)]),
      ...quote(result.fault?.output ?? '', FAULT_LINES),
    ],
    ...groupsOf(result).map(({ title, tasks }) => [
      colors.bold(title),
      ...listSome(tasks, limit, describe).map((text) => `  ${text}`),
    ]),
    result.warnings.map((warning) => colors.yellow(`Warning: ${inertLine(warning, 1000)}`)),
    [...listFigures(result), ...listNextSteps(result)].map(fact),
  ];
  return parts.flatMap((lines) => lines.join('\n') || []).join('\n\n');
}

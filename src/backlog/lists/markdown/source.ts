// A Markdown list while it is being read.

import { fault, PLAN_HINT } from '../item.js';
import { pattern } from '../patterns.js';
import type { State } from '../states.js';
import { type Block, BOX_LINE, depthOf, flatten, MOST_DEPTH, parseBlocks, placeOf, type Span } from './blocks.js';
import { type Dialect, dialectOf } from './dialects.js';
import { outline, type Section } from './outline.js';
import { readLegend } from './remarks.js';
import { hasBoxesForTasks } from './sections.js';
import { withRowsAsItems } from './tables.js';

export interface Source {
  file: string;
  lines: string[];
  root: Section;
  dialect: Dialect;
  /** What the list says that its unusual boxes mean. */
  legend: Map<string, State>;
}

const START_OF_JSON = /^\s*(?:\[\s*)?\{\s*"/;
const LINES_ABOVE_TASKS = /^(?:(?:#.*|introduction:.*|[ \t].*|)\n)*/;
const START_OF_OWN_YAML = pattern('', LINES_ABOVE_TASKS, /tasks:[ \t]*\n\s*- \{?(?:id|task|title):/);

export function openSource(file: string, text: string): Source {
  if (START_OF_JSON.test(text) || START_OF_OWN_YAML.test(text)) {
    throw fault(
      { file, line: 1 },
      'this is YAML or JSON, but its name says Markdown. Rename it to end in .yaml or .json',
    );
  }
  const lines = text.split('\n');
  const blocks = parseBlocks(lines);
  refuseBroken(file, lines, blocks);
  const asTyped = outline(blocks);
  const hasTable = blocks.some(({ kind }) => kind === 'table');
  const keepsTables = !hasTable || hasBoxesForTasks(asTyped) || dialectOf(file, text, asTyped).kind === 'plan';
  const root = keepsTables ? asTyped : outline(withRowsAsItems(file, lines, blocks));
  return { file, lines, root, dialect: dialectOf(file, text, root), legend: readLegend(text) };
}

/** As it was typed. */
export function textOf({ lines }: Pick<Source, 'lines'>, { from, to }: Span): string {
  return lines.slice(from, to).join('\n').trimEnd();
}

function refuseBroken(file: string, lines: string[], blocks: Block[]): void {
  const deep = blocks.find((block) => depthOf(block) > MOST_DEPTH);
  if (deep) throw fault(placeOf({ file }, deep), `this item is nested over ${MOST_DEPTH} levels deep. ${PLAN_HINT}`);
  const all = flatten(blocks);
  const quoted = new Set(all.flatMap(({ kind, from, to }) => (kind === 'code' ? lines.slice(from, to) : [])));
  const conflict = lines.findIndex((line) => line.startsWith('<<<<<<< ') && !quoted.has(line));
  if (conflict !== -1) throw fault({ file, line: conflict + 1 }, 'a merge conflict starts here; resolve it');
  const lastTask = lines.findLastIndex((line) => BOX_LINE.test(line) || /^(?:[-*+]|\d+[.)]|#+)\s/.test(line));
  const unclosed = all.find(({ isUnclosed, from }) => isUnclosed && from < lastTask);
  if (!unclosed) return;
  const what = unclosed.kind === 'code' ? 'code fence' : 'comment';
  throw fault(
    placeOf({ file }, unclosed),
    `this ${what} is not closed, so the lines after it may be tasks or examples. Close it, and indent all its lines alike`,
  );
}

// From a list of any format to the tasks of a backlog.
import type { Task } from '../task.js';
import type { ListFile } from './file.js';
import { readFormat } from './formats.js';
import { fault, type Item, joinParts, type Need, type Notes, type Place, type Skipped } from './item.js';
import { CONTEXT_LEAD, keyOf } from './key.js';
import { refuseOversized } from './limits.js';
import { checkIds, inStartOrder, refuseCycle } from './order.js';
import { takeOutSkipped } from './skips.js';
import { chain } from './stages.js';

export interface ListOptions {
  /** Makes the list a chain. */
  inOrder?: boolean;
  /** Which of Task Master's tags. */
  tag?: string;
}

export interface List {
  /** The format, in words. */
  format: string;
  /** What the list says for all its tasks. */
  introduction: string;
  tasks: Task[];
  /** Where each task stands and why it waits, by its id. A backlog does not store this. */
  origins: Map<string, { place(): Place; needs: Need[] }>;
  skipped: Skipped[];
  notes: Notes[];
  warnings: string[];
}

/** Any fault is a `UsageError` that reads `file:line: cause`. */
export function readList(file: ListFile, { inOrder, tag }: ListOptions = {}): List {
  const list = readFormat(file, tag);
  refuseOversized(file.name, list);
  const { items: kept, skipped, warnings } = takeOutSkipped(checkIds(list.items));
  const allSkipped = [...skipped, ...(list.skipped ?? [])];
  if (kept.length === 0) throw explainEmptiness(file, allSkipped);
  const blank = kept.find(({ done, text }) => !done && text.trim() === '');
  if (blank) throw fault(blank.place(), 'this task has no text');
  refuseCycle(kept);
  const items = inOrder ? chain(inStartOrder(kept), 'you gave --in-order') : kept;
  return {
    format: list.format,
    introduction: list.introduction,
    tasks: items.map(taskOf),
    origins: new Map(items.map(({ id, place, needs }) => [id, { place, needs }])),
    skipped: allSkipped,
    notes: list.notes ?? [],
    warnings: [...(list.warnings ?? []), ...warnings],
  };
}

function explainEmptiness({ name }: ListFile, [work]: Skipped[]): Error {
  if (!work) return fault({ file: name, line: 1 }, 'the list holds no task');
  return fault(work.place(), `the list holds no task to start. The one on this line ${work.reason}`);
}

function taskOf({ id, title, text, context = [], groups, needs, done, settings }: Item): Task {
  const notes = done ? '' : joinParts(...context);
  return {
    id,
    title,
    // Nobody is told the text of a finished task, and in an old list those are most of it.
    text: done ? '' : joinParts(text, notes && `${CONTEXT_LEAD}\n${notes}`),
    needs: [...new Set(needs.map((need) => need.id))],
    key: keyOf(text, groups),
    done,
    ...(settings && { settings }),
  };
}

// The open boxes of a Markdown list that are no tasks. A person is shown each, in case it was meant as one.
import { fault, PLAN_HINT, type Skipped, titleOf } from '../item.js';
import { type Block, flatten } from './blocks.js';
import type { Group } from './entries.js';
import { headOf } from './marks.js';
import { allGroups } from './names.js';
import { allBlocks } from './outline.js';
import { placeOf, type Source, textOf } from './source.js';

const OPEN_BOX = /^[\s>]*(?:<!--\s*)?(?:[-*+]|\d+[.)])\s*\[\s?\](?!\()\s*(.*)/;
const OPEN_CELL =
  /\|\s*(?:-\s*)?(?:\[\s?\]|[☐⬜🔲❌]|\W{0,4}(?:to[ -]?do|pending|open|not started|planned|in progress)\W{0,4}\|)/iu;

const WHERE: Partial<Record<Block['kind'], string>> = {
  code: 'is in a code block',
  comment: 'is in a comment',
  quote: 'is in a quotation',
};

export function findStrayBoxes(source: Source, root: Group): Skipped[] {
  const notes = flatten(allGroups(root).flatMap(({ notes }) => notes));
  const finished = root.entries.filter(({ standing }) => standing === 'done').flatMap(({ blocks }) => blocks);
  const containers = new Set(allGroups(root).map(({ head }) => head));
  const amongNotes = notes.flatMap((block) => {
    const { mark, words } = headOf(block);
    if (block.kind !== 'item' || mark !== ' ' || containers.has(block)) return [];
    const place = placeOf(source, { from: block.from, to: block.from + 1 });
    return { title: titleOf(words), reason: 'is no task here, so the agents get it as a note', place: () => place };
  });
  return [...amongNotes, ...[...notes, ...finished].flatMap((block) => boxesWithin(source, block))];
}

function boxesWithin(source: Source, { kind, from, to }: Block): Skipped[] {
  const reason = WHERE[kind];
  if (reason === undefined) return [];
  return source.lines.slice(from, to).flatMap((line, index) => {
    const words = OPEN_BOX.exec(line)?.[1];
    const place = placeOf(source, { from: from + index, to: from + index + 1 });
    return words === undefined ? [] : { title: titleOf(words.replace('-->', '')), reason, place: () => place };
  });
}

/** Where no task has a box, the rows of a table of open work may be the tasks, and the bullets mere remarks. */
export function refuseTableOfWork(source: Source, root: Group): void {
  const hasMarkedTasks =
    source.dialect.taskSections.size > 0 || root.entries.some(({ blocks: [head] }) => head && headOf(head).mark);
  const table = allBlocks(source.root).find((block) => block.kind === 'table' && OPEN_CELL.test(textOf(source, block)));
  if (hasMarkedTasks || !table) return;
  throw fault(
    placeOf(source, table),
    `this table seems to hold tasks, and only bullets and headings are read as such. ${PLAN_HINT}`,
  );
}

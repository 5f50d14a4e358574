// What may have been meant otherwise than it is read: open boxes that are no tasks, and tasks that may be mere text.

import { basename } from 'node:path';
import { fault, PLAN_HINT, type Skipped, titleOf } from '../item.js';
import { type Block, flatten, placeOf } from './blocks.js';
import { findIdleSteps, hasBoxes, nameOf } from './dialects.js';
import type { Entry, Group } from './entries.js';
import { headOf } from './marks.js';
import { allGroups, pathOf, phaseOf } from './names.js';
import { ownBlocks, subsections } from './outline.js';
import type { Source } from './source.js';
import { NAME_OF_LIST, ORDER_TO_WORK, purposeOf, stateNamed } from './words.js';

const OPEN_BOX = /^[\s>]*(?:<!--\s*)?(?:[-*+]|\d+[.)])\s*\[\s?\](?!\()\s*(.*)/;

const WHERE: Partial<Record<Block['kind'], string>> = {
  code: 'is in a code block',
  comment: 'is in a comment',
  quote: 'is in a quotation',
};

export function findStrayBoxes(source: Source, root: Group): Skipped[] {
  const notes = flatten(allGroups(root).flatMap(({ notes }) => notes));
  const finished = root.entries.filter(({ state }) => state === 'done').flatMap(({ blocks }) => blocks);
  const containers = new Set(allGroups(root).map(({ head }) => head));
  const amongNotes = notes.flatMap((block) => {
    const { mark, words } = headOf(block);
    if (block.kind !== 'item' || mark !== ' ' || containers.has(block)) return [];
    // "[ ] not started" only explains the box.
    if (stateNamed(words) === 'open') return [];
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

/** A file without boxes may be a document that describes things, whose bullets nobody meant as work. */
export function refuseDocument(source: Source, root: Group): void {
  const { file, dialect } = source;
  const names = [basename(file), ...subsections(source.root).slice(0, 1).map(nameOf)];
  if (dialect.isPlan || hasBoxes(source.root) || names.some((name) => NAME_OF_LIST.test(name))) return;
  const open = root.entries.filter(({ state }) => state === 'open');
  const unclear = open.filter(({ group }) => !pathOf(group).some(({ name }) => purposeOf(name) === 'work'));
  const withProse = subsections(source.root).filter((section) =>
    ownBlocks(section).some(({ kind }) => kind === 'paragraph'),
  );
  const orders = unclear.filter(({ title }) => ORDER_TO_WORK.test(title));
  if (!unclear[0] || withProse.length < 2 || orders.length * 2 >= unclear.length) return;
  throw fault(
    placeOf(source, unclear.find((entry) => !orders.includes(entry)) ?? unclear[0]),
    `this may be a task or a description, and no box tells. Write each task as "- [ ] text". ${PLAN_HINT}`,
  );
}

/** A checklist at the end may repeat work that the file describes in another way, or say how to judge it. */
export function refuseSecondList(source: Source, root: Group): void {
  const { dialect } = source;
  const open = root.entries.filter(({ state }) => state === 'open');
  const [step] = dialect.isPlan ? [] : findIdleSteps(source.root);
  if (step && open[0] && open.every(({ group }) => group === open[0]?.group)) {
    throw fault(
      placeOf(source, step),
      `this heading may be a task, or be covered by the boxes from line ${open[0].from + 1} on. Give it a box, or put it under "Notes". ${PLAN_HINT}`,
    );
  }
  const lastNumbered = root.entries.findLast(({ label }) => label !== undefined);
  const isOutside = ({ from, group }: Entry): boolean =>
    lastNumbered !== undefined &&
    from > lastNumbered.from &&
    group.label === undefined &&
    !phaseOf(group.name) &&
    purposeOf(group.name) !== 'work' &&
    group.entries.every(({ label }) => label === undefined);
  const extra = dialect.hasNumberedSteps ? open.find(isOutside) : undefined;
  if (!extra) return;
  throw fault(
    placeOf(source, extra),
    'this box has no number, so it may be a step or a criterion. Number it, or put it under a heading such as "Success criteria"',
  );
}

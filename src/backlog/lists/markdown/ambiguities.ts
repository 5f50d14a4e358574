// Refuses the files that, taken as a whole, can be read in two ways.
import { basename } from 'node:path';
import { fault, PLAN_HINT } from '../item.js';
import { placeOf } from './blocks.js';
import { type Group, openEntries, pathOf } from './groups.js';
import { phaseOf } from './names.js';
import { ownBlocks, subsections } from './outline.js';
import { findIdleSteps } from './plans.js';
import { purposeOf } from './purposes.js';
import { hasBoxes, nameOf } from './sections.js';
import type { Source } from './source.js';
import { namesListOfWork, readsAsOrder } from './words.js';

export function refuseAmbiguous(source: Source, root: Group): void {
  if (source.dialect.kind === 'plan') return;
  refuseDocument(source, root);
  refuseRivalSteps(source, root);
  if (source.dialect.kind === 'steps') refuseUnnumberedEnd(source, root);
}

/** A file without boxes may be a document that describes things, whose bullets nobody meant as work. */
function refuseDocument(source: Source, root: Group): void {
  const sections = subsections(source.root);
  const names = [basename(source.file), ...sections.slice(0, 1).map(nameOf)];
  if (hasBoxes(source.root) || names.some(namesListOfWork)) return;
  const withProse = sections.filter((section) => ownBlocks(section).some(({ kind }) => kind === 'paragraph'));
  const unclear = openEntries(root).filter(({ group }) => !pathOf(group).some(isCalledWork));
  const statements = unclear.filter(({ title }) => !readsAsOrder(title));
  if (!statements[0] || withProse.length < 2 || statements.length * 2 <= unclear.length) return;
  throw fault(
    placeOf(source, statements[0]),
    `this may be a task or a description, and no box tells. Write each task as "- [ ] text". ${PLAN_HINT}`,
  );
}

/** One checklist may repeat the work that headings such as "Step 1" describe, or cover only some of it. */
function refuseRivalSteps(source: Source, root: Group): void {
  const [step] = findIdleSteps(source.root);
  const [first, ...others] = openEntries(root);
  if (!step || !first || others.some(({ group }) => group !== first.group)) return;
  throw fault(
    placeOf(source, step),
    `this heading may be a task, or be covered by the boxes from line ${first.from + 1} on. Give it a box, or put it under "Notes". ${PLAN_HINT}`,
  );
}

/** A checklist after the numbered steps may be more work, or say how to judge it. */
function refuseUnnumberedEnd(source: Source, root: Group): void {
  const lastNumbered = root.entries.findLast(({ label }) => label !== undefined);
  if (!lastNumbered) return;
  const isPartOfSteps = (group: Group): boolean =>
    group.label !== undefined ||
    phaseOf(group.name) !== undefined ||
    isCalledWork(group) ||
    group.entries.some(({ label }) => label !== undefined);
  const extra = openEntries(root).find(({ from, group }) => from > lastNumbered.from && !isPartOfSteps(group));
  if (!extra) return;
  throw fault(
    placeOf(source, extra),
    'this box has no number, so it may be a step or a criterion. Number it, or put it under a heading such as "Success criteria"',
  );
}

function isCalledWork({ name }: Group): boolean {
  return purposeOf(name) === 'work';
}

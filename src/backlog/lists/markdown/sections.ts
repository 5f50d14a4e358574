// What a section of a Markdown list is called, what it holds, and what it is for.
import { type Block, flatten } from './blocks.js';
import { type Head, hasBox, headOf, holdsBox, plain } from './marks.js';
import { allBlocks, isSection, ownBlocks, type Section } from './outline.js';
import { mayNameProductPart, type Purpose, purposeOf } from './purposes.js';
import { readsAsOrder, stateNamed } from './words.js';

export function nameOf({ heading }: Section): string {
  return plain(heading?.text ?? '');
}

export function boxesIn(section: Section): Head[] {
  return flatten(allBlocks(section)).filter(hasBox).map(headOf);
}

export function hasBoxes(section: Section): boolean {
  return allBlocks(section).some(holdsBox);
}

/** The boxes of a legend or of criteria do not count. */
export function hasBoxesForTasks(section: Section): boolean {
  const purpose = purposeOfSection(section);
  if (purpose === 'criteria' || purpose === 'legend') return false;
  return section.parts.some((part) => (isSection(part) ? hasBoxesForTasks(part) : holdsBox(part)));
}

/** Its own bullets that read like "Add …" or "Fix …", if most of them do. */
export function ordersIn(section: Section): Block[] {
  const bullets = ownBlocks(section).filter(({ kind }) => kind === 'item');
  const orders = bullets.filter((bullet) => readsAsOrder(headOf(bullet).words));
  return orders.length * 2 > bullets.length ? orders : [];
}

/** By its heading. Where that may name a part of the product, its items decide. */
export function purposeOfSection(section: Section): Purpose | undefined {
  const purpose = purposeOf(nameOf(section));
  if (purpose === undefined || !mayNameProductPart(nameOf(section))) return purpose;
  const boxes = ownBlocks(section).filter(hasBox).map(headOf);
  const hasOpenBox = boxes.some(({ mark }) => mark === ' ');
  if (purpose === 'legend') return hasOpenBox && !isLegend(boxes) ? undefined : purpose;
  if (purpose === 'done') return hasOpenBox ? undefined : purpose;
  return purpose === 'notes' && ordersIn(section).length > 0 ? undefined : purpose;
}

/** A legend has each mark once, and names a state with some. */
function isLegend(boxes: Head[]): boolean {
  const isEachOnce = new Set(boxes.map(({ mark }) => mark)).size === boxes.length;
  return isEachOnce && boxes.some(({ words }) => stateNamed(words) !== undefined);
}

/** The file's title does not count. */
export function isUnderNotes({ parent }: Section): boolean {
  if (!parent?.heading || parent.heading.level === 1) return false;
  return purposeOf(nameOf(parent)) === 'notes' || isUnderNotes(parent);
}

/** The wanted sections below this one, without those inside them. */
export function outermost(section: Section, isWanted: (section: Section) => boolean): Section[] {
  return section.parts.filter(isSection).flatMap((inner) => (isWanted(inner) ? inner : outermost(inner, isWanted)));
}

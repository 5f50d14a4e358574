// What looks like work, but is no task where it stands. The dry run shows it as skipped.
import { type Skipped, titleOf } from '../item.js';
import { type Block, flatten, placeOf } from './blocks.js';
import { allGroups, type Group } from './groups.js';
import { hasBox, headOf } from './marks.js';
import { ownBlocks, type Section, subsections } from './outline.js';
import { explainsTasks, mayNameProductPart } from './purposes.js';
import { hasBoxes, nameOf, purposeOfSection } from './sections.js';
import type { Source } from './source.js';
import { readsAsOrder, stateNamed } from './words.js';

const OPEN_BOX = /^[\s>]*(?:<!--\s*)?(?:[-*+]|\d+[.)])\s*\[\s?\](?!\()\s*(?<words>.*)/;

const AS_NOTE = 'is no task here, so the agents get it as a note';
const AS_NOTES = 'heads bullets that are read as notes';
const WHERE: Partial<Record<Block['kind'], string>> = {
  code: 'is in a code block',
  comment: 'is in a comment',
  quote: 'is in a quotation',
};

export function findStrays(source: Source, root: Group): Skipped[] {
  const groups = allGroups(root);
  const heads = new Set(groups.map(({ head }) => head));
  const notes = flatten(groups.flatMap(({ notes }) => notes)).filter((note) => !heads.has(note));
  const finished = root.entries.filter(({ state }) => state === 'done').flatMap(({ blocks }) => blocks);
  // In a plan or among numbered steps, such bullets describe the work of the tasks.
  const orders = source.dialect.kind === 'list' ? groups.flatMap(ordersAmongNotes) : [];
  const strays = [...notes.filter(isOpenBox), ...orders.filter((order) => !heads.has(order))];
  return [
    ...strays.map((block) => skippedAt(source, block.from, headOf(block).words, AS_NOTE)),
    ...findDoubtfulNotes(source).map((section) => skippedAt(source, section.from, nameOf(section), AS_NOTES)),
    ...[...notes, ...finished].flatMap((block) => boxesWithin(source, block)),
  ];
}

/** "[ ] not started" only explains the box. */
function isOpenBox(block: Block): boolean {
  return hasBox(block) && headOf(block).mark === ' ' && stateNamed(headOf(block).words) !== 'open';
}

/** The bullets of a container are its own words, and no strays. */
function ordersAmongNotes({ head, notes }: Group): Block[] {
  if (head?.kind === 'item') return [];
  return notes.filter((note) => note.kind === 'item' && !hasBox(note) && readsAsOrder(headOf(note).words));
}

/** Where no box tells, the bullets under a heading such as "CLI commands" may have been meant as tasks. */
function findDoubtfulNotes({ root, dialect }: Source): Section[] {
  if (dialect.taskSections.size > 0 || hasBoxes(root)) return [];
  const isDoubtful = (section: Section): boolean =>
    mayNameProductPart(nameOf(section)) &&
    explainsTasks(purposeOfSection(section)) &&
    ownBlocks(section).some(({ kind }) => kind === 'item');
  return subsections(root).filter((section) => section.heading?.level !== 1 && isDoubtful(section));
}

function boxesWithin(source: Source, { kind, from, to }: Block): Skipped[] {
  const reason = WHERE[kind];
  if (reason === undefined) return [];
  return source.lines.slice(from, to).flatMap((line, index) => {
    const words = OPEN_BOX.exec(line)?.groups?.words;
    return words === undefined ? [] : skippedAt(source, from + index, words.replace('-->', ''), reason);
  });
}

function skippedAt(source: Source, from: number, words: string, reason: string): Skipped {
  return { title: titleOf(words), reason, place: () => placeOf(source, { from, to: from + 1 }) };
}

// Gives every item of a Markdown list its part: as a task, as a container of tasks, or as a note.
import { fault, type Skip } from '../item.js';
import { type Block, flatten, placeOf } from './blocks.js';
import { type Group, openGroup } from './groups.js';
import { stateOfGroup, stateOfItem, stateOfSteps, stateWithSteps } from './item-states.js';
import { hasBox, headOf, holdsBox, plain } from './marks.js';
import { isPartOf, nestUnindented } from './nesting.js';
import { textOf } from './source.js';
import { addEntry, nextPosition, type Spot } from './walk.js';
import { readsAsOrder } from './words.js';

const WITHOUT_TEXT: Skip = { reason: 'is a box without text', holdsUp: false };
/** As in "Note: mind the units". */
const LABELLED = /^[^\p{L}]*(?<label>[\p{L} -]{1,30}):\s(?<rest>.*)/u;
const LABEL_OF_WORK = /^(?:todo|fix(?:me)?|bug|feat)\b/i;
const LABEL_OF_NOTE = /^(?:notes?|nb|hint|tip|important|goal)$/i;
const IN_ITALICS_OR_BRACKETS = /^[_*(].*[_*)]$/;

/** These blocks follow each other, with no heading between them. */
export function walkBlocks(blocks: Block[], here: Spot): void {
  let items: Block[] = [];
  for (const block of nestUnindented(blocks)) {
    if (block.kind === 'item') {
      items.push(block);
      continue;
    }
    walkItems(items, here);
    items = [];
    here.group.notes.push(block);
  }
  walkItems(items, here);
}

function walkItems(items: Block[], here: Spot): void {
  const { source, purpose, group } = here;
  const onlyExplains = source.dialect.kind === 'plan' || purpose === 'criteria' || purpose === 'legend';
  const isAmongBoxes = purpose !== 'notes' && items.some(hasBox);
  for (const item of items) {
    if (onlyExplains || (item.text === '' && item.children.length === 0)) group.notes.push(item);
    else if (hasBox(item)) addBox(item, here, nextPosition(here));
    else if (holdsBox(item)) addContainer(item, here);
    else if (here.takesBullets && !headsNotes(item)) addItem(item, here, nextPosition(here));
    else if (isAmongBoxes) addBulletAmongBoxes(item, here);
    else group.notes.push(item);
    // A ticked box under "Decisions" still tells the agents something.
    if (purpose === 'notes' && !onlyExplains && hasBox(item) && stateOfSteps(source, [item]) === 'done') {
      group.notes.push(item);
    }
  }
}

function headsNotes(item: Block): boolean {
  return item.children.length > 0 && /^notes?:?$/i.test(headOf(item).words);
}

function addBulletAmongBoxes(item: Block, here: Spot): void {
  if (isRemark(item)) here.group.notes.push(item);
  // It takes no position, since those count the boxes.
  else if (stateOfItem(here.source, item) !== undefined) addItem(item, here, `line-${item.from + 1}`);
  else if ((here.state ?? 'open') !== 'open') here.group.notes.push(item);
  else {
    throw fault(
      placeOf(here.source, item),
      'this bullet has no box, unlike those beside it. Give it one if it is a task, or indent it under the task that it explains',
    );
  }
}

/** "Owner: Kim" is a remark, and "Docs: write the guide" may be a task. */
function isRemark({ text }: Block): boolean {
  const { label, rest = '' } = LABELLED.exec(plain(text))?.groups ?? {};
  if (label === undefined) return IN_ITALICS_OR_BRACKETS.test(plain(text));
  return LABEL_OF_NOTE.test(label) || (!LABEL_OF_WORK.test(label) && !readsAsOrder(rest));
}

function addBox(item: Block, here: Spot, position: string): void {
  const own = stateOfItem(here.source, item);
  const hasNumberedParts = item.children.some((child) => hasBox(child) && isPartOf(item, child));
  const hasOpenPart = own === 'done' && (stateOfSteps(here.source, item.children) ?? 'done') !== 'done';
  if (!hasNumberedParts && !hasOpenPart) {
    addItem(item, here, position);
    return;
  }
  const group = addContainer(item, here, position);
  if (own === 'open') handOutOwnWork({ ...here, group }, position);
}

/** A container's own bullets may sum up its parts, or ask for more. Either way some agent must see to them. */
function handOutOwnWork(here: Spot, position: string): void {
  const { head, notes, entries } = here.group;
  if (!head) return;
  const own = notes.filter((note) => note !== head);
  const last = entries.findLast(({ state }) => state === 'open');
  // A line in italics, such as Kiro's "Requirements: 1.2", asks for nothing.
  if (last && own.some(({ text }) => !/^[_*]/.test(text))) {
    const duty = `This is the last open part of "${plain(headOf(head).line)}". Also do what that asks for and its parts have left undone.`;
    last.duties = [...(last.duties ?? []), duty];
  }
  if (!entries.every(({ state }) => typeof state === 'object' && !state.holdsUp)) return;
  // All its parts are optional or cancelled, so the container is the work.
  const children = own.filter(({ to }) => to <= (entries[0]?.from ?? 0));
  addItem({ ...head, children, to: children.at(-1)?.to ?? head.to }, here, position);
}

/** Without a position of its own, its boxes are counted as items of the list. */
function addContainer(item: Block, outer: Spot, position?: string): Group {
  const { source } = outer;
  const head = { ...item, to: item.children[0]?.from ?? item.to, children: [] };
  const group = openGroup(outer.group, headOf(item).words, head);
  const said = hasBox(item) ? stateOfItem(source, item) : stateOfGroup({ ...head, heading: head, parts: [] });
  const here = { ...outer, group, state: typeof said === 'object' ? said : outer.state };
  let parts = 0;
  for (const child of nestUnindented(item.children)) {
    const isFinishedStep = position !== undefined && !isPartOf(item, child) && stateOfSteps(source, [child]) === 'done';
    if (!holdsBox(child) || isFinishedStep) group.notes.push(child);
    else if (!hasBox(child)) addContainer(child, here, position && `${position}.${++parts}`);
    else addBox(child, here, position === undefined ? nextPosition(here) : `${position}.${++parts}`);
  }
  return group;
}

function addItem(item: Block, here: Spot, position: string): void {
  const { from, to } = item;
  const { line, label, words } = headOf(item);
  const below = item.isRow
    ? item.text.split('\n').slice(1).join('\n')
    : textOf(here.source, { from: item.text === '' ? from : from + 1, to });
  const text = `${line}\n${below}`.trim();
  const state = stateWithSteps(here.source, item);
  const ordinal = label === undefined ? item.ordinal : undefined;
  const found = { from, to, position, label, ordinal, title: words, text, blocks: flatten([item]) };
  addEntry(here, found, text === '' && state === 'open' ? WITHOUT_TEXT : state);
}

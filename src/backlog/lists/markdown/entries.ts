// Gives every block of a Markdown list its part: in a task, or in the notes of a group of tasks.

import { fault, type Item } from '../item.js';
import type { State } from '../states.js';
import { type Block, flatten, placeOf, type Span } from './blocks.js';
import { hasBoxes, hasBoxesForTasks, nameOf, type TaskHeading } from './dialects.js';
import { stateOfGroup, stateOfItem, stateOfSection, stateOfSteps } from './item-states.js';
import { hasBox, headOf, holdsBox, plain } from './marks.js';
import { allBlocks, isCaptioned, isSection, type Section, subsections } from './outline.js';
import { type Source, textOf } from './source.js';
import { ORDER_TO_WORK, type Purpose, purposeOf } from './words.js';

/** A task, or work that is done or skipped. */
export interface Entry extends Span {
  group: Group;
  /** `3` for the third item of the list, and `3.1` for an open part of it. */
  position: string;
  label?: string;
  /** The number of its bullet, where it has no label. */
  ordinal?: string;
  title: string;
  text: string;
  state: State;
  /** What its agent is asked to do besides, for the containers that it ends. */
  duties?: string[];
  /** Its heading or its first paragraph, and then all that it holds. */
  blocks: Block[];
}

export interface Listed extends Item {
  /** Several, where tests that must fail are joined with the work that makes them pass. */
  entries: Entry[];
}

/** The whole file, a section, or an item that contains tasks. */
export interface Group {
  parent?: Group;
  name: string;
  label?: string;
  /** Its heading or first paragraph. */
  head?: Block;
  /** Its head, and all in it that is no task. */
  notes: Block[];
  /** Those of its inner groups too. */
  entries: Entry[];
  groups: Group[];
}

/** What holds at one spot of the list. */
interface Surroundings {
  group: Group;
  /** What the headings and items above say of the work here. */
  state?: State;
  /** That of the nearest heading which has one. */
  purpose?: Purpose;
  /** Whether a bullet without a box is a task. */
  takesBullets: boolean;
}

interface Walk {
  source: Source;
  count: number;
  /** The sections that hold every task of the file. Whatever their headings say, the user means to run them. */
  wrappers: Set<Section>;
}

export function findEntries(source: Source): Group {
  const { root, dialect } = source;
  const group: Group = { name: '', notes: [], entries: [], groups: [] };
  const takesBullets = dialect.taskSections.size === 0 && !hasBoxesForTasks(root);
  walkSection({ source, count: 0, wrappers: findWrappers(root) }, root, { group, takesBullets });
  return group;
}

function findWrappers(root: Section): Set<Section> {
  const items = allBlocks(root).filter(({ kind }) => kind === 'item');
  const [first, last] = [items[0]?.from ?? 0, items.at(-1)?.from ?? 0];
  const isWrapper = (section: Section): boolean =>
    section.from < first && last < section.to && (section.heading?.level === 1 || !isFinal(purposeOf(nameOf(section))));
  return new Set(subsections(root).filter(isWrapper));
}

function isFinal(purpose: Purpose | undefined): boolean {
  return purpose === 'done' || purpose === 'cancelled';
}

function walkSection(walk: Walk, section: Section, here: Surroundings): void {
  let items: Block[] = [];
  for (const part of section.parts) {
    if (!isSection(part) && part.kind === 'item') {
      items.push(part);
      continue;
    }
    walkItems(walk, items, here);
    items = [];
    if (isSection(part)) enterSection(walk, part, here);
    else here.group.notes.push(part);
  }
  walkItems(walk, items, here);
}

function enterSection(walk: Walk, section: Section, outer: Surroundings): void {
  const { source, wrappers } = walk;
  const heading = section.heading as Block;
  const task = source.dialect.taskSections.get(section);
  if (task) {
    addSection(walk, section, task, outer);
    return;
  }
  const own = wrappers.has(section) ? undefined : purposeOf(nameOf(section));
  const purpose = own ?? outer.purpose;
  const said = wrappers.has(section) ? undefined : stateOfGroup(section);
  const state = typeof outer.state === 'object' ? outer.state : (said ?? outer.state);
  const explains = purpose === 'notes' || purpose === 'legend' || purpose === 'criteria';
  const isOpenWork = own === 'work' && !isCaptioned(section) && !hasBoxes(section) && outer.purpose !== 'notes';
  const takesBullets = !explains && (outer.takesBullets || isOpenWork || typeof said === 'object');
  if (purpose === undefined && !takesBullets && state === undefined) refuseUnboxedWork(source, section);
  const group = openGroup(outer.group, nameOf(section), heading);
  walkSection(walk, section, { group, state, purpose, takesBullets });
  // Notes, and what is not to be done, concern the tasks around them.
  if (group.entries.length === 0 || explains || own === 'cancelled') {
    const all = own === 'cancelled' ? [{ ...heading, to: section.to }] : group.notes;
    for (const note of all) outer.group.notes.push(note);
    group.notes = [];
  }
}

function openGroup(parent: Group, name: string, head: Block): Group {
  const group = { parent, name, label: headOf(head).label, head, notes: [head], entries: [], groups: [] };
  parent.groups.push(group);
  return group;
}

/** A section of bullets such as "Add …" and "Fix …", in a list whose other tasks have boxes. */
function refuseUnboxedWork(source: Source, section: Section): void {
  if (source.dialect.whyInOrder !== undefined || isCaptioned(section) || hasBoxes(section)) return;
  const bullets = section.parts.flatMap((part) => (!isSection(part) && part.kind === 'item' ? part : []));
  const orders = bullets.filter((bullet) => ORDER_TO_WORK.test(headOf(bullet).words));
  if (!orders[0] || orders.length * 2 <= bullets.length) return;
  throw fault(
    placeOf(source, orders[0]),
    'this bullet reads like a task, but has no box as the others have. Give it one, or put it under a heading such as "Notes" or "Later"',
  );
}

function addSection(walk: Walk, section: Section, { label, title }: TaskHeading, here: Surroundings): void {
  const { source } = walk;
  const heading = section.heading as Block;
  const own = stateOfSection(source, section, heading);
  addEntry(here.group, {
    from: section.from,
    to: section.to,
    position: String(++walk.count),
    label,
    title,
    text: `${plain(heading.text)}\n\n${textOf(source, { from: heading.to, to: section.to }).trim()}`.trim(),
    state: settle(own, here),
    blocks: [heading, ...flatten(allBlocks(section))],
  });
}

/** These items follow each other, with nothing between them. */
function walkItems(walk: Walk, items: Block[], here: Surroundings): void {
  const { source } = walk;
  const onlyExplains = source.dialect.isPlan || here.purpose === 'criteria' || here.purpose === 'legend';
  const isAmongBoxes = here.purpose !== 'notes' && items.some(hasBox);
  for (const item of nestByNumber(items)) {
    const isTickedNote = here.purpose === 'notes' && stateOfSteps(source, [item]) === 'done';
    if (onlyExplains || isTickedNote || (item.text === '' && item.children.length === 0)) here.group.notes.push(item);
    else if (hasBox(item)) addBox(walk, item, here, String(++walk.count));
    else if (holdsBox(item)) addContainer(walk, item, here);
    else if (here.takesBullets) addItem(walk, item, here, String(++walk.count));
    else if (isAmongBoxes) addBulletAmongBoxes(walk, item, here);
    else here.group.notes.push(item);
  }
}

/** `1.1` is a part of the `1` above it, also where it is not indented. */
function nestByNumber(items: Block[]): Block[] {
  const nested: Block[] = [];
  for (const item of items) {
    const last = nested.at(-1);
    if (last && isPartOf(last, item)) nested[nested.length - 1] = withPart(last, item);
    else nested.push({ ...item, children: [...item.children] });
  }
  return nested;
}

function withPart(container: Block, part: Block): Block {
  container.children.push(part);
  return { ...container, to: part.to };
}

function isPartOf(container: Block, item: Block): boolean {
  const label = item.kind === 'item' ? headOf(item).label : undefined;
  return label?.startsWith(`${headOf(container).label ?? container.ordinal}.`) === true;
}

function addBulletAmongBoxes(walk: Walk, item: Block, here: Surroundings): void {
  const said = stateOfItem(walk.source, item);
  const isRemark =
    /^(?:[^\p{L}]*[\p{L} -]{1,30}:\s|[_*(].*[_*)]$)/u.test(plain(item.text)) &&
    !/^(?:todo|fix(?:me)?|bug|feat)\b/i.test(plain(item.text));
  if (said !== undefined && !isRemark) addItem(walk, item, here, `${walk.count}b${item.from + 1}`);
  else if (isRemark || (here.state ?? 'open') !== 'open') here.group.notes.push(item);
  else {
    throw fault(
      placeOf(walk.source, item),
      'this bullet has no box, unlike those beside it. Give it one if it is a task, or indent it under the task that it explains',
    );
  }
}

function addBox(walk: Walk, item: Block, here: Surroundings, position: string): void {
  const { source } = walk;
  const own = stateOfItem(source, item);
  const hasNumberedParts = item.children.some((child) => hasBox(child) && isPartOf(item, child));
  const hasOpenPart = own === 'done' && (stateOfSteps(source, item.children) ?? 'done') !== 'done';
  if (!hasNumberedParts && !hasOpenPart) {
    addItem(walk, item, here, position);
    return;
  }
  const group = addContainer(walk, item, here, position);
  if (own === 'open') handOutOwnWork(walk, group, { ...here, group }, position);
}

/** A container's own bullets may sum up its parts, or ask for more. Either way some agent must see to them. */
function handOutOwnWork(walk: Walk, { head, notes, entries }: Group, here: Surroundings, position: string): void {
  const details = notes.filter((note) => note !== head && !/^[_*]/.test(note.text));
  const last = entries.findLast(({ state }) => state === 'open');
  if (!head) return;
  if (last && details.length > 0) {
    const duty = `This is the last open part of "${plain(headOf(head).line)}". Also do what that asks for and its parts have left undone.`;
    last.duties = [...(last.duties ?? []), duty];
  }
  if (!entries.every(({ state }) => typeof state === 'object' && !state.holdsUp)) return;
  // All its parts are optional or cancelled, so the container is the work.
  const children = notes.filter((note) => note !== head && note.to <= (entries[0]?.from ?? 0));
  addItem(walk, { ...head, children, to: children.at(-1)?.to ?? head.to }, here, position);
}

/** Without a position of its own, its boxes are counted as items of the list. */
function addContainer(walk: Walk, item: Block, outer: Surroundings, position?: string): Group {
  const { source } = walk;
  const { words, mark } = headOf(item);
  const head = { ...item, to: item.children[0]?.from ?? item.to, children: [] };
  const group = openGroup(outer.group, words, head);
  const said = mark === undefined ? stateOfGroup({ ...head, heading: head, parts: [] }) : stateOfItem(source, item);
  const here = { ...outer, group, state: typeof said === 'object' ? said : outer.state };
  let parts = 0;
  for (const child of nestByNumber(item.children)) {
    const isFinishedStep = position !== undefined && !isPartOf(item, child) && stateOfSteps(source, [child]) === 'done';
    if (!holdsBox(child) || isFinishedStep) group.notes.push(child);
    else if (!hasBox(child)) addContainer(walk, child, here, position && `${position}.${++parts}`);
    else addBox(walk, child, here, position === undefined ? String(++walk.count) : `${position}.${++parts}`);
  }
  return group;
}

function addItem(walk: Walk, item: Block, here: Surroundings, position: string): void {
  const { source } = walk;
  const { line, label, words } = headOf(item);
  const own = stateOfItem(source, item);
  const steps = own === 'done' || typeof own === 'object' ? undefined : stateOfSteps(source, item.children);
  const typed = textOf(source, { from: item.text === '' ? item.from : item.from + 1, to: item.to });
  const text = `${line}\n${item.isRow ? item.text.split('\n').slice(1).join('\n') : typed}`.trim();
  addEntry(here.group, {
    from: item.from,
    to: item.to,
    position,
    label,
    ordinal: label === undefined ? item.ordinal : undefined,
    title: words,
    text,
    state:
      text === '' && own === 'open' ? { reason: 'is a box without text', holdsUp: false } : settle(steps ?? own, here),
    blocks: flatten([item]),
  });
}

/** Work that says nothing of itself stands as its heading says. An open box under "Phase 1 ✅" is what was left over. */
function settle(own: State | undefined, { state, purpose }: Surroundings): State {
  if (own !== undefined && own !== 'open') return own;
  if (own === undefined || typeof state === 'object') return state ?? 'open';
  const isUnderDone = state === 'done' && purpose === 'done';
  return isUnderDone ? { reason: 'stands under a heading for finished work', holdsUp: false } : 'open';
}

function addEntry(group: Group, found: Omit<Entry, 'group'>): void {
  const entry = { ...found, group };
  for (let outer: Group | undefined = group; outer; outer = outer.parent) outer.entries.push(entry);
}

// Gives every section of a Markdown list its part: as a task, as a group of tasks, or as notes for those around it.
import { fault } from '../item.js';
import { type Block, flatten, placeOf } from './blocks.js';
import { type Group, openGroup } from './groups.js';
import { stateOfGroup, stateOfSection } from './item-states.js';
import { plain } from './marks.js';
import { allBlocks, isCaptioned, isSection, type Section, subsections } from './outline.js';
import type { TaskHeading } from './plans.js';
import { explainsTasks, purposeOf } from './purposes.js';
import { hasBoxes, hasBoxesForTasks, nameOf, ordersIn, purposeOfSection } from './sections.js';
import { type Source, textOf } from './source.js';
import { addEntry, nextPosition, type Spot } from './walk.js';
import { walkBlocks } from './walk-items.js';

/** Gives the group of the whole file. */
export function findEntries(source: Source): Group {
  const { root, dialect } = source;
  const group: Group = { name: '', notes: [], entries: [], groups: [] };
  const takesBullets = dialect.taskSections.size === 0 && !hasBoxesForTasks(root);
  walkSection(root, { source, counter: { passed: 0 }, group, takesBullets }, findWrappers(root));
  return group;
}

/** The sections that hold every item of the file. Even under the heading "Ideas", the user means to run those. */
function findWrappers(root: Section): Set<Section> {
  const items = allBlocks(root).filter(({ kind }) => kind === 'item');
  const [first, last] = [items[0]?.from ?? 0, items.at(-1)?.from ?? 0];
  const holdsAll = ({ from, to }: Section): boolean => from < first && last < to;
  const isFinal = (section: Section): boolean =>
    section.heading?.level !== 1 && ['done', 'cancelled'].includes(purposeOf(nameOf(section)) ?? '');
  return new Set(subsections(root).filter((section) => holdsAll(section) && !isFinal(section)));
}

function walkSection(section: Section, here: Spot, wrappers: Set<Section>): void {
  let blocks: Block[] = [];
  for (const part of section.parts) {
    if (!isSection(part)) {
      blocks.push(part);
      continue;
    }
    walkBlocks(blocks, here);
    blocks = [];
    const task = here.source.dialect.taskSections.get(part);
    if (task) addTask(part, task, here);
    else addGroup(part, here, wrappers);
  }
  walkBlocks(blocks, here);
}

function addTask(section: Section, { label, title }: TaskHeading, here: Spot): void {
  const { from, to } = section;
  const heading = section.heading as Block;
  const text = `${plain(heading.text)}\n\n${textOf(here.source, { from: heading.to, to }).trim()}`.trim();
  const blocks = [heading, ...flatten(allBlocks(section))];
  const own = stateOfSection(here.source, section, heading);
  addEntry(here, { from, to, position: nextPosition(here), label, title, text, blocks }, own);
}

function addGroup(section: Section, outer: Spot, wrappers: Set<Section>): void {
  const heading = section.heading as Block;
  const group = openGroup(outer.group, nameOf(section), heading);
  const here = { ...(wrappers.has(section) ? outer : spotBelow(section, outer)), group };
  if (here.purpose === undefined && here.state === undefined && !here.takesBullets) refuseUnboxedWork(section, here);
  walkSection(section, here, wrappers);
  // Notes, and what is not to be done, concern the tasks around them.
  const isCancelled = here.purpose === 'cancelled' && outer.purpose !== 'cancelled';
  if (group.entries.length > 0 && !explainsTasks(here.purpose) && !isCancelled) return;
  for (const note of isCancelled ? [{ ...heading, to: section.to }] : group.notes) outer.group.notes.push(note);
  group.notes = [];
}

function spotBelow(section: Section, outer: Spot): Spot {
  const own = purposeOfSection(section);
  const purpose = own ?? outer.purpose;
  const said = stateOfGroup(section);
  const state = typeof outer.state === 'object' ? outer.state : (said ?? outer.state);
  const isUnboxedWork = own === 'work' && !isCaptioned(section) && !hasBoxes(section) && outer.purpose !== 'notes';
  // Bullets under "Later" are entries too, so that the dry run shows them as skipped.
  const takesBullets = !explainsTasks(purpose) && (outer.takesBullets || isUnboxedWork || typeof said === 'object');
  return { ...outer, state, purpose, takesBullets };
}

/** A section of bullets such as "Add …" and "Fix …", in a list whose other tasks have boxes. */
function refuseUnboxedWork(section: Section, { source }: Spot): void {
  if (source.dialect.whyInOrder !== undefined || isCaptioned(section) || hasBoxes(section)) return;
  const [order] = ordersIn(section);
  if (!order) return;
  throw fault(
    placeOf(source, order),
    'this bullet reads like a task, but has no box as the others have. Give it one, or put it under a heading such as "Notes" or "Later"',
  );
}

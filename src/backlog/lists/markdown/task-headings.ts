// Outside plans, a heading is a task if it has a box or a name, or if what stands below it describes one task.
import { headOf, plain } from './marks.js';
import { allBlocks, isCaptioned, isSection, ownBlocks, type Section, subsections } from './outline.js';
import { PHASE_HEADING, type TaskSections } from './plans.js';
import { purposeOf } from './purposes.js';
import { boxesIn, hasBoxes, isUnderNotes, nameOf, outermost } from './sections.js';
import { namesListOfWork, readsAsOrder } from './words.js';

const NUMBERED_HEADING = /^[^\p{L}\d]*\d+(?:\.\d+)*[.):]?\s/u;
const CAPTION_OF_STEPS = /^(?:needs|steps|requirements|changes|plan|approach|solution|fix|details|notes|files)\b/i;
const FIELD_OF_TASK = /^(?:status|priority)\s*:/im;

export function findTaskHeadings(root: Section): TaskSections {
  const isBoxless = !hasBoxes(root);
  const tasks = outermost(root, (section) => isOneTask(section, isBoxless));
  return new Map(
    tasks.map((section) => {
      const { label, words } = headOf({ text: nameOf(section) });
      return [section, { label, title: words }];
    }),
  );
}

function isOneTask(section: Section, isInBoxlessFile: boolean): boolean {
  const { heading } = section;
  if (!heading || isCaptioned(section) || isUnderNotes(section)) return false;
  const { mark, label = '', words } = headOf(heading);
  const inner = subsections(section).filter((each) => !isCaptioned(each));
  if (inner.some((each) => headOf({ text: nameOf(each) }).label !== undefined)) return false;
  // `P4-1` only groups the tasks `P4-1.1` and `P4-1.2`.
  if (label !== '' && boxesIn(section).some((box) => box.label?.startsWith(`${label}.`))) return false;
  if (mark !== undefined || /^[A-Z]/.test(label)) return true;
  if (purposeOf(words) !== undefined || PHASE_HEADING.test(nameOf(section))) return false;
  if (hasOnlyCriteria(section)) return true;
  if (inner.length > 0 || hasBoxes(section) || heading.level === 1) return false;
  if (allBlocks(section).some(({ text }) => FIELD_OF_TASK.test(plain(text)))) return true;
  return isInBoxlessFile && (NUMBERED_HEADING.test(nameOf(section)) || describesOneTask(section));
}

function hasOnlyCriteria(section: Section): boolean {
  const criteria = section.parts.filter(isSection).filter((inner) => purposeOf(nameOf(inner)) === 'criteria');
  const count = criteria.flatMap(boxesIn).length;
  return count > 0 && count === boxesIn(section).length && !headsListOfWork(section);
}

/** A file's title may stand over plain bullets that are the tasks, and over criteria for them all. */
function headsListOfWork(section: Section): boolean {
  if (section.heading?.level === 1 && namesListOfWork(nameOf(section))) return true;
  return subsections(section).some((inner) => !isCaptioned(inner) && purposeOf(nameOf(inner)) === 'work');
}

/** It opens with prose, and its bullets are the steps of that. */
function describesOneTask(section: Section): boolean {
  const blocks = ownBlocks(section);
  if (blocks[0]?.kind !== 'paragraph') return false;
  if (readsAsOrder(nameOf(section))) return true;
  const captions = subsections(section).map(nameOf);
  const hasLooseBullets = blocks.some(({ kind }) => kind === 'item');
  const isAmongTasks = captions.length > 0 || purposeOf(section.parent ? nameOf(section.parent) : '') === 'work';
  return isAmongTasks && !hasLooseBullets && captions.every((name) => CAPTION_OF_STEPS.test(name));
}

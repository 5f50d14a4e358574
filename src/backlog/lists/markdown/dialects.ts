// The kinds of Markdown list. Each says which headings are tasks, and what order the tasks have.
import { flatten } from './blocks.js';
import { type Head, headOf, holdsBox, plain } from './marks.js';
import { allBlocks, isCaptioned, isSection, ownBlocks, type Section, subsections } from './outline.js';
import { NAME_OF_LIST, ORDER_TO_WORK, purposeOf } from './words.js';

export interface Dialect {
  format: string;
  /** The sections that are one task each, with the boxes in them as its steps. */
  taskSections: Map<Section, TaskHeading>;
  /** True where only those sections are tasks. */
  isPlan: boolean;
  /** Why each task waits for the one before it. Undefined where tasks are independent. */
  whyInOrder?: string;
  /** True where `[-]` is a step that has been begun. Elsewhere people cancel a task with it. */
  hasNumberedSteps: boolean;
}

export interface TaskHeading {
  label?: string;
  title: string;
}

interface PlanKind {
  format: string;
  /** Its groups are the task's number, if it has one, and its title. */
  heading: RegExp;
  idPrefix: string;
  /** A sign that the file is such a plan, and no checklist with like headings. */
  isMarked(root: Section): boolean;
}

export const PHASE_HEADING = /^[^\p{L}]*(?:final\s+phase|phase\s+(\d[\w.]*?|[A-Z]\b))\.?(?=[\s:]|$)[\s:–—-]*(.*)$/iu;
const TASK_HEADING = /^[^\p{L}]*(?:\[.\]\s*)?(?:task|iteration|step)\s+#?(\d[\w.]*?)\.?(?=[\s:]|$)[\s:–—-]*(.*)$/iu;
const NUMBERED_HEADING = /^[^\p{L}\d]*(\d+(?:\.\d+)*)[.):]?\s+(.*)$/u;

const STEPS_CAPTION = /^(?:needs|steps|requirements|changes|plan|approach|solution|fix|details|notes|files)\b/i;

const IN_FOLDER_OF_SPECS = /(?:^|\/)(?:\.kiro|openspec)\/.*tasks\.md$/;
const KIRO_LINE = /^[ \t]*- [_*]Requirements:|^# Implementation Plan\b/m;

const PLANS: PlanKind[] = [
  { format: "spec-kit's tasks.md", heading: PHASE_HEADING, idPrefix: 'phase-', isMarked: hasSpecKitSteps },
  {
    format: 'a ralphex plan',
    heading: TASK_HEADING,
    idPrefix: '',
    isMarked: (root) => !hasNumberedSteps(root),
  },
  {
    format: 'a ralphex plan',
    // Older plans number their headings under one that reads "Tasks".
    heading: /^(\d+)\.\s+(.*)$/,
    idPrefix: '',
    isMarked: (root) =>
      !hasNumberedSteps(root) &&
      subsections(root).some(
        ({ heading }) => heading?.level === 2 && /^(Tasks|Implementation Steps)$/.test(heading.text),
      ),
  },
];

export function dialectOf(file: string, text: string, root: Section): Dialect {
  for (const kind of PLANS) {
    const taskSections = kind.isMarked(root) ? findPlanTasks(root, kind) : new Map();
    const whyInOrder = 'the parts of a plan follow each other';
    if (taskSections.size > 0)
      return { format: kind.format, taskSections, isPlan: true, whyInOrder, hasNumberedSteps: false };
  }
  if (
    IN_FOLDER_OF_SPECS.test(file) ||
    (hasNumberedSteps(root) && (KIRO_LINE.test(text) || !statesItsOwnOrder(root, text)))
  ) {
    return {
      format: "numbered steps, as in Kiro's or OpenSpec's tasks.md",
      taskSections: new Map(),
      isPlan: false,
      whyInOrder: 'the steps follow each other',
      hasNumberedSteps: true,
    };
  }
  const list = { taskSections: findTasksWithHeadings(root), isPlan: false, hasNumberedSteps: false };
  if (/(?:^|[/@])(?:fix|implementation)_plan\.md$/i.test(file)) {
    return { ...list, format: "Ralph's fix_plan.md", whyInOrder: 'Ralph takes the items one by one, from the top' };
  }
  return { ...list, format: hasBoxes(root) ? 'a Markdown checklist' : 'a Markdown list without boxes' };
}

export function nameOf({ heading }: Section): string {
  return plain(heading?.text ?? '');
}

export function boxesIn(section: Section): Head[] {
  const items = flatten(allBlocks(section)).filter(({ kind }) => kind === 'item');
  return items.map(headOf).filter(({ mark }) => mark !== undefined);
}

export function hasBoxes(section: Section): boolean {
  return allBlocks(section).some(holdsBox);
}

/** The boxes of a legend or of criteria do not count. */
export function hasBoxesForTasks(section: Section): boolean {
  const purpose = purposeOf(nameOf(section));
  if (purpose === 'criteria' || purpose === 'legend') return false;
  return section.parts.some((part) => (isSection(part) ? hasBoxesForTasks(part) : holdsBox(part)));
}

function hasSpecKitSteps(section: Section): boolean {
  return boxesIn(section).some(({ label = '' }) => /^T\d/.test(label));
}

/** Most of the outermost boxes start like `1.` or `1.2`. */
function hasNumberedSteps(root: Section): boolean {
  const boxes = allBlocks(root).flatMap((block) => (block.kind === 'item' ? headOf(block) : []));
  const marked = boxes.filter(({ mark }) => mark !== undefined);
  const numbered = marked.filter(({ label, line }) => label !== undefined && /^\*?\d/.test(plain(line)));
  return numbered.length * 2 > marked.length;
}

/** Numbers that start again in each section, or that dependencies name, are only labels. */
function statesItsOwnOrder(root: Section, text: string): boolean {
  const labels = allBlocks(root).flatMap((block) => (block.kind === 'item' && headOf(block).label) || []);
  if (labels.some((label) => label.includes('.'))) return false;
  return new Set(labels).size < labels.length || /\b(?:depends on|blocked by)\b|\(after /i.test(text);
}

/** The headings such as "Step 2" that are no tasks here, though no heading above calls them notes. */
export function findIdleSteps(root: Section): Section[] {
  const steps = outermost(root, (section) => TASK_HEADING.test(nameOf(section)) && !isCaptioned(section));
  return steps.filter((section) => !hasBoxes(section) && !isUnderNotes(section));
}

function findPlanTasks(root: Section, kind: PlanKind): Map<Section, TaskHeading> {
  const named = outermost(root, (section) => kind.heading.test(nameOf(section)) && !isCaptioned(section));
  const numberOf = (section: Section): string => kind.heading.exec(nameOf(section))?.[1] ?? 'final';
  const stepped = new Set(named.filter(hasBoxes));
  const [parents, numbers] = [new Set([...stepped].map(({ parent }) => parent)), new Set([...stepped].map(numberOf))];
  const isBoxless = !hasBoxesForTasks(root);
  // Such plans repeat their headings in overviews, which have no steps.
  const isTask = (section: Section): boolean =>
    stepped.has(section) ||
    (!isUnderNotes(section) && (isBoxless || (parents.has(section.parent) && !numbers.has(numberOf(section)))));
  const tasks = new Map<Section, TaskHeading>();
  for (const section of named.filter(isTask)) {
    const title = kind.heading.exec(nameOf(section))?.[2] || nameOf(section);
    tasks.set(section, { label: kind.idPrefix + numberOf(section), title });
  }
  for (const section of tasks.size > 0 ? findOtherWork(root, tasks, kind) : [])
    tasks.set(section, { title: nameOf(section) });
  return tasks;
}

/** A part of a plan that has steps, but whose heading has no number. */
function findOtherWork(root: Section, tasks: Map<Section, TaskHeading>, kind: PlanKind): Section[] {
  const starts = [...tasks.keys()].map(({ from }) => from);
  const isAmongTasks = ({ from }: Section): boolean => from > (starts[0] ?? 0) && from < (starts.at(-1) ?? 0);
  const isWork = (section: Section): boolean => {
    const purpose = purposeOf(nameOf(section));
    if (kind.heading === PHASE_HEADING && hasSpecKitSteps(section)) return true;
    return (
      purpose === 'work' || (purpose === undefined && (isAmongTasks(section) || PHASE_HEADING.test(nameOf(section))))
    );
  };
  const isApart = (section: Section): boolean => !subsections(section).some((inner) => tasks.has(inner));
  const others = outermost(root, (section) => tasks.has(section) || isApart(section));
  return others.filter((section) => !tasks.has(section) && hasBoxes(section) && isWork(section));
}

/** Outside plans, a heading is a task if it has a box or a name, or if what stands below it describes one task. */
function findTasksWithHeadings(root: Section): Map<Section, TaskHeading> {
  const isBoxless = !hasBoxes(root);
  function isTask(section: Section): boolean {
    const { heading } = section;
    if (!heading || isCaptioned(section) || isUnderNotes(section)) return false;
    const { mark, label = '', words } = headOf(heading);
    const inner = subsections(section).filter((each) => !isCaptioned(each));
    if (inner.some((each) => headOf({ text: nameOf(each) }).label !== undefined)) return false;
    if (mark !== undefined || /^[A-Z]/.test(label)) return true;
    if (purposeOf(words) !== undefined || PHASE_HEADING.test(nameOf(section))) return false;
    if (hasOnlyCriteria(section)) return true;
    if (inner.length > 0 || hasBoxes(section) || heading.level === 1) return false;
    return hasStatus(section) || (isBoxless && (NUMBERED_HEADING.test(nameOf(section)) || describesOneTask(section)));
  }
  const tasks = outermost(root, isTask).map((section): [Section, TaskHeading] => {
    const { label, words } = headOf({ text: nameOf(section) });
    return [section, { label, title: words }];
  });
  return new Map(tasks);
}

function hasOnlyCriteria(section: Section): boolean {
  const criteria = section.parts.filter(isSection).filter((inner) => purposeOf(nameOf(inner)) === 'criteria');
  const count = criteria.flatMap(boxesIn).length;
  return count > 0 && count === boxesIn(section).length && isFreeOfOtherLists(section, criteria);
}

/** A file's title may stand over plain bullets that are the tasks, and over criteria for them all. */
function isFreeOfOtherLists(section: Section, criteria: Section[]): boolean {
  if (section.heading?.level === 1 && NAME_OF_LIST.test(nameOf(section))) return false;
  return !subsections(section).some(
    (inner) => !criteria.includes(inner) && !isCaptioned(inner) && purposeOf(nameOf(inner)) === 'work',
  );
}

/** It opens with prose, and its bullets are the steps of that. */
function describesOneTask(section: Section): boolean {
  const blocks = ownBlocks(section);
  if (blocks[0]?.kind !== 'paragraph') return false;
  if (ORDER_TO_WORK.test(nameOf(section))) return true;
  const captions = subsections(section).map(nameOf);
  const hasLooseBullets = blocks.some(({ kind }) => kind === 'item');
  const isAmongTasks = captions.length > 0 || purposeOf(section.parent ? nameOf(section.parent) : '') === 'work';
  return isAmongTasks && !hasLooseBullets && captions.every((name) => STEPS_CAPTION.test(name));
}

function hasStatus(section: Section): boolean {
  return allBlocks(section).some(({ text }) => /^(?:status|priority)\s*:/im.test(plain(text)));
}

/** The file's title does not count. */
function isUnderNotes({ parent }: Section): boolean {
  if (!parent?.heading || parent.heading.level === 1) return false;
  return purposeOf(nameOf(parent)) === 'notes' || isUnderNotes(parent);
}

function outermost(section: Section, isWanted: (section: Section) => boolean): Section[] {
  return section.parts.filter(isSection).flatMap((inner) => (isWanted(inner) ? inner : outermost(inner, isWanted)));
}

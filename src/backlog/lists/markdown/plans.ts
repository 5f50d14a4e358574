// Plans, in which a numbered heading is a task and the boxes below it are its steps.
import { anyOf, inTurn, named, optional, pattern } from '../patterns.js';
import { isCaptioned, type Section, subsections } from './outline.js';
import { purposeOf } from './purposes.js';
import { boxesIn, hasBoxes, hasBoxesForTasks, isUnderNotes, nameOf, outermost } from './sections.js';

export interface TaskHeading {
  label?: string;
  title: string;
}

/** The sections that are one task each. */
export type TaskSections = Map<Section, TaskHeading>;

interface PlanKind {
  format: string;
  /** Its groups are `title` and, if the heading has one, `number`. */
  heading: RegExp;
  idPrefix: string;
  /** A sign that the file is such a plan, and no checklist with like headings. */
  isMarked(root: Section, hasNumberedSteps: boolean): boolean;
}

const DECORATION = /^[^\p{L}]*/u;
const NUMBER = /\d[\w.]*?/;
const TITLE = inTurn(/\.?(?=[\s:]|$)[\s:–—-]*/, named('title', '.*'), '$');

export const PHASE_HEADING = pattern(
  'iu',
  DECORATION,
  anyOf(/final\s+phase/, inTurn(/phase\s+/, named('number', anyOf(NUMBER, /[A-Z]\b/)))),
  TITLE,
);
const TASK_HEADING = pattern(
  'iu',
  DECORATION,
  optional(/\[.\]\s*/),
  /(?:task|iteration|step)\s+#?/,
  named('number', NUMBER),
  TITLE,
);

const PLANS: PlanKind[] = [
  { format: "spec-kit's tasks.md", heading: PHASE_HEADING, idPrefix: 'phase-', isMarked: hasSpecKitSteps },
  {
    format: 'a ralphex plan',
    heading: TASK_HEADING,
    idPrefix: '',
    isMarked: (_, hasNumberedSteps) => !hasNumberedSteps,
  },
  {
    format: 'a ralphex plan',
    // Older plans number their headings under one that reads "Tasks".
    heading: /^(?<number>\d+)\.\s+(?<title>.*)$/,
    idPrefix: '',
    isMarked: (root, hasNumberedSteps) => !hasNumberedSteps && subsections(root).some(isHeadOfTasks),
  },
];

export function findPlan(
  root: Section,
  hasNumberedSteps: boolean,
): { format: string; taskSections: TaskSections } | undefined {
  for (const kind of PLANS) {
    const taskSections = findPlanTasks(root, kind);
    if (taskSections.size > 0 && kind.isMarked(root, hasNumberedSteps)) return { format: kind.format, taskSections };
  }
  return undefined;
}

/** The headings such as "Step 2" that have no boxes, though no heading above calls them notes. */
export function findIdleSteps(root: Section): Section[] {
  return headedBy(TASK_HEADING, root).filter((section) => !hasBoxes(section) && !isUnderNotes(section));
}

export function hasSpecKitSteps(section: Section): boolean {
  return boxesIn(section).some(({ label = '' }) => /^T\d/.test(label));
}

function isHeadOfTasks({ heading }: Section): boolean {
  return heading?.level === 2 && /^(?:Tasks|Implementation Steps)$/.test(heading.text);
}

function headedBy(heading: RegExp, root: Section): Section[] {
  return outermost(root, (section) => heading.test(nameOf(section)) && !isCaptioned(section));
}

function findPlanTasks(root: Section, kind: PlanKind): TaskSections {
  const numbered = headedBy(kind.heading, root);
  if (numbered.length === 0) return new Map();
  const partsOf = (section: Section): Record<string, string> => kind.heading.exec(nameOf(section))?.groups ?? {};
  const numberOf = (section: Section): string => partsOf(section).number ?? 'final';
  const withSteps = numbered.filter(hasBoxes);
  const parents = new Set(withSteps.map(({ parent }) => parent));
  const numbers = new Set(withSteps.map(numberOf));
  const isBoxless = !hasBoxesForTasks(root);
  // Plans repeat their headings in overviews, which have no steps.
  const isOverview = (section: Section): boolean => !parents.has(section.parent) || numbers.has(numberOf(section));
  const tasks: TaskSections = new Map();
  for (const section of numbered) {
    if (!hasBoxes(section) && (isUnderNotes(section) || (!isBoxless && isOverview(section)))) continue;
    tasks.set(section, { label: kind.idPrefix + numberOf(section), title: partsOf(section).title || nameOf(section) });
  }
  if (tasks.size === 0) return tasks;
  for (const section of findOtherWork(root, tasks, kind)) tasks.set(section, { title: nameOf(section) });
  return tasks;
}

/** The parts of a plan that have steps, but whose headings have no number. */
function findOtherWork(root: Section, tasks: TaskSections, kind: PlanKind): Section[] {
  const starts = [...tasks.keys()].map(({ from }) => from);
  const isAmongTasks = ({ from }: Section): boolean => from > (starts[0] ?? 0) && from < (starts.at(-1) ?? 0);
  const isWork = (section: Section): boolean => {
    if (kind.heading === PHASE_HEADING && hasSpecKitSteps(section)) return true;
    const purpose = purposeOf(nameOf(section));
    return purpose === undefined ? isAmongTasks(section) || PHASE_HEADING.test(nameOf(section)) : purpose === 'work';
  };
  const holdsNoTask = (section: Section): boolean => !subsections(section).some((inner) => tasks.has(inner));
  const others = outermost(root, (section) => tasks.has(section) || holdsNoTask(section));
  return others.filter((section) => !tasks.has(section) && hasBoxes(section) && isWork(section));
}

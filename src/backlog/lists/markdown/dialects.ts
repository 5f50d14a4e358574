// The kinds of Markdown list. Each says which headings are tasks, and what order the tasks have.
import { hasBox, headOf, plain } from './marks.js';
import { allBlocks, type Section } from './outline.js';
import { findPlan, hasSpecKitSteps, type TaskSections } from './plans.js';
import { hasBoxes } from './sections.js';
import { findTaskHeadings } from './task-headings.js';

export interface Dialect {
  format: string;
  /** The sections that are one task each, with the boxes in them as its steps. */
  taskSections: TaskSections;
  /** In a `plan`, only those sections are tasks. `steps` are numbered boxes, and a `list` is any other. */
  kind: 'plan' | 'steps' | 'list';
  /** Why each task waits for the one before it. Undefined where tasks are independent. */
  whyInOrder?: string;
}

const IN_FOLDER_OF_SPECS = /(?:^|\/)(?:\.kiro|openspec)\/.*tasks\.md$/;
const FILE_OF_SPEC_KIT = /(?:^|\/)specs\/.*tasks\.md$/;
const FILE_OF_RALPH = /(?:^|[/@])(?:fix|implementation)_plan\.md$/i;
const KIRO_LINE = /^[ \t]*- [_*]Requirements:|^# Implementation Plan\b/m;
const STATED_NEED = /\b(?:depends on|blocked by)\b|\((?:after|needs|requires) (?:#|task )?\d/i;
/** A list with only such numbers is about status codes or versions, as in "404: Add a page" or "3.11 support". */
const NUMBER_AS_TOPIC = /^\d{3,}$|^\d+\.[1-9]\d+$/;

export function dialectOf(file: string, text: string, root: Section): Dialect {
  const numbers = numbersOfSteps(root);
  const plan = findPlan(root, numbers.length > 0);
  if (plan) return { ...plan, kind: 'plan', whyInOrder: 'the parts of a plan follow each other' };
  const isInSteps = numbers.length > 0 && (KIRO_LINE.test(text) || !areMereLabels(numbers, text));
  const isSpecKit = FILE_OF_SPEC_KIT.test(file) && hasSpecKitSteps(root);
  if (isInSteps || isSpecKit || IN_FOLDER_OF_SPECS.test(file)) {
    return {
      format: "numbered steps, as in Kiro's or OpenSpec's tasks.md",
      taskSections: new Map(),
      kind: 'steps',
      whyInOrder: 'the steps follow each other',
    };
  }
  const list = { taskSections: findTaskHeadings(root), kind: 'list' } as const;
  if (FILE_OF_RALPH.test(file)) {
    return { ...list, format: "Ralph's fix_plan.md", whyInOrder: 'Ralph takes the items one by one, from the top' };
  }
  return { ...list, format: hasBoxes(root) ? 'a Markdown checklist' : 'a Markdown list without boxes' };
}

/** The numbers of the outermost boxes, if most of them start like `1.` or `1.2`. */
function numbersOfSteps(root: Section): string[] {
  const boxes = allBlocks(root).filter(hasBox).map(headOf);
  const numbers = boxes.flatMap(({ label, line }) => (/^\*?\d/.test(plain(line)) && label) || []);
  return numbers.length * 2 > boxes.length && !numbers.every((number) => NUMBER_AS_TOPIC.test(number)) ? numbers : [];
}

/** Numbers that start again in each section, or that dependencies name, give no order. */
function areMereLabels(numbers: string[], text: string): boolean {
  if (numbers.some((number) => number.includes('.'))) return false;
  return new Set(numbers).size < numbers.length || STATED_NEED.test(text);
}

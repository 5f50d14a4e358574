// What the agent of a task is told.
import { type Item, joinParts, section } from '../item.js';
import { BEGUN_NOTE } from '../key.js';
import { describeValue } from '../other-fields.js';
import type { Step, TaskRow } from './rows.js';

/** Task Master appends each later remark to `details`, between these tags. */
const ADDITION = '<info added on ';
const ADDITION_END = /<\/info added on [^>\n]{0,60}>/;

export function wordsOf({ fields, steps, others }: TaskRow): Required<Pick<Item, 'text' | 'context'>> {
  const listed = Array.isArray(fields.details) ? fields.details : undefined;
  const { own, added } = splitDetails(listed ? '' : fields.details);
  return {
    text: joinParts(
      fields.title,
      fields.description,
      section('Details', listed ?? own),
      section('Steps', steps.map(describeStep)),
      section('How to test it', fields.testStrategy),
      steps.some(({ state }) => state === 'done') ? BEGUN_NOTE : '',
    ),
    context: [section('Added later', added), ...others, ...steps.map(remarksOnStep)],
  };
}

/** Only the box tells its state, so the task's key stays the same. */
function describeStep({ title, description, details, state }: Step): string {
  const box = state === 'open' ? ' ' : state === 'done' ? 'x' : '-';
  const words = [title, description, splitDetails(details).own].filter(Boolean).join('\n');
  return `[${box}] ${words.replaceAll('\n', '\n  ')}`;
}

function remarksOnStep({ id, title, details, state, others }: Step): string {
  const leftOut = typeof state === 'object' ? `It ${state.reason}, so leave it out.` : '';
  return section(`On the step "${title || id}"`, joinParts(leftOut, splitDetails(details).added, ...others));
}

function splitDetails(details: unknown): { own: string; added: string } {
  const isLines = Array.isArray(details) && details.every((line) => typeof line === 'string');
  const [first = '', ...later] = (isLines ? details.join('\n') : describeValue(details)).split(ADDITION);
  const added = later.map((part) => `On ${part.replace('>', ':').replace(ADDITION_END, '')}`);
  return { own: first.trim(), added: joinParts(...added) };
}

// Whether a box, a bullet or a heading stands for work that is open, done, or not to be started.

import { fault, type Skip } from '../item.js';
import type { State } from '../states.js';
import { type Block, flatten, placeOf } from './blocks.js';
import { hasBox, headOf } from './marks.js';
import { allBlocks, ownBlocks, type Section } from './outline.js';
import { stateInField, stateInWords } from './remarks.js';
import { nameOf, purposeOfSection } from './sections.js';
import type { Source } from './source.js';
import { readsAsOrder } from './words.js';

const DONE_WITH_OPEN_BOX: Skip = { reason: 'is called done, though its box is open', holdsUp: false };

/** By the item's own box and words, whatever its parts say. Undefined for a bullet that says nothing. */
export function stateOfItem(source: Source, item: Block): State | undefined {
  const { mark, words, isOptional } = headOf(item);
  const laterLines = { text: item.text.split('\n').slice(1).join('\n') };
  const said = stateInWords(words) ?? stateInField([laterLines, ...item.children]);
  // A bullet that reads "Done" heads the finished work below it.
  if (mark === undefined) return said ?? (item.children.length > 0 && /^done$/i.test(words) ? 'done' : undefined);
  const marked = stateOfMark(source, item, mark);
  if (marked !== 'open') return marked;
  if (isOptional) return { reason: 'is optional', holdsUp: false };
  return said === 'done' ? DONE_WITH_OPEN_BOX : (said ?? 'open');
}

function stateOfMark(source: Source, item: Block, mark: string): State {
  if (mark === ' ') return 'open';
  if (mark === 'x') return 'done';
  const explained = source.legend.get(mark);
  if (explained) return explained;
  // Kiro marks a step that has been begun with `[-]`. Elsewhere people cancel a task with it.
  if (mark === '~' || mark === '/' || (mark === '-' && source.dialect.kind === 'steps')) return 'open';
  if (mark === '-') return { reason: 'has the box [-], which is read as cancelled', holdsUp: true };
  throw fault(
    placeOf(source, item),
    `the box [${mark}] means different things to different people. Write [ ] for open or [x] for done, or explain it in a line such as "[${mark}] = blocked"`,
  );
}

/** An open item is finished by its ticked steps, unless a bullet without a box asks for more. */
export function stateWithSteps(source: Source, item: Block): State | undefined {
  const own = stateOfItem(source, item);
  if (own === 'done' || typeof own === 'object') return own;
  const steps = stateOfSteps(source, item.children);
  if (steps === undefined || steps === 'open') return steps ?? own;
  const asksForMore = item.children.some(
    (child) => child.kind === 'item' && !hasBox(child) && readsAsOrder(headOf(child).words),
  );
  const isBegun = flatten(item.children).some((child) => hasBox(child) && stateOfItem(source, child) === 'done');
  return isBegun && !asksForMore ? steps : 'open';
}

/** How the boxes among these blocks stand together. Undefined if there are none. */
export function stateOfSteps(source: Source, blocks: Block[]): State | undefined {
  const steps = blocks.flatMap((block) => {
    const own = hasBox(block) ? stateOfItem(source, block) : undefined;
    if (typeof own === 'object') return own;
    return (own === 'open' ? stateWithSteps(source, block) : stateOfSteps(source, block.children)) ?? own ?? [];
  });
  if (steps.length === 0) return undefined;
  if (steps.includes('open')) return 'open';
  const skip = steps.find((step) => typeof step === 'object');
  return skip ? { reason: `has only steps left such as one that ${skip.reason}`, holdsUp: false } : 'done';
}

/** What a heading says of all the work below it. */
export function stateOfGroup(section: Section): State | undefined {
  const name = nameOf(section);
  const purpose = purposeOfSection(section);
  if (purpose === 'cancelled' || purpose === 'deferred') {
    return { reason: `stands under "${name}"`, holdsUp: purpose === 'deferred' };
  }
  if (purpose === 'done') return 'done';
  if (purpose === 'work') return undefined;
  const fields = ownBlocks(section).filter(({ kind }) => kind === 'paragraph');
  const said = stateInWords(headOf({ text: name }).words) ?? stateInField(fields);
  return typeof said === 'object' ? { ...said, reason: `stands under a heading that ${said.reason}` } : said;
}

/** For a section that is one task. */
export function stateOfSection(source: Source, section: Section, heading: Block): State | undefined {
  const blocks = allBlocks(section);
  const steps = stateOfSteps(source, blocks);
  const said = stateOfItem(source, { ...heading, children: blocks.filter((block) => !hasBox(block)) });
  if (steps === 'done' || said === undefined || said === 'open') return steps ?? said;
  return said === 'done' && steps === 'open'
    ? { ...DONE_WITH_OPEN_BOX, reason: 'is called done, though it has open boxes' }
    : said;
}

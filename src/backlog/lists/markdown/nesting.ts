// What belongs to the item above it, though it is not indented.
import { BLOCKED_BY, DEPENDS_ON, TASK_ID, TASK_NOUN } from '../need-phrases.js';
import { anyOf, inTurn, optional, pattern } from '../patterns.js';
import type { Block } from './blocks.js';
import { headOf, plain } from './marks.js';

const STARTS_WITH_NEED = pattern(
  'i',
  /^[(_*]?/,
  anyOf(DEPENDS_ON, BLOCKED_BY),
  anyOf(/[_*]?:/, inTurn(' ', optional(TASK_NOUN), TASK_ID)),
);

/** `1.1` is a part of the `1` above it, and "Depends on: 2" is a remark on the item above it. */
export function nestUnindented(blocks: Block[]): Block[] {
  const nested: Block[] = [];
  for (const block of blocks) {
    const last = nested.at(-1);
    if (last?.kind === 'item' && (isPartOf(last, block) || statesNeed(block))) {
      last.children.push(block);
      last.to = block.to;
    } else nested.push({ ...block, children: [...block.children] });
  }
  return nested;
}

export function isPartOf(container: Block, block: Block): boolean {
  const label = block.kind === 'item' ? headOf(block).label : undefined;
  return label?.startsWith(`${headOf(container).label ?? container.ordinal}.`) === true;
}

function statesNeed({ text }: Block): boolean {
  return STARTS_WITH_NEED.test(plain(text));
}

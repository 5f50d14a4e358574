// The blocks of a Markdown list, grouped under their headings.
import { type Block, CAPTION_LEVEL, type Span } from './blocks.js';

export interface Section extends Span {
  /** The whole file has none. */
  heading?: Block;
  parent?: Section;
  /** In the order of the text. */
  parts: (Block | Section)[];
}

export function outline(blocks: Block[]): Section {
  const root: Section = { from: 0, to: 0, parts: [] };
  let open = root;
  for (const block of blocks) {
    while (open.parent && ends(open, block)) open = open.parent;
    const section = block.kind === 'heading' && { from: block.from, to: 0, heading: block, parent: open, parts: [] };
    open.parts.push(section || block);
    open = section || open;
    for (let outer: Section | undefined = open; outer; outer = outer.parent) outer.to = block.to;
  }
  return root;
}

/** A caption covers only the bullets below it. */
function ends({ heading }: Section, { kind, level = 0 }: Block): boolean {
  if (kind === 'heading') return level <= (heading?.level ?? 0);
  return heading?.level === CAPTION_LEVEL && (kind === 'paragraph' || kind === 'rule');
}

export function isSection(part: Block | Section): part is Section {
  return 'parts' in part;
}

export function isCaptioned({ heading }: Section): boolean {
  return heading?.level === CAPTION_LEVEL;
}

export function ownBlocks({ parts }: Section): Block[] {
  return parts.flatMap((part) => (isSection(part) ? [] : part));
}

/** Those of its subsections too, without the headings. */
export function allBlocks({ parts }: Section): Block[] {
  return parts.flatMap((part) => (isSection(part) ? allBlocks(part) : part));
}

/** All below this one, in the order of the text. */
export function subsections({ parts }: Section): Section[] {
  return parts.filter(isSection).flatMap((section) => [section, ...subsections(section)]);
}

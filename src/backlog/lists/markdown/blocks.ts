// A Markdown text as a tree of blocks, each with the lines that it covers.
import MarkdownIt, { type Token } from 'markdown-it';
import type { Place } from '../item.js';
import { indentOf, straighten, unindent } from './typing.js';

/** Lines by their index, from 0. `to` is the first line after it. */
export interface Span {
  from: number;
  to: number;
}

export interface Block extends Span {
  kind: 'heading' | 'item' | 'paragraph' | 'code' | 'comment' | 'quote' | 'table' | 'rule';
  /** The words of a heading or a paragraph, or those of an item's first paragraph. */
  text: string;
  /** A heading's, from 1. */
  level?: number;
  /** The number of an item in a numbered list. */
  ordinal?: string;
  /** A fence or a comment that has no end. */
  isUnclosed?: boolean;
  /** An item that was typed as a table's row. Its text has a line for each cell. */
  isRow?: boolean;
  /** What an item holds after its first paragraph. */
  children: Block[];
}

/** A line such as `Parser:` above some bullets is a heading below all others. */
export const CAPTION_LEVEL = 7;
/** The parser passes over what is nested deeper than its own limit, which this stays below. */
export const MOST_DEPTH = 30;
export const BOX_LINE = /^[\s>]*(?:[-*+]|\d+[.)])\s*\[.?\](?!\()/u;

const KINDS: Record<string, Block['kind']> = {
  heading_open: 'heading',
  list_item_open: 'item',
  paragraph_open: 'paragraph',
  fence: 'code',
  code_block: 'code',
  html_block: 'comment',
  blockquote_open: 'quote',
  table_open: 'table',
  hr: 'rule',
};

// A link's definition would leave no block, and `- [x]: done` looks like one.
const parser = new MarkdownIt({ html: true }).disable('reference');

export function parseBlocks(typed: string[]): Block[] {
  const { lines, captions } = straighten(typed);
  const frontMatter = lengthOfFrontMatter(typed);
  const blocks = parseSpan(lines, { from: frontMatter, to: lines.length }, 0).map((block) =>
    block.kind === 'heading' && captions.has(block.from) ? { ...block, level: CAPTION_LEVEL } : block,
  );
  return frontMatter > 0 ? [{ kind: 'comment', from: 0, to: frontMatter, text: '', children: [] }, ...blocks] : blocks;
}

export function lengthOfFrontMatter(lines: string[]): number {
  const opens = lines[0]?.trim() === '---' && /^[\w-]+:/.test(lines[1] ?? '');
  const length = opens ? lines.findIndex((line, index) => index > 0 && line.trim() === '---') + 1 : 0;
  // Two rules may also stand around a group of tasks.
  return lines.slice(0, length).some((line) => BOX_LINE.test(line)) ? 0 : length;
}

export function placeOf({ file }: { file: string }, { from, to }: Span): Place {
  return { file, line: from + 1, lastLine: to };
}

/** The blocks, and all that they hold, in the order of the text. */
export function flatten(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => [block, ...flatten(block.children)]);
}

export function depthOf({ children }: Block): number {
  return 1 + children.reduce((deepest, child) => Math.max(deepest, depthOf(child)), 0);
}

/** `depth` counts how often a paragraph has been split on the way here. */
function parseSpan(lines: string[], { from, to }: Span, depth: number): Block[] {
  const margin = depth === 0 ? 0 : indentOf(lines[from]);
  const shifted = lines.slice(from, to).map((line) => (margin === 0 ? line : unindent(line, margin)));
  const tokens: Token[] = [];
  parser.block.parse(`${shifted.join('\n')}\n`, parser, {}, tokens);
  return tidy(lines, treeOf(tokens, lines, from), depth);
}

function treeOf(tokens: Token[], lines: string[], offset: number): Block[] {
  const top: Block[] = [];
  // A list and a table's parts are no blocks, but their ends must still be matched.
  const open: { block?: Block; into: Block[] }[] = [];
  for (const token of tokens) {
    const { block: outer, into } = open.at(-1) ?? { into: top };
    if (token.type === 'inline' && outer) outer.text = token.content;
    const block = token.nesting === -1 ? undefined : blockOf(token, lines, offset);
    if (block) into.push(block);
    if (token.nesting === 1) open.push({ block, into: block?.kind === 'quote' ? [] : (block?.children ?? into) });
    if (token.nesting === -1) open.pop();
  }
  return top;
}

function blockOf(token: Token, lines: string[], offset: number): Block | undefined {
  const kind = KINDS[token.type];
  if (!kind || !token.map) return undefined;
  const [first, end] = token.map;
  const block: Block = { kind, from: first + offset, to: end + offset, text: '', children: [] };
  while (block.to > block.from + 1 && !lines[block.to - 1]?.trim()) block.to -= 1;
  if (kind === 'heading') block.level = Number(token.tag.slice(1));
  if (kind === 'item' && token.info !== '') block.ordinal = String(Number(token.info));
  if (kind === 'comment') block.isUnclosed = token.content.includes('<!--') && !token.content.includes('-->');
  // A closed fence has one line after its content.
  if (token.type === 'fence') block.isUnclosed = token.content.split('\n').length === end - first;
  return block;
}

function tidy(lines: string[], parsed: Block[], depth: number): Block[] {
  const blocks = parsed.flatMap((block) => {
    if (block.kind === 'item') return withFirstParagraph(block, tidy(lines, block.children, depth));
    return block.kind === 'paragraph' && depth < MOST_DEPTH ? splitAtBox(lines, block, depth) : block;
  });
  return countOn(nestIndented(lines, blocks));
}

function withFirstParagraph(item: Block, children: Block[]): Block {
  const [first, ...rest] = children;
  const hasWords = first?.from === item.from && (first.kind === 'paragraph' || first.kind === 'heading');
  return hasWords ? { ...item, text: first.text, children: rest } : { ...item, children };
}

/** A box that is indented too far, or that has another number than 1, does not end a paragraph by the rules. */
function splitAtBox(lines: string[], paragraph: Block, depth: number): Block[] {
  const words = paragraph.text.split('\n');
  const at = words.findIndex((line, index) => index > 0 && BOX_LINE.test(line));
  if (at === -1) return [paragraph];
  const from = paragraph.from + at;
  return [
    { ...paragraph, to: from, text: words.slice(0, at).join('\n') },
    ...parseSpan(lines, { from, to: paragraph.to }, depth + 1),
  ];
}

/** Under `1. `, two spaces are too few by the rules. One space is a slip of the hand, and no nesting. */
function nestIndented(lines: string[], blocks: Block[]): Block[] {
  const nested: Block[] = [];
  for (const block of blocks) {
    const last = nested.at(-1);
    if (last?.kind === 'item' && indentOf(lines[block.from]) > indentOf(lines[last.from]) + 1) {
      last.children.push(block);
      last.to = block.to;
    } else nested.push(block);
  }
  return nested;
}

/** A list whose items are all typed as `1.` is shown as 1, 2, 3. */
function countOn(blocks: Block[]): Block[] {
  let repeats = 0;
  return blocks.map((block, index) => {
    repeats = block.ordinal !== undefined && block.ordinal === blocks[index - 1]?.ordinal ? repeats + 1 : 0;
    return repeats === 0 ? block : { ...block, ordinal: String(Number(block.ordinal) + repeats) };
  });
}

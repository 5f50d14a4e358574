// What the start of an item or a heading says: its box, its label, and how it stands.
import type { State } from '../states.js';
import type { Block } from './blocks.js';
import { stateNamed, stateOfValue } from './words.js';

export interface Head {
  /** What stands in its box: a space for an empty one, `x` for any tick. Undefined without a box. */
  mark?: string;
  /** Kiro puts a star after the box of a step that may be left out. */
  isOptional: boolean;
  /** The first line, without the box. */
  line: string;
  /** `T014`, `AUTH-12`, `1.2` or `2`: what can only be the item's name. */
  label?: string;
  /** The first line as plain text, without the box and the label. */
  words: string;
}

const BOX =
  /^((?:\*\*)?(?:\S{0,12}\d\S{0,3}\s+)?)\[(\s*|\s?[xX✓✔✅]\ufe0f?\s?|[^\p{L}\d\s\]]\ufe0f?)\](?!\()(\\?\*(?=\s))?:?\s*/u;
const NAME = String.raw`T\d+(?:\.\d+)*[a-z]?|[A-Z][A-Z0-9]*(?:-[A-Z]+)*-\d+(?:\.\d+)*[a-z]?|\d+(?:\.\d+)+[a-z]?`;
const LABEL = new RegExp(
  String.raw`^[^\p{L}\d#~[]*(?:\[?(${NAME})\]?[:.)]?|(?:#|(?:[Tt]ask|TASK|[Ss]tep)\s+#?)(${NAME}|\d+[a-z]?)[:.)]?|(\d{1,4}[a-z]?)[.):])(?:\s+[–—-])?(?:\s+|$)`,
  'u',
);

/** Many questions are asked of each item. */
const heads = new WeakMap<object, Head>();

export function headOf(block: Pick<Block, 'text'>): Head {
  const head = heads.get(block) ?? readHead(block.text);
  heads.set(block, head);
  return head;
}

function readHead(text: string): Head {
  const first = text.split('\n', 1)[0] ?? '';
  const [box = '', before = '', inside, star] = BOX.exec(first) ?? [];
  const line = (before + first.slice(box.length)).trim();
  const [start = '', ...names] = LABEL.exec(plain(line)) ?? [];
  const mark = inside
    ?.trim()
    .replace('\ufe0f', '')
    .replace(/[X✓✔✅]/u, 'x');
  return {
    mark: mark === '' ? ' ' : mark,
    isOptional: star !== undefined,
    line,
    label: names.find(Boolean),
    words: plain(line).slice(start.length),
  };
}

export function hasBox(block: Block): boolean {
  return block.kind === 'item' && BOX.test(block.text);
}

export function holdsBox(block: Block): boolean {
  return hasBox(block) || block.children.some(holdsBox);
}

/** Without emphasis, code marks and tags, for a title or an id. */
export function plain(text: string): string {
  return text.replace(/\*\*|`|\\?<\/?(?:summary|details|b|strong)>/g, '').trim();
}

const STRUCK = /^~~.+~~\s*(?:$|[^\p{L}\d\s]|(?:done|completed?|fixed|not|no longer)\b)/iu;
const TICK = /^[✅✔✓☑]|[✅✔✓]\ufe0f?\s*(?:$|\(|\d|done|complete|fixed|implemented)/iu;
/** A remark in brackets, before a colon, after a dash, or in capitals at either end. */
const REMARKS = [
  /\(([^()]{1,200})\)/g,
  /\[([^[\]]{1,200})\](?!\()/g,
  /^([^:]{1,30}):/g,
  /\s[–—-]+\s(.{1,200})$/g,
  /^\W*([A-Z][A-Z' ]{2,20})\s/g,
  /\s([A-Z][A-Z' ]{2,20})\W*$/g,
];

/** What the words of an item's first line say, such as "(deferred)". */
export function stateInWords(words: string): State | undefined {
  if (STRUCK.test(words)) return { reason: 'is struck through', holdsUp: false };
  const remarks = REMARKS.flatMap((pattern) => [...words.matchAll(pattern)].map(([, remark = '']) => remark));
  const named = remarks.flatMap((remark) => stateNamed(remark) ?? []);
  return named[0] ?? (TICK.test(words) ? 'done' : undefined);
}

/** What a line such as `**Status:** done` among these blocks says. */
export function stateInField(blocks: Block[]): State | undefined {
  const value = blocks.map(({ text }) => /^(?:status|state)\s*:(.*)/im.exec(plain(text))?.[1]).find(Boolean);
  if (value === undefined) return undefined;
  return stateOfValue(value.replace(/\s*[(|].*/, '')) ?? (TICK.test(value.trim()) ? 'done' : undefined);
}

/** The marks that a list explains itself, as in "`[-]` in progress". */
export function readLegend(text: string): Map<string, State> {
  const entries = text.matchAll(/\[([^\p{L}\d\s\]])\ufe0f?\]([^,;[\n(/·]{1,60})/gu);
  const explained = [...entries].flatMap(([, mark = '', meaning = '']): [string, State][] => {
    const state = stateNamed(meaning.replace(/\|\s*$/, ''));
    return state ? [[mark, state]] : [];
  });
  return new Map(explained.reverse());
}

// What stands at the start of an item or a heading: its box and its label.
import { anyOf, inTurn, named, optional, pattern } from '../patterns.js';
import type { Block } from './blocks.js';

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

const TICKS = /[xX✓✔✅]/u;
const BOX = pattern(
  'u',
  '^',
  // Emphasis or a label may come first, as in "T1 [ ] Parser".
  named('before', optional(/\*\*/), optional(/\S{0,12}\d\S{0,3}\s+/)),
  /\[/,
  named('inside', anyOf(/\s*/, inTurn(/\s?/, TICKS, /\ufe0f?\s?/), /[^\p{L}\d\s\]]\ufe0f?/u)),
  /\](?!\()/,
  optional(named('star', /\\?\*(?=\s)/)),
  /:?\s*/,
);

/** "UTF-8" looks like a ticket's name, but is what the task is about. */
const NO_STANDARD = /(?!(?:UTF|UCS|SHA|AES|RSA|CRC|ISO|IEEE|RFC|GPT)-\d)/;
const NAME = anyOf(
  /T\d+(?:\.\d+)*[a-z]?/,
  inTurn(NO_STANDARD, /[A-Z][A-Z0-9]*(?:-[A-Z]+)*-\d+(?:\.\d+)*[a-z]?/),
  /\d+(?:\.\d+)+[a-z]?/,
);
const LABEL = pattern(
  'u',
  /^[^\p{L}\d#~[]*/u,
  anyOf(
    inTurn(/\[?/, named('name', NAME), /\]?[:.)]?/),
    inTurn(/#|(?:[Tt]ask|TASK|[Ss]tep)\s+#?/, named('announced', anyOf(NAME, /\d+[a-z]?/)), /[:.)]?/),
    inTurn(named('number', /\d{1,4}[a-z]?/), /[.):]/),
  ),
  optional(/\s+[–—-]/),
  /\s+|$/,
);

/** Many questions are asked of each item. */
const heads = new WeakMap<object, Head>();

export function headOf(block: Pick<Block, 'text'>): Head {
  const head = heads.get(block) ?? readHead(block.text);
  heads.set(block, head);
  return head;
}

function readHead(text: string): Head {
  const [first = ''] = text.split('\n', 1);
  const box = BOX.exec(first);
  const { before = '', inside, star } = box?.groups ?? {};
  const line = (before + first.slice(box?.[0].length)).trim();
  const label = LABEL.exec(plain(line));
  const { name, announced, number } = label?.groups ?? {};
  return {
    mark: inside === undefined ? undefined : inside.trim().replace('\ufe0f', '').replace(TICKS, 'x') || ' ',
    isOptional: star !== undefined,
    line,
    label: name ?? announced ?? number,
    words: plain(line).slice(label?.[0].length),
  };
}

export function hasBox(block: Block): boolean {
  return block.kind === 'item' && headOf(block).mark !== undefined;
}

export function holdsBox(block: Block): boolean {
  return hasBox(block) || block.children.some(holdsBox);
}

/** Without emphasis, code marks and tags, for a title or an id. */
export function plain(text: string): string {
  return text.replace(/\*\*|`|\\?<\/?(?:summary|details|b|strong)>/g, '').trim();
}

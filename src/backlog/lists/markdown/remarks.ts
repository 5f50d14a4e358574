// The remarks with which an item says how it stands, such as "(deferred)" or "Status: done".
import { anyOf, inTurn, pattern } from '../patterns.js';
import type { State } from '../states.js';
import type { Block } from './blocks.js';
import { plain } from './marks.js';
import { stateNamed, stateOfValue } from './words.js';

const STRUCK_TEXT = anyOf(/~~(?:(?!~~).)+~~/, /~[^~\s][^~]*(?<!\s)~/, /<(?:del|s|strike)>[^<]+<\/\w+>/);
/** In "~~Redis~~ Use Postgres" and "~~Redis~~ -> Postgres", the words that follow are the task. */
const COMMENT_ON_STRUCK = anyOf(
  '$',
  /(?![-=]>|→)[^\p{L}\d\s]/u,
  /(?:done|completed?|fixed|not|no longer|replaced|superseded|moved|dropped)\b/,
);
const STRUCK = pattern('iu', '^', STRUCK_TEXT, /\s*/, COMMENT_ON_STRUCK);

/** A step such as "STOP. Wait for the user to add the stubs". */
const WAITS_FOR_PERSON = /^(?:STOP[.:!]|(?:Wait|Pause) for (?:the |a )?(?:user|human)(?: to\b|'s| approval| review))/;

/** After these words a state is what the task is about, as in "Rename the tab to DONE". */
const IN_SENTENCE = /\b(?:an?|the|to|as|of|on|for|with|when|if|state|status|[Ss]how|[Aa]dd|[Uu]se) /;
const APART = `(?<!${IN_SENTENCE.source})`;
/** In "Handle the (completed) event", the sentence goes on after the brackets. */
const ENDS_SENTENCE = /(?! \p{Ll})/u;
const CAPITALS = /([A-Z][A-Z' ]{2,20})/;

const TICK = pattern(
  'iu',
  anyOf(/^[✅✔✓☑]/u, inTurn(APART, /[✅✔✓]\ufe0f?\s*/u, /$|\(|\d|done|complete|fixed|implemented/)),
);

/** The first group of each is the remark. */
const REMARKS = [
  /^\W{0,8}[([]([^()[\]]{1,200})[)\]](?!\()/g,
  pattern('gu', /\(([^()]{1,200})\)/, ENDS_SENTENCE),
  pattern('gu', /\[([^[\]]{1,200})\](?!\()/, ENDS_SENTENCE),
  // "Skip: empty lines" is an order.
  /^(?![Ss]kip:)([^:]{1,30}):/g,
  /\s[–—-]{1,3}\s(.{1,200})$/g,
  pattern('g', /^\W*/, CAPITALS, /\s/),
  pattern('g', /\s/, APART, CAPITALS, /\W{0,20}$/),
];

/** What the words of an item's first line say. */
export function stateInWords(words: string): State | undefined {
  if (STRUCK.test(words)) return { reason: 'is struck through', holdsUp: false };
  if (WAITS_FOR_PERSON.test(words)) return { reason: 'waits for a person', holdsUp: true };
  const remarks = REMARKS.flatMap((remark) => [...words.matchAll(remark)]);
  const [named] = remarks.flatMap(([, remark = '']) => stateNamed(remark) ?? []);
  return named ?? (TICK.test(words) ? 'done' : undefined);
}

/** What a line such as `**Status:** done` among these blocks says. */
export function stateInField(blocks: Pick<Block, 'text'>[]): State | undefined {
  const value = blocks.map(({ text }) => /^(?:[Ss]tatus|STATUS|State)\s*:(.*)/m.exec(plain(text))?.[1]).find(Boolean);
  if (value === undefined) return undefined;
  return stateOfValue(value.split(/[(|]/, 1).join('')) ?? (TICK.test(value.trim()) ? 'done' : undefined);
}

/** The marks that a list explains itself, as in "`[-]` in progress". The first explanation of each counts. */
export function readLegend(text: string): Map<string, State> {
  const entries = text.matchAll(/\[([^\p{L}\d\s\]])\ufe0f?\]([^,;[\n(/·]{1,60})/gu);
  const explained = [...entries].flatMap(([, mark = '', meaning = '']): [string, State][] => {
    const state = stateNamed(meaning);
    return state ? [[mark, state]] : [];
  });
  return new Map(explained.reverse());
}

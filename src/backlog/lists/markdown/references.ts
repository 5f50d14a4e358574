// The phrases in which a task says what it waits for, such as "(depends on 2)" or "Blocked by #14".
import { BLOCKED_BY, DEPENDS_ON, HINT_OF_NEED, TASK_ID, TASK_NOUN } from '../need-phrases.js';
import { anyOf, named, optional, pattern } from '../patterns.js';
import type { Block } from './blocks.js';
import { plain } from './marks.js';

export interface Reference {
  /** From 0. */
  line: number;
  /** What follows "depends on", up to the end of the phrase. */
  target: string;
  /**
   * `stated` and `blocked` stand apart, in brackets or on a line of their own, so they must mean a dependency.
   * `mentioned` is "depends on" in running text. `hinted` has a word with other uses too, such as "after".
   */
  force: 'stated' | 'blocked' | 'mentioned' | 'hinted';
  /** It is in brackets, starts its line or ends it as in ", after 1", so a bare number or a title in it can name a task. */
  isApart: boolean;
}

interface Line {
  words: string;
  /** From 0. */
  line: number;
  isBullet: boolean;
}

const LEAD = pattern(
  'giu',
  /\b/,
  anyOf(named('depends', DEPENDS_ON), named('blocked', BLOCKED_BY), HINT_OF_NEED),
  /(?![\p{L}\d-])/u,
  /[_*]?\s*(?<colon>:?)[_*]?\s*/,
);
const DENIED = pattern(
  'i',
  anyOf(/\b(?:no longer|not|never|no|used to|was|previously|formerly)/, /n['’]t/),
  /\s+/,
  optional(/(?:be|longer|directly|really|actually|strictly)\s+/),
  '$',
);
/** "#5 depends on #3" speaks of another task. */
const OTHER_SUBJECT = /(?:^|[.;]\s)(?:#|T|task\s+)\d[\d.]*\s+(?:is\s+)?$/i;
const STATEMENT = pattern(
  'i',
  '^',
  optional(TASK_NOUN),
  named('subject', TASK_ID),
  /\s+(?:is\s+)?/,
  `(?=${anyOf(DEPENDS_ON, BLOCKED_BY)})`,
);
/** A semicolon before a number goes on with the list, as in "1; 2". */
const END_OF_PHRASE = /[()|]|\](?![\s,])|\.\s|;\s(?!#?[A-Z-]*\d)|\s[–—-]\s/;
const LONGEST_PHRASE = 2000;
const MOST_LINES_BELOW = 100;

/** Code, quotations and comments state nothing. */
export function findReferences(blocks: Block[]): Reference[] {
  const lines = linesOf(blocks);
  return lines.flatMap(({ words, line }, index) => {
    // A phrase in brackets may be wrapped.
    const wrapped = /\([^()]*$/.test(words.slice(-200)) ? ` ${lines[index + 1]?.words.split(')', 1)[0] ?? ''})` : '';
    const text = bare(words + wrapped);
    return [...text.matchAll(LEAD)].flatMap((match) => {
      const reference = referenceAt(text, match, index === 0);
      if (!reference) return [];
      if (reference.target !== '') return { ...reference, line };
      return reference.isApart ? referencesBelow(lines.slice(index + 1, index + MOST_LINES_BELOW)) : [];
    });
  });
}

/** The lines that say what another task waits for, such as "T1 depends on T2". */
export function findStatements(blocks: Block[]): (Reference & { subject: string })[] {
  return linesOf(blocks).flatMap(({ words, line }) => {
    const text = bare(words);
    const subject = STATEMENT.exec(text)?.groups?.subject;
    const [lead] = subject === undefined ? [] : text.matchAll(LEAD);
    const reference = lead && referenceAt(text, lead, true);
    return reference && subject ? { ...reference, line, subject } : [];
  });
}

function linesOf(blocks: Block[]): Line[] {
  return blocks.flatMap(({ text, from, to, kind }) =>
    text.split('\n').map((words, index) => ({
      words,
      line: Math.min(from + index, to - 1),
      isBullet: kind === 'item' && index === 0,
    })),
  );
}

/** "Depends on:" may have the names below it, in bullets or in lines that start like `#2`. */
function referencesBelow(below: Line[]): Reference[] {
  const end = below.findIndex(({ isBullet, words }) => !isBullet && !/^(?:#\d|https:)/.test(words));
  const names = end === -1 ? below : below.slice(0, end);
  return names.map(({ line, words }) => ({ line, target: bare(words), force: 'hinted', isApart: true }));
}

function bare(words: string): string {
  return plain(words)
    .replace(/^\[.?\]\s*/, '')
    .replace(/~~.*?~~/g, '');
}

function referenceAt(text: string, match: RegExpExecArray, isFirstLine: boolean): Omit<Reference, 'line'> | undefined {
  const { depends, blocked, colon } = match.groups ?? {};
  const before = text.slice(Math.max(0, match.index - 100), match.index);
  if (DENIED.test(before) || (!isFirstLine && OTHER_SUBJECT.test(before))) return undefined;
  const isBracketed = /[([][\s_*]*$/.test(before);
  const endsLine = /(?:,| [–—-]) $/.test(before) && ONLY_ID.test(text.slice(match.index + match[0].length));
  const isApart = isBracketed || endsLine || colon === ':' || (!isFirstLine && !/[\p{L}\d]/u.test(before));
  const rest = text
    .slice(match.index + match[0].length, match.index + LONGEST_PHRASE)
    .split(/depends on|blocked by/i, 1)
    .join('');
  const target = rest
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/\([^()]*\)/g, '')
    .split(END_OF_PHRASE, 1)[0]
    ?.replace(/[\s._*]+$/, '');
  const sure = blocked ? 'blocked' : 'stated';
  const force = (depends ?? blocked) === undefined ? 'hinted' : isApart ? sure : 'mentioned';
  return { target: target ?? '', force, isApart };
}

export interface Name {
  /** As it was written. */
  words: string;
  /** The ids that it gives: one, several for a range, or none. */
  ids: string[];
  /** `#2`, `Task 2` and `T2` can be nothing but a task. `2` could also be a count. */
  isEvident: boolean;
}

const LEADING_ID = pattern(
  'i',
  /^(?:the\s+|completion\s+of\s+)?/,
  optional(named('noun', TASK_NOUN)),
  named('first', TASK_ID),
  optional(/\s*(?:[–-]|\.\.|\bto\b|\bthrough\b)\s*#?/, named('last', TASK_ID)),
  /(?![\w/])(?<tail>.*)/,
);
/** After these words a number names a task. In "2 seconds" it is a count. */
const AFTER_NUMBER = /^\s*(?:$|:|(?:being|is|are|above|below|first|completion|completed?|done|merged|landing|for)\b)/i;
const BETWEEN_NAMES = /[,;&+]|\band\b/;
const BETWEEN_IDS = /\s+or\s+|[\s/]+/;
const ONLY_ID = pattern('', /^#?/, TASK_ID, '$');
const QUOTES_AROUND = /^[\s["'“‘]+|[\s\]"'”’]+$/g;
const LONGEST_RANGE = 1000;

export function namesIn(target: string): Name[] {
  const parts = target.split(BETWEEN_NAMES).map((part) => part.replace(QUOTES_AROUND, ''));
  return parts.filter(Boolean).flatMap(splitIds).map(readName);
}

/** "#1 #2" and "1 or 2" are two names. */
function splitIds(words: string): string[] {
  const ids = words.split(BETWEEN_IDS);
  return ids.every((id) => ONLY_ID.test(id)) ? ids : [words];
}

function readName(words: string): Name {
  const { noun, first = '', last, tail = '' } = LEADING_ID.exec(words)?.groups ?? {};
  const isEvident = noun !== undefined || /^T\d/.test(first);
  const isId = first !== '' && (isEvident || /^[A-Z]/.test(first) || AFTER_NUMBER.test(tail));
  return { words, ids: isId ? expandRange(first, last) : [], isEvident };
}

/** `T012-T015`, `2-4` or `1.1-1.3` */
function expandRange(first: string, last: string | undefined): string[] {
  if (last === undefined) return [first];
  const [[, prefix = '', from = ''], [, lastPrefix = '', to = '']] = [splitNumber(first), splitNumber(last)];
  const length = Number(to) - Number(from) + 1;
  if ((lastPrefix !== '' && lastPrefix !== prefix) || !(length > 0 && length <= LONGEST_RANGE)) return [first, last];
  return Array.from({ length }, (_, step) => prefix + String(Number(from) + step).padStart(from.length, '0'));
}

function splitNumber(id: string): string[] {
  return /^(.*?)(\d+)$/.exec(id) ?? [];
}

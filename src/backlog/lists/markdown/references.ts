// The phrases in which a task says what it waits for, such as "(depends on 2)" or "Blocked by #14".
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
  /** It is in brackets or starts its line, so a bare number or a title in it can name a task. */
  isApart: boolean;
}

const LEAD =
  /\b(?:(depend(?:s|ent)?[\s_-]+(?:up)?on|depends(?=\s*:))|(blocked[\s_-]+(?:by|on))|wait(?:s|ing)\s+(?:for|on)|after|requires|needs|dependenc(?:y|ies)(?=\s*:)|deps(?=\s*:)|prerequisites?(?=\s*:))(?![\p{L}\d-])[_*]?\s*(:?)[_*]?\s*/giu;
const DENIED =
  /(?:\bno longer|\bnot|n['’]t|\bnever|\bno|\bused to|\bwas|\bpreviously|\bformerly)\s+(?:(?:be|longer|directly|really|actually|strictly)\s+)?$/i;
/** "#5 depends on #3" speaks of another task. */
const OTHER_SUBJECT = /(?:^|[.;]\s)(?:#|T|task\s+)\d[\d.]*\s+(?:is\s+)?$/i;
const LONGEST_PHRASE = 2000;

/** Code, quotations and comments state nothing. */
export function findReferences(blocks: Block[]): Reference[] {
  const lines = blocks.flatMap(({ text, from, to, kind }) =>
    text.split('\n').map((words, index) => ({
      words,
      line: Math.min(from + index, to - 1),
      isBullet: kind === 'item' && index === 0,
    })),
  );
  return lines.flatMap(({ words, line }, index) => {
    // A phrase in brackets may be wrapped.
    const wrapped = /\([^()]*$/.test(words.slice(-200)) ? ` ${lines[index + 1]?.words.split(')', 1)[0] ?? ''})` : '';
    const text = bare(words + wrapped);
    return [...text.matchAll(LEAD)].flatMap((match) => {
      const reference = referenceAt(text, match, index === 0);
      if (!reference) return [];
      if (reference.target !== '') return { ...reference, line };
      const below = lines.slice(index + 1, index + 100);
      const end = below.findIndex(({ isBullet }) => !isBullet);
      const bullets = (end === -1 ? below : below.slice(0, end)).map((bullet) => ({
        line: bullet.line,
        target: bare(bullet.words),
      }));
      return reference.isApart
        ? bullets.map((bullet): Reference => ({ ...bullet, force: 'hinted', isApart: true }))
        : [];
    });
  });
}

function bare(words: string): string {
  return plain(words)
    .replace(/^\[.?\]\s*/, '')
    .replace(/~~.*?~~/g, '');
}

function referenceAt(text: string, match: RegExpExecArray, isFirstLine: boolean): Omit<Reference, 'line'> | undefined {
  const [lead, depends, blocked, colon] = match;
  const before = text.slice(Math.max(0, match.index - 100), match.index);
  if (DENIED.test(before) || (!isFirstLine && OTHER_SUBJECT.test(before))) return undefined;
  const isBracketed = /[([][\s_*]*$/.test(before);
  const isApart = isBracketed || colon === ':' || (!isFirstLine && !/[\p{L}\d]/u.test(before));
  const rest = text
    .slice(match.index + lead.length, match.index + LONGEST_PHRASE)
    .split(/depends on|blocked by/i, 1)
    .join('');
  const target = rest
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/\([^()]*\)/g, '')
    .split(/[)|]|\](?![\s,])|[.;]\s|\s[–—-]\s/, 1)[0]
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

const ID = String.raw`[A-Za-z]{1,12}(?:-[A-Za-z]+)*-?\d+(?:\.\d+)*[a-z]?|\d+(?:\.\d+)*[a-z]?`;
const LEADING_ID = new RegExp(
  String.raw`^(?:the\s+|completion\s+of\s+)?((?:tasks?|items?|steps?|issues?|stor(?:y|ies))\s*#?|#)?(${ID})(?:\s*(?:[–-]|\.\.|\bto\b|\bthrough\b)\s*#?(${ID}))?(?![\w/])(.*)`,
  'i',
);
const AFTER_NUMBER = /^\s*(?:$|:|(?:being|is|are|above|below|first|completion|completed?|done|merged|landing|for)\b)/i;

export function namesIn(target: string): Name[] {
  const parts = target.split(/[,&+]|\band\b/).map((part) => part.replace(/^[\s["'“‘]+|[\s\]"'”’]+$/g, ''));
  return parts.filter(Boolean).map((words) => {
    const [, prefix, first = '', last, tail = ''] = LEADING_ID.exec(words) ?? [];
    const isEvident = prefix !== undefined || /^T\d/.test(first);
    const isId = first !== '' && (isEvident || /^[A-Z]/.test(first) || AFTER_NUMBER.test(tail));
    return { words, ids: isId ? expandRange(first, last) : [], isEvident };
  });
}

/** `T012-T015`, `2-4` or `1.1-1.3` */
function expandRange(first: string, last: string | undefined): string[] {
  if (last === undefined) return [first];
  const [[, prefix = '', from = ''], [, lastPrefix = '', to = '']] = [splitNumber(first), splitNumber(last)];
  const length = Number(to) - Number(from) + 1;
  if ((lastPrefix !== '' && lastPrefix !== prefix) || !(length > 0 && length <= 1000)) return [first, last];
  return Array.from({ length }, (_, step) => prefix + String(Number(from) + step).padStart(from.length, '0'));
}

function splitNumber(id: string): string[] {
  return /^(.*?)(\d+)$/.exec(id) ?? [];
}

// How a task is known again on a later night, wherever it stands in the list and however the file was saved.
import { sha256 } from '../../system/hash.js';
import { CONTEXT_LEAD, DEPENDS } from './checklist.js';
import { BEGUN_NOTE } from './plans.js';

/** A plan numbers its headings anew when one is put in between. */
const NUMBERED_HEADING = /^(?:(?:task|iteration|phase)\s+\d[\d.]*\s*:|\d+\.\s)/i;
/** The start of a step, with its box if it has one. */
const STEP = /^[^\S\n]*(?:[-*+]|\d+[.)])(?:[^\S\n]*\[[^\]\n]{0,3}\](?!\()|[^\S\n])/gmu;

/**
 * Hashes with dots between them: of the task's own words, of all that stands above it, and of its heading if it has one.
 * It comes from the text alone, since that is all that an older journal has.
 */
export function keyOf(text: string): string {
  const [own = '', ...context] = text.split(`\n\n${CONTEXT_LEAD}\n`);
  const words = own.replace(BEGUN_NOTE, '').replace(NUMBERED_HEADING, '').replace(STEP, ' - ').replace(DEPENDS, '');
  const above = context.join(' ');
  const heading = /^\s*#+\s(.*)/.exec(above)?.slice(1) ?? [];
  return [hashWords(words).slice(0, 16), ...[above, ...heading].map((part) => hashWords(part).slice(0, 4))].join('.');
}

/** The part of a key that stays when the task moves under another heading. */
export function wordsOfKey(key: string): string {
  return key.split('.', 1)[0] ?? '';
}

export function headingOfKey(key: string): string | undefined {
  return key.split('.')[2];
}

/** An editor may put typographic marks in place of those that were typed. */
function hashWords(text: string): string {
  const typed = text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[–—]/g, '-').replaceAll('…', '...');
  return sha256(typed.normalize('NFC').replace(/\s+/g, ' ').trim());
}

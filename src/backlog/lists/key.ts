// How a task is known again on a later night, wherever it stands in the list and however the file was saved.
import { sha256 } from '../../system/hash.js';

// `keyOfText` looks for these two sentences in stored journals too.
export const CONTEXT_LEAD = 'It stands in this part of the list:';
export const BEGUN_NOTE = 'The steps that are ticked are done already.';

/** A remark in brackets that says what a task waits for. */
export const NEED_IN_BRACKETS = /\(\s*(?:depends\s+on|blocked\s+by|after(?=\s+(?:#|task\s*|T)?\d))\b[^()]{1,500}\)/gi;
/** A plan numbers its headings anew when one is put in between. */
const NUMBERED_HEADING = /^(?:(?:task|iteration|phase)\s+\d[\d.]*\s*:|\d+(?:\.\d+)*\.\s|\d+(?:\.\d+)+\s)/i;
/** The start of a step, with its box if it has one. */
const STEP = /^[^\S\n]*(?:[-*+]|\d+[.)])(?:[^\S\n]*\[[^\]\n]{0,3}\](?!\()|[^\S\n])/gmu;

/** Hashes with dots between them: of the task's own words, of all the groups that it stands in, and of the nearest if it has one. */
export function keyOf(text: string, groups: string[] = []): string {
  const words = text.replace(BEGUN_NOTE, '').replace(NUMBERED_HEADING, '').replace(STEP, ' - ');
  const above = [groups.join(' '), ...groups.slice(-1)].map((part) => hashWords(part).slice(0, 4));
  return [hashWords(words.replace(NEED_IN_BRACKETS, '')).slice(0, 16), ...above].join('.');
}

/** For an older journal, which has the text alone. There the context starts with the nearest heading. */
export function keyOfText(text: string): string {
  const [own = '', context = ''] = text.split(`\n\n${CONTEXT_LEAD}\n`);
  return keyOf(own, /^\s*#+\s(.*)/.exec(context)?.slice(1));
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

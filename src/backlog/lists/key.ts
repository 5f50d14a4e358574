// How a task is known again on a later night, wherever it stands in the list and however the file was saved.
import { sha256 } from '../../system/hash.js';
import { withoutNeeds } from './need-phrases.js';
import { anyOf, pattern } from './patterns.js';

// `keyOfText` looks for these two sentences in stored journals too.
export const CONTEXT_LEAD = 'It stands in this part of the list:';
export const BEGUN_NOTE = 'The steps that are ticked are done already.';

/** A plan numbers its tasks anew when one is put in between. "3.11 support" starts with a version, which stays. */
const NUMBER_OF_TASK = pattern(
  '',
  '^',
  anyOf(
    /(?:[Tt]ask|TASK|[Ii]teration|[Ss]tep|[Pp]hase)\s+\d[\d.]*\s*[:.–—-]/,
    /\d+(?:\.\d+)*[.)]\s/,
    /(?!\d+\.\d\d+\s[a-z])\d+(?:\.\d+)+\s/,
  ),
);
/** spec-kit numbers its steps through the whole file. */
const NUMBER_OF_STEP = /(?<=^| - {1,4})T\d{3}\b/g;
const BULLET = /[-*+]|\d+[.)]/;
const BOX = /[^\S\n]*(?:\[[^\]\n]{0,3}\](?!\()|[☐☑☒])/;
const START_OF_STEP = pattern('gm', /^[^\S\n]*/, BULLET, anyOf(BOX, /[^\S\n]/));

/** Hashes with dots between them: of the task's own words, of all the groups that it stands in, and of the nearest if it has one. */
export function keyOf(text: string, groups: string[] = []): string {
  const words = withoutNeeds(text.replace(BEGUN_NOTE, ''))
    .replace(NUMBER_OF_TASK, '')
    .replace(START_OF_STEP, ' - ')
    .replace(NUMBER_OF_STEP, '');
  const names = groups.map(withoutNeeds);
  const above = [names.join(' '), ...names.slice(-1)].map((part) => hashWords(part).slice(0, 4));
  return [hashWords(words).slice(0, 16), ...above].join('.');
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
  // A full stop comes and goes with the remark that follows it.
  return sha256(
    typed
      .normalize('NFC')
      .replace(/\s+/g, ' ')
      .replace(/ ?\.(?= |$)/g, '')
      .trim(),
  );
}

// The English words with which people say how work stands, and with which they ask for it.
import { excerptOf, type Skip } from '../item.js';
import { anyOf, inTurn, optional, pattern } from '../patterns.js';
import { type State, stateOfWord } from '../states.js';

export const DONE = anyOf('done|completed?|finished|implemented|fixed|resolved|shipped');
export const CANCELLED = anyOf(
  'cancell?ed|dropped|abandoned|rejected|obsolete|superseded|descoped|skipped',
  "(?:won'?t ?|will not )(?:do|fix|implement)",
  'not (?:needed|planned|doing|applicable|in scope)|no longer needed|n/a',
  'out[ -]of[ -]scope|non[ -]?goals?',
);
export const DEFERRED = anyOf(
  'deferred|postponed|paused|on[ -]hold|parked|parking lot|icebox',
  '(?:maybe |for )?later|some ?day|maybe|not (?:for )?now|future|post[ -]mvp',
);
const OPEN = anyOf(
  'open|to[ -]?do|pending|planned|ready|new|next|queued|not (?:yet )?(?:started|done|implemented)',
  'started|doing|in[ _-]progress|wip|partial|partially (?:done|completed?)',
);

/** A date, a version or a commit, but no measure as in "fixed 200px". */
const WHEN = anyOf(/(?:in|on|by|via) v?\d/, /(?:(?:in|by|via) )?(?:PR |commit |#)/, /v\d|\d+[-./]\d/);

/** The state alone, or with a comment after a mark or after one of these words, as in "deferred to v2". */
function statePhrase(state: string, ...comments: (string | RegExp)[]): RegExp {
  return pattern('i', '^', state, anyOf('$', /\s*[:,;–—]/, inTurn(/\s+/, anyOf('-', ...comments))));
}

const STATES: [RegExp, (words: string) => State][] = [
  [statePhrase(OPEN), () => 'open'],
  [statePhrase(DONE, WHEN), () => 'done'],
  [statePhrase(anyOf(CANCELLED, 'skip'), /(?:for|by|as|since|because|per|in favou?r)\b/), markedAs(false)],
  [statePhrase(DEFERRED, /(?:to|until|for|by|per|pending)\b/), markedAs(true)],
  [statePhrase('blocked|waiting', /until\b/), markedAs(true)],
];

function markedAs(holdsUp: boolean): (words: string) => Skip {
  return (words) => ({ reason: `is marked "${excerptOf(words)}"`, holdsUp });
}

/** What a phrase says that is nothing but a state, such as "deferred to v2". */
export function stateNamed(phrase: string): State | undefined {
  const words = trimToWords(phrase);
  return STATES.find(([state]) => state.test(words))?.[1](words);
}

/** A field or a cell that is there for the state can also have a tracker's words, such as "closed". */
export function stateOfValue(value: string): State | undefined {
  return stateNamed(value) ?? (/\p{L}/u.test(value) ? stateOfWord(value) : undefined);
}

/** From the first letter to the last letter or digit, with plain apostrophes. */
export function trimToWords(text: string): string {
  return /\p{L}(?:.*[\p{L}\d])?/u.exec(text)?.[0].replaceAll('’', "'") ?? '';
}

const ORDER = pattern(
  'i',
  '^',
  optional('(?:then|also) '),
  anyOf(
    'add|create|write|implement|build|support|handle|document|investigate',
    'fix|update|upgrade|bump|improve|refactor|rename|move|migrate|port|replace|extract|convert|split',
    'remove|delete|drop',
    'make(?! sure)',
  ),
  /\s/,
);

/** Most tasks start with such a verb, and few notes do. */
export function readsAsOrder(words: string): boolean {
  return ORDER.test(words);
}

/** Whether the name or the title of a file says that it is a list of work. */
export function namesListOfWork(name: string): boolean {
  return /to[ _-]?do|tasks|backlog|fix_plan/i.test(name);
}

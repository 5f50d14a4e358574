// The words with which people say how work stands, and what a part of a list is for.
import type { Skip } from '../item.js';
import { type State, stateOfWord } from '../states.js';

const DONE = 'done|completed?|finished|implemented|fixed|resolved|shipped';
const CANCELLED =
  "cancell?ed|won'?t ?(?:do|fix|implement)|will not (?:do|fix|implement)|not (?:needed|planned|doing|applicable|in scope)|no longer needed|n/a|" +
  'out[ -]of[ -]scope|non[ -]?goals?|dropped|abandoned|rejected|obsolete|superseded|descoped|skip|skipped';
const DEFERRED =
  'deferred|postponed|on[ -]hold|parked|parking lot|paused|(?:maybe |for )?later|some ?day|maybe|icebox|not now|future|post[ -]mvp';
const OPEN =
  'open|to[ -]?do|pending|planned|ready|new|next|not (?:yet )?(?:started|done|implemented)|started|doing|in[ _-]progress|wip|partial|partially (?:done|completed?)|queued';

const whole = (words: string): RegExp => new RegExp(`^(?:${words})$`, 'i');
/** As in "deferred to v2", or "done in #12". */
const withTail = (words: string, tail: string): RegExp =>
  new RegExp(`^(?:${words})(?:$|\\s*[:,;–—]|\\s+(?:-|${tail}))`, 'i');

const STATES: [RegExp, (word: string) => State][] = [
  [withTail(OPEN, '$'), () => 'open'],
  [withTail(DONE, '(?:(?:in|on|by|via) )?(?:PR |commit |#|v?\\d)'), () => 'done'],
  [withTail(CANCELLED, '(?:for|by|as|since|because|per|in favou?r)\\b'), (word) => markedAs(word, false)],
  [withTail(DEFERRED, '(?:to|until|for|by|per|pending)\\b'), (word) => markedAs(word, true)],
  [withTail('blocked|waiting', 'until\\b'), (word) => markedAs(word, true)],
];

function markedAs(word: string, holdsUp: boolean): Skip {
  return { reason: `is marked "${word.slice(0, 60)}"`, holdsUp };
}

/** What a phrase says that is nothing but a state, such as "deferred to v2". */
export function stateNamed(phrase: string): State | undefined {
  const words = phrase
    .replace(/^[^\p{L}]+/u, '')
    .replace(/[^\p{L}\d]+$/u, '')
    .replaceAll('’', "'");
  return STATES.find(([pattern]) => pattern.test(words))?.[1](words);
}

/** A field or a cell that is there for the state can also have a tracker's words, such as "closed". */
export function stateOfValue(value: string): State | undefined {
  return stateNamed(value) ?? (/\p{L}/u.test(value) ? stateOfWord(value) : undefined);
}

/**
 * `work` holds tasks. `notes` and `legend` explain them, and `criteria` are what finished work must meet.
 * The others say how the work under them stands.
 */
export type Purpose = 'work' | 'notes' | 'legend' | 'criteria' | 'done' | 'cancelled' | 'deferred';

const WORK =
  '(?:tasks?|work|items?|steps?|features?|issues?|bugs?|fixes|improvements?|enhancements?|ideas?|plans?|stuff|things)';

const PURPOSES: [Purpose, RegExp][] = [
  [
    'work',
    whole(
      `(?:(?:open|remaining|outstanding|pending|next|current|action|implementation) )?(?:tasks|work|items|steps|bugs|fixes)|to[ -]?dos?(?: list)?|backlog|next(?: up)?|up next|in progress|open issues|(?:high|medium|low) priority|checklist`,
    ),
  ],
  [
    'cancelled',
    whole(
      `(?:explicitly |.* (?:are|is) )?(?:${CANCELLED})(?: ${WORK}| for .*)?|things? (?:we|i) (?:won'?t|will not) do|what (?:we|i)(?:'re| are|'m| am) not doing|do not (?:do|implement)`,
    ),
  ],
  [
    'deferred',
    whole(
      `(?:(?:possible|potential) )?(?:${DEFERRED}|blocked|waiting)(?: ${WORK}| (?:to|until|for|by|on) .*)?|future (?:\\w+ )?(?:${WORK}|considerations|directions?|possibilities|goals|scope|roadmap|releases?|versions?|extensions)|(?:\\w+ )?ideas(?: for .*)?|wish ?list|dream.*|stretch goals?|un(?:scheduled|planned|assigned)(?: ${WORK})?|under consideration|post-completion`,
    ),
  ],
  [
    'done',
    whole(
      `(?:recently |already |what(?:'s| is| was| has been) )?(?:${DONE})(?: ${WORK}| phases| milestones| (?:so far|recently)| (?:in|this) .*)?|change ?log|history|archived?|what works|accomplishments`,
    ),
  ],
  ['legend', whole('(?:.* )?legend|key|(?:task |status )(?:key|markers?|states|symbols)|(?:task )?statuse?s?|format')],
  [
    'criteria',
    whole(
      '(?:.* )?(?:acceptance|success|exit|completion|done) (?:criteria|metrics)|acceptance|definition of done|done when|(?:.* )?(?:validation|verification|review|quality|completion|testing|QA|acceptance|final) (?:checklist|gates?)|evidence gates',
    ),
  ],
  [
    'notes',
    whole(
      '(?:.* )?(?:notes?|details|context|overview|background|summary|references?|resources|links|constraints|conventions|guidelines|rules|principles|decisions|learnings|assumptions|risks|questions|commands|strategy|approach|stack|files|examples?|analysis|findings|dependencies|prerequisites|status|state|metrics|estimates?)|' +
        'about(?: .*)?|how (?:to|this|it) .*|introduction|description|purpose|goal|objective|motivation|rationale|architecture|requirements|scope|(?:table of )?contents|contributing|licen[cs]e|see also|execution order|lessons learned',
    ),
  ],
];

/** For headings in other languages, only the commonest words are known. */
const IN_OTHER_LANGUAGES: [Purpose, RegExp][] = [
  [
    'criteria',
    /crit[eèé]r(?:es|ios?) d|kriterien|критерии|[验驗]收|完了条件|受け入れ|완료 기준|checklist de (?:v[eé]rifica|valida)/iu,
  ],
  [
    'done',
    whole(
      'erledigt|fertig|termin[eé]e?s?|fait|hecho|completad[oa]s?|conclu[ií]d[oa]s?|feito|готово|сделано|выполнено|已?完成|已实现|完了(?:済み?)?|완료',
    ),
  ],
  ['deferred', whole('später|plus tard|futur[oa]s?|ideen|idées|ideias|идеи|(?:未来|将来|今後|향후).{0,6}')],
  ['notes', whole('notas?|notizen|hinweise|remarques|заметки|备注|注意事项|注意事項|说明|概述|概要|背景|メモ|참고')],
];

/** What a heading says of the part below it. "Phase 3: Deferred rendering" says nothing, and "Phase 3 (deferred)" does. */
export function purposeOf(heading: string): Purpose | undefined {
  const pieces = heading
    .replaceAll('’', "'")
    .split(/[&,:()[\]|–—]|\s-\s|(?<!\bn)\/|\sand\s/i)
    .map((piece) => piece.replace(/^[^\p{L}]+|[^\p{L}\d]+$/gu, ''))
    .filter(Boolean);
  const named = pieces.map(
    (piece) => [...PURPOSES, ...IN_OTHER_LANGUAGES].find(([, pattern]) => pattern.test(piece))?.[0],
  );
  const state = named.find((purpose) => purpose === 'cancelled' || purpose === 'deferred' || purpose === 'done');
  return state ?? named[0];
}

/** How most tasks start, and few notes. */
export const ORDER_TO_WORK =
  /^(?:add|fix|implement|create|write|remove|delete|update|refactor|rename|move|migrate|replace|support|build|improve|upgrade|port|document|investigate|extract|convert|split|make)\s/i;

/** In the name or the title of a file that is meant as a list of work. */
export const NAME_OF_LIST = /to[ _-]?do|tasks|backlog|fix_plan/i;

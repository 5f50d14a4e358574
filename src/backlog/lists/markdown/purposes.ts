// What a heading says that the part of the list below it is for.
import { anyOf, inTurn, optional, wholly } from '../patterns.js';
import { CANCELLED, DEFERRED, DONE, trimToWords } from './words.js';

/**
 * `work` holds tasks. `notes` and `legend` explain them, and `criteria` are what finished work must meet.
 * The others say how the work under them stands.
 */
export type Purpose = 'work' | 'notes' | 'legend' | 'criteria' | 'done' | 'cancelled' | 'deferred';

const ANY_WORDS_BEFORE = optional('.* ');
const THINGS = anyOf(
  'tasks?|work|items?|steps?|features?|issues?|bugs?|fixes',
  'improvements?|enhancements?|ideas?|plans?|stuff|things',
);
const PROSPECTS = anyOf('considerations|directions?|possibilities|goals|scope|roadmap|releases?|versions?|extensions');
/** After another word, these may name a part of the product, as in "Release notes" or "Config files". */
const EXPLANATIONS = anyOf(
  'notes?|details|context|overview|background|summary|references?|resources|links|examples?|files|commands',
  'constraints|conventions|guidelines|rules|principles|decisions|assumptions|risks|questions|strategy|approach',
  'stack|dependencies|prerequisites|learnings|analysis|findings|status|state|metrics|estimates?',
);
/** After these words, they explain the tasks. */
const KIND_OF_EXPLANATION = anyOf(
  'technical|tech|implementation|design|development|dev|architecture|project|testing',
  'general|additional|other|important|key|relevant|related|current|open',
);
const PRODUCT_PARTS = wholly(
  'change ?log|history|format|key|statuse?s?|files|commands|links|examples?|dependencies|metrics',
  inTurn(`(?!${KIND_OF_EXPLANATION} ).* `, anyOf(EXPLANATIONS, 'legend')),
);

/** The first that fits counts. */
const HEADINGS: Record<Purpose, RegExp> = {
  work: wholly(
    inTurn(
      optional('(?:open|remaining|outstanding|pending|next|current|action|implementation) '),
      'tasks|work|items|steps|bugs|fixes',
    ),
    'to[ -]?dos?(?: list)?|backlog|checklist|open issues',
    'next(?: up)?|up next|in progress|(?:high|medium|low) priority',
  ),
  cancelled: wholly(
    inTurn(optional('explicitly |.* (?:are|is) '), CANCELLED, optional(' ', anyOf(THINGS, '(?:for|in|this) .*'))),
    "things? (?:we|i) (?:won'?t|will not) do",
    "what (?:we|i)(?:'re| are|'m| am) not doing",
    'do not (?:do|implement)',
  ),
  deferred: wholly(
    inTurn(
      optional('possible |potential '),
      anyOf(DEFERRED, 'blocked|waiting'),
      optional(' ', anyOf(THINGS, '(?:to|until|for|by|on) .*')),
    ),
    inTurn(/future (?:\w+ )?/, anyOf(THINGS, PROSPECTS)),
    inTurn('unscheduled|unplanned|unassigned', optional(' ', THINGS)),
    /(?:\w+ )?ideas(?: for .*)?/,
    /wish ?list|dreams?(?: .*)?|stretch goals?|under consideration|post-completion/,
  ),
  done: wholly(
    inTurn(
      optional("recently |already |what(?:'s| is| was| has been) "),
      DONE,
      optional(' ', anyOf(THINGS, 'phases|milestones|so far|recently', '(?:in|this) .*')),
    ),
    'change ?log|history|archived?|what works|accomplishments',
  ),
  legend: wholly(
    inTurn(ANY_WORDS_BEFORE, 'legend'),
    '(?:task|status) (?:key|markers?|states|symbols)',
    '(?:task )?statuse?s?|key|format',
  ),
  criteria: wholly(
    inTurn(ANY_WORDS_BEFORE, 'acceptance|success|exit|completion|done', ' criteria| metrics'),
    inTurn(
      ANY_WORDS_BEFORE,
      'validation|verification|review|quality|completion|testing|QA|acceptance|final',
      ' checklist| gates?',
    ),
    'acceptance|definition of done|done when|evidence gates',
  ),
  notes: wholly(
    inTurn(ANY_WORDS_BEFORE, EXPLANATIONS),
    'about(?: .*)?|how (?:to|this|it) .*|introduction|description|purpose|goal|objective|motivation|rationale',
    'architecture|requirements|scope|execution order|lessons learned',
    '(?:table of )?contents|contributing|licen[cs]e|see also',
  ),
};

/** In other languages, only the commonest headings are known. */
const FOREIGN_HEADINGS: Partial<Record<Purpose, RegExp>> = {
  criteria: wholly(
    inTurn(
      '.*',
      anyOf(
        'crit[eèé]r(?:es|ios?) d|checklist de (?:v[eé]rifica|valida)|kriterien|критерии',
        '[验驗]收|完了条件|受け入れ|완료 기준',
      ),
      '.*',
    ),
  ),
  done: wholly(
    'erledigt|fertig|termin[eé]e?s?|fait|hecho|completad[oa]s?|conclu[ií]d[oa]s?|feito',
    'готово|сделано|выполнено|已?完成|已实现|完了(?:済み?)?|완료',
  ),
  deferred: wholly('später|plus tard|futur[oa]s?|ideen|idées|ideias|идеи', '(?:未来|将来|今後|향후).{0,6}'),
  notes: wholly('notas?|notizen|hinweise|remarques|заметки', '备注|注意事项|注意事項|说明|概述|概要|背景|メモ|참고'),
};

const PURPOSES = [...Object.entries(HEADINGS), ...Object.entries(FOREIGN_HEADINGS)] as [Purpose, RegExp][];
const BETWEEN_REMARKS = /[:()[\]|–—]|\s-\s/;
const BETWEEN_TOPICS = /[&,]|(?<!\bn)\/|\sand\s/i;
/** Beside one of these, "later" or "done" holds for only some of the items. */
const CURRENT = wholly('now|open|active|bugs|fixes|to[ -]?dos?|next|in progress|remaining|pending');
const LONGEST_HEADING = 500;

/** "Phase 3: Deferred rendering" says nothing, and "Phase 3 (deferred)" does. */
export function purposeOf(heading: string): Purpose | undefined {
  const purposes = remarksOf(heading).map(purposeOfTopics);
  return purposes.find(isState) ?? purposes[0];
}

/** True for a heading such as "History" or "Config files", under which work on that part may stand. */
export function mayNameProductPart(heading: string): boolean {
  return PRODUCT_PARTS.test(remarksOf(heading)[0]?.[0] ?? '');
}

export function explainsTasks(purpose: Purpose | undefined): boolean {
  return purpose === 'notes' || purpose === 'legend' || purpose === 'criteria';
}

function isState(purpose: Purpose | undefined): boolean {
  return purpose === 'cancelled' || purpose === 'deferred' || purpose === 'done';
}

/** "Phase 3: Import and export (later)" has three remarks, and the second has two topics. */
function remarksOf(heading: string): string[][] {
  return heading
    .slice(0, LONGEST_HEADING)
    .split(BETWEEN_REMARKS)
    .map((remark) => remark.split(BETWEEN_TOPICS).map(trimToWords).filter(Boolean))
    .filter((topics) => topics.length > 0);
}

function purposeOfTopics(topics: string[]): Purpose | undefined {
  const purposes = topics.map((topic) => PURPOSES.find(([, heading]) => heading.test(topic))?.[0]);
  // "Import and archive" is no finished work.
  const state = purposes.find((purpose, index) => isState(purpose) && (purpose !== 'done' || index === 0));
  if (state === undefined) return purposes[0];
  return topics.some((topic) => CURRENT.test(topic)) ? undefined : state;
}

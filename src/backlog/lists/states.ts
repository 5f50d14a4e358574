// What the word in a field such as `status` means. The files of one tool are often edited by agents that know another.
import { asText, type Fields } from '../../core/fields.js';
import { oneLine } from '../../core/text.js';
import { fault, type Item, type Place, type Skip } from './item.js';

export type State = 'open' | 'done' | Skip;

const OPEN = /^(?:open|pending|todo|new|ready|backlog|planned|notstarted|inprogress|doing|started|wip|active|failed)$/;
const DONE = /^(?:done|completed?|closed|finished|passed|resolved|implemented|merged|shipped)$/;
const CANCELLED = /^(?:cancell?ed|wontdo|wontfix|dropped|rejected|obsolete|duplicate|superseded|skipped|archived)$/;
const HELD = /^(?:blocked|deferred|postponed|paused|onhold|waiting|draft|(?:in|needs|readyfor)?review)$/;

const FLAGS_OF_DONE = ['passes', 'done', 'completed'];
/** The word that each of these says when it is true. */
const OTHER_FLAGS = new Map([
  ...['done', 'complete', 'completed', 'pass', 'passes', 'passed', 'implemented'].map(
    (name) => [name, 'done'] as const,
  ),
  ...['blocked', 'deferred', 'skipped', 'cancelled'].map((name) => [name, name] as const),
  ['skip', 'skipped'],
]);
/** The fields that `stateOfRow` reads, whatever they hold. */
export const STATE_FIELDS = ['status', ...FLAGS_OF_DONE];

/** "To Do", "to-do" and "✅ TODO" are one word. */
export function plainWord(status: string): string {
  return status.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

export function stateOfWord(status: string): State | undefined {
  const word = plainWord(status);
  if (status.trim() === '' || OPEN.test(word)) return 'open';
  if (DONE.test(word)) return 'done';
  if (!CANCELLED.test(word) && !HELD.test(word)) return undefined;
  const said = oneLine(status, 40);
  const reason = word.endsWith('ed') ? `is ${said.toLowerCase()}` : `has the status "${said}"`;
  return { reason, holdsUp: HELD.test(word) };
}

/** By `status` and by flags such as `passes`, which must not contradict each other. */
export function stateOfRow(row: Fields, place: () => Place): State {
  const said = STATE_FIELDS.flatMap((key) => {
    const value = row[key];
    if (value === undefined || value === null || value === '') return [];
    const state = stateOfValue(key, value);
    if (!state) throw unknownState(place(), key, value);
    return { key, state };
  });
  said.push(...findOtherStates(row));
  const done = said.find(({ state }) => state === 'done');
  const open = said.find(({ state }) => state === 'open');
  if (done && open) {
    throw fault(place(), `"${done.key}" says that this is done, and "${open.key}" that it is not. Make them agree`);
  }
  return (done ?? said.find(({ state }) => state !== 'open'))?.state ?? 'open';
}

/** Such as `isComplete: true` or `state: "blocked"`. These names may mean something else, so an odd value is no fault. */
function findOtherStates(row: Fields): { key: string; state: State }[] {
  return Object.entries(row).flatMap(([key, value]) => {
    const name = plainWord(key).replace(/^is/, '');
    const word = name === 'state' ? asText(value) : value === true && OTHER_FLAGS.get(name);
    const state = word ? stateOfWord(word) : 'open';
    return state === undefined || state === 'open' ? [] : { key, state };
  });
}

function stateOfValue(key: string, value: unknown): State | undefined {
  if (typeof value === 'object') return undefined;
  const word = String(value);
  if (key === 'status') return stateOfWord(word);
  // `completed` may hold the day on which it was.
  if (/^(?:true|yes|1|\d{4}-\d\d-\d\d.*)$/i.test(word)) return 'done';
  return /^(?:false|no|0)$/i.test(word) ? 'open' : stateOfWord(word);
}

export function unknownState(place: Place, key: string, value: unknown): Error {
  const shown = typeof value === 'object' ? 'this value' : `"${oneLine(String(value), 40)}"`;
  const choices = key === 'status' ? 'one of the tool\'s own, or "deferred" to leave it out' : 'true or false';
  return fault(place, `${key}: ${shown} does not say whether the work is to be started. Write ${choices}`);
}

export function fieldsOfState(state: State): Pick<Item, 'done' | 'skip'> {
  return { done: state === 'done', skip: typeof state === 'object' ? state : undefined };
}

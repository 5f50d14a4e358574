// Which tasks a name in a dependency can mean.
import { PREVIOUS_TASK } from '../need-phrases.js';
import { wholly } from '../patterns.js';
import type { Entry, Group } from './groups.js';
import { type Named, type Names, phaseOf } from './names.js';
import type { Name, Reference } from './references.js';

/** Those who state a dependency: one entry, or all of a group. */
export interface Asker {
  entries: Entry[];
  group: Group;
  /** Whether a name that means nothing is a fault. In a chain the order is there without it. */
  isStrict: boolean;
}

export type Meaning =
  /** `byWord` is true where a word such as `parser:` may have named the entry. */
  | { kind: 'tasks'; entries: Entry[]; byWord?: boolean }
  | { kind: 'ambiguous'; candidates: Named[] }
  | { kind: 'unknown' };

const UNKNOWN: Meaning = { kind: 'unknown' };
const THE_PREVIOUS = wholly(PREVIOUS_TASK);
const ALL_EARLIER = /^(?:all|everything)\b.*\b(?:above|previous|prior|preceding|earlier)\b/i;

export function meaningOf(name: Name, { force, isApart }: Reference, asker: Asker, names: Names): Meaning {
  // In running text, "after" and its like count only before a name such as `#2`.
  const isLoose = force === 'hinted' && !isApart;
  if (isLoose && !name.isEvident) return UNKNOWN;
  const byIds = meaningOfIds(name.ids, asker, names);
  if (byIds.kind !== 'unknown' || isLoose) return byIds;
  const phase = phaseOf(name.words);
  const byLabel = theOnly(names.byLabel(phase ?? name.words, asker.group), asker);
  if (byLabel.kind === 'tasks') return { ...byLabel, byWord: phase === undefined };
  if (byLabel.kind === 'ambiguous') return byLabel;
  const [own] = asker.entries;
  if (own && ALL_EARLIER.test(name.words)) return { kind: 'tasks', entries: names.before(own, Infinity) };
  if (own && THE_PREVIOUS.test(name.words)) return { kind: 'tasks', entries: names.before(own, 1) };
  // One word of a title is too little to go by, unless the phrase can only be a dependency.
  if (force !== 'stated' && force !== 'blocked' && !name.words.includes(' ')) return UNKNOWN;
  const titled = names.byWords(name.words, asker.group);
  return theOnly(
    titled.filter(({ entries }) => !own || !entries.includes(own)),
    asker,
  );
}

/** A range may have gaps, as long as its ends are there. */
function meaningOfIds(ids: string[], asker: Asker, names: Names): Meaning {
  const meanings = ids.map((id) => theOnly(names.byLabel(id, asker.group), asker));
  const ambiguous = meanings.find(({ kind }) => kind === 'ambiguous');
  if (ambiguous) return ambiguous;
  if (meanings[0]?.kind !== 'tasks' || meanings.at(-1)?.kind !== 'tasks') return UNKNOWN;
  return { kind: 'tasks', entries: meanings.flatMap((meaning) => (meaning.kind === 'tasks' ? meaning.entries : [])) };
}

/** A task that shares its name with another does not mean itself. */
function theOnly(found: Named[], asker: Asker): Meaning {
  const candidates = found.length > 1 ? found.filter(({ entries }) => entries[0] !== asker.entries[0]) : found;
  if (candidates.length > 1) return { kind: 'ambiguous', candidates };
  return candidates[0] ? { kind: 'tasks', entries: candidates[0].entries } : UNKNOWN;
}

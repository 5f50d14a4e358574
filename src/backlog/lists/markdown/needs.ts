// Binds what the tasks of a Markdown list say that they wait for to the tasks that they mean.
import { excerptOf, fault, PLAN_HINT, type Place, type Skip } from '../item.js';
import { MOST_NEEDS, tooManyNeeds } from '../limits.js';
import { flatten } from './blocks.js';
import { allGroups, type Entry, type Group, openEntries } from './groups.js';
import { hasBox } from './marks.js';
import { type Asker, meaningOf } from './meanings.js';
import { indexNames, type Named, type Names, wordLabelOf } from './names.js';
import { findReferences, findStatements, type Name, namesIn, type Reference } from './references.js';
import type { Source } from './source.js';

export interface Bound {
  /** `line` is where the list states the need, from 1. */
  needs: Map<Entry, { entry: Entry; line: number }[]>;
  /** The entries that wait for something outside the list. */
  blocked: Map<Entry, Skip>;
  /** The entries that a dependency calls by a word such as `parser:`. */
  calledByWord: Set<Entry>;
  warnings: string[];
}

interface Binding extends Bound {
  source: Source;
  names: Names;
  count: number;
}

const NOTHING = /^(?:none|nothing|n\/?a|no|nil|[–—-]+)(?![\p{L}\d])/iu;
/** As in "Document all of the above". */
const ABOUT_ALL_ABOVE = /\b(?:of|on|for|about|all) the above\W*$/i;
const OPEN_QUESTION = /^(?:how|what|whether|which|where|when|who|if)\b/i;

export function bindNeeds(source: Source, root: Group): Bound {
  const bound: Bound = { needs: new Map(), blocked: new Map(), calledByWord: new Set(), warnings: [] };
  const binding = { ...bound, source, names: indexNames(root), count: 0 };
  for (const entry of openEntries(root)) bindOwnWords(binding, entry);
  for (const group of allGroups(root)) {
    if (group.entries.length < root.entries.length) bindOpening(binding, group);
    if (source.dialect.kind === 'list') bindStatements(binding, group);
  }
  return bound;
}

function bindOwnWords(binding: Binding, entry: Entry): void {
  const { kind, whyInOrder } = binding.source.dialect;
  const { group } = entry;
  const asker = { entries: [entry], group, isStrict: whyInOrder === undefined };
  // What the steps of a plan wait for is the business of the agent that does them all.
  const blocks = kind === 'plan' ? entry.blocks.filter((block) => !hasBox(block)) : entry.blocks;
  for (const reference of findReferences(blocks)) bind(binding, asker, reference);
  if (!ABOUT_ALL_ABOVE.test(entry.title)) return;
  addNeeds(binding, asker, entry.from, group.entries.slice(0, group.entries.indexOf(entry)));
}

/** What a group's heading, or a note above its first task, says holds for all its tasks. */
function bindOpening(binding: Binding, group: Group): void {
  const asker = { entries: openEntries(group), group, isStrict: false };
  if (asker.entries.length === 0) return;
  const opening = group.notes.filter(({ from }) => from < (group.entries[0]?.from ?? 0));
  for (const reference of findReferences(opening)) if (reference.isApart) bind(binding, asker, reference);
}

/** For notes such as "T1 depends on T2". */
function bindStatements(binding: Binding, group: Group): void {
  for (const { subject, ...reference } of findStatements(flatten(group.notes))) {
    const [named, ...others] = binding.names.byLabel(subject, group);
    const entries = named?.entries.filter(({ state }) => state === 'open') ?? [];
    if (entries.length > 0 && others.length === 0) bind(binding, { entries, group, isStrict: false }, reference);
  }
}

function bind(binding: Binding, asker: Asker, reference: Reference): void {
  const { target, force, isApart, line } = reference;
  if (NOTHING.test(target) || OPEN_QUESTION.test(target)) return;
  const names = namesIn(target);
  // A title may hold a comma or an "and" itself.
  const mayBeOneTitle = (isApart || force === 'mentioned') && names.length > 1 && names[0]?.ids.length === 0;
  const [titled, ...others] = mayBeOneTitle ? binding.names.byWords(target, asker.group) : [];
  if (titled && others.length === 0) {
    addNeeds(binding, asker, line, titled.entries);
    return;
  }
  let followsId = false;
  for (const name of names) {
    const meaning = meaningOf(name, reference, asker, binding.names);
    if (meaning.kind === 'tasks') {
      const [entry] = meaning.entries;
      if (meaning.byWord && entry && wordLabelOf(entry) !== undefined) binding.calledByWord.add(entry);
      addNeeds(binding, asker, line, meaning.entries);
    } else {
      const mustBeClear = asker.isStrict && (force !== 'hinted' || name.isEvident);
      if (meaning.kind === 'ambiguous' && mustBeClear)
        throw ambiguity(placeAt(binding, line), name, meaning.candidates);
      // As in "depends on 1, which adds the table".
      const isComment = followsId && name.ids.length === 0 && name.words.includes(' ');
      if (!isComment) handleUnknown(binding, asker, reference, name);
      if (isComment || !isApart) return;
    }
    followsId ||= name.ids.length > 0;
  }
}

function ambiguity(place: Place, { words }: Name, candidates: Named[]): Error {
  const lines = candidates.slice(0, 2).map(({ entries }) => (entries[0]?.from ?? 0) + 1);
  return fault(
    place,
    `"${excerptOf(words)}" may mean the task on line ${lines.join(' or that on line ')}. Give the one that you mean a name of its own, such as T1`,
  );
}

/** A name that means no task of the list skips the task, refuses the list or gives a warning, by how sure its phrase is. */
function handleUnknown(binding: Binding, asker: Asker, reference: Reference, name: Name): void {
  const { force, line } = reference;
  const words = excerptOf(name.words);
  const place = placeAt(binding, line);
  if (force === 'blocked' && name.ids.length === 0) {
    const skip = { reason: `is blocked by "${words}"`, holdsUp: true };
    for (const entry of asker.entries) binding.blocked.set(entry, skip);
  } else if (asker.isStrict && mustBeTask(reference, name)) {
    throw fault(
      place,
      `this task waits for "${words}", which is no task of the list. Name a task by its label, its position or its title, or take the remark out if it waits no longer. ${PLAN_HINT}`,
    );
  } else if (asker.isStrict && force === 'mentioned' && line === asker.entries[0]?.from) {
    binding.warnings.push(
      `${place.file}:${place.line}: "${words}" is no task of the list, so this one does not wait for it.`,
    );
  }
}

function mustBeTask({ force, isApart }: Reference, { words, isEvident }: Name): boolean {
  const isName = isEvident || /^\d+$/.test(words);
  if (force === 'hinted') return isApart && isName;
  return force !== 'mentioned' || isName;
}

function addNeeds(binding: Binding, { entries }: Asker, line: number, meant: Entry[]): void {
  const askers = new Set(entries);
  for (const entry of entries) {
    // A step may wait for another step of the same task. A task that names itself is left for the check of cycles.
    const namesItself = line === entry.from && meant.length === 1 && meant[0] === entry;
    const needs = binding.needs.get(entry) ?? [];
    binding.needs.set(entry, needs);
    for (const needed of meant.filter((each) => namesItself || !askers.has(each))) {
      needs.push({ entry: needed, line: line + 1 });
      if (++binding.count > MOST_NEEDS) throw tooManyNeeds(placeAt(binding, line));
    }
  }
}

function placeAt({ source }: Binding, index: number): Place {
  return { file: source.file, line: index + 1 };
}

// Binds what the tasks of a Markdown list say that they wait for to the tasks that they mean.
import { oneLine } from '../../../core/text.js';
import { fault, PLAN_HINT, type Skip } from '../item.js';
import { MOST_NEEDS } from '../stages.js';
import type { Block } from './blocks.js';
import type { Entry, Group } from './entries.js';
import { hasBox } from './marks.js';
import { allGroups, indexNames, type Named, type Names, phaseOf, wordLabelOf } from './names.js';
import { findReferences, type Name, namesIn, type Reference } from './references.js';
import type { Source } from './source.js';

export interface Bound {
  needs: Map<Entry, { entry: Entry; line: number }[]>;
  /** The entries that wait for something outside the list. */
  blocked: Map<Entry, Skip>;
  /** The entries that a dependency calls by a word such as `parser:`. */
  asked: Set<Entry>;
  warnings: string[];
}

interface Binding extends Bound {
  source: Source;
  names: Names;
  all: Entry[];
  count: number;
}

/** Those who state a reference: one entry, or all of a group. */
interface Asker {
  entries: Entry[];
  group: Group;
  /** Whether a name that means nothing is a fault. In a chain the order is there without it. */
  isStrict: boolean;
}

const NOTHING = /^(?:none|nothing|n\/?a|no|nil|[–—-]+)(?![\p{L}\d])/iu;
/** As in "Document all of the above". */
const ABOUT_ALL_ABOVE = /\b(?:of|on|for|about|all) the above\W*$/i;
const OPEN_QUESTION = /^(?:how|what|whether|which|where|when|who|if)\b/i;

export function bindNeeds(source: Source, root: Group): Bound {
  const found = { needs: new Map(), blocked: new Map(), asked: new Set<Entry>(), warnings: [] };
  const binding: Binding = { ...found, source, names: indexNames(root), all: root.entries, count: 0 };
  const { isPlan, whyInOrder } = source.dialect;
  for (const entry of root.entries.filter(({ state }) => state === 'open')) {
    // What the steps of a plan wait for is the business of the agent that does them all.
    const blocks = isPlan ? entry.blocks.filter((block) => !hasBox(block)) : entry.blocks;
    const asker = { entries: [entry], group: entry.group, isStrict: whyInOrder === undefined };
    for (const reference of findReferences(blocks)) bind(binding, asker, reference);
    if (!ABOUT_ALL_ABOVE.test(entry.title)) continue;
    const above = entry.group.entries.slice(0, entry.group.entries.indexOf(entry));
    addNeeds(binding, asker, { line: entry.from }, [{ entries: above, within: entry.group }]);
  }
  for (const group of allGroups(root).filter(({ entries }) => entries.length < root.entries.length)) {
    const asker = { entries: group.entries.filter(({ state }) => state === 'open'), group, isStrict: false };
    const references = asker.entries.length > 0 ? findReferences(openingOf(group)) : [];
    for (const reference of references.filter(({ isApart }) => isApart)) bind(binding, asker, reference);
  }
  return found;
}

/** A group's heading and the notes above its first task. */
function openingOf({ notes, entries }: Group): Block[] {
  return notes.filter(({ from }) => from < (entries[0]?.from ?? 0));
}

function bind(binding: Binding, asker: Asker, reference: Reference): void {
  const { target, force, isApart } = reference;
  if (NOTHING.test(target) || OPEN_QUESTION.test(target)) return;
  const names = namesIn(target);
  // A title may hold a comma or an "and" itself.
  const whole =
    (isApart || force === 'mentioned') && names.length > 1 && !names[0]?.ids.length
      ? binding.names.byWords(target, asker.group)
      : [];
  if (whole.length === 1) {
    addNeeds(binding, asker, reference, whole);
    return;
  }
  let hasId = false;
  for (const name of names) {
    const meant = resolve(binding, asker, reference, name);
    if (meant) addNeeds(binding, asker, reference, meant);
    else if (hasId && name.ids.length === 0 && name.words.includes(' ')) return;
    else refuseOrSkip(binding, asker, reference, name);
    if (!meant && force !== 'stated' && !isApart) return;
    hasId ||= name.ids.length > 0;
  }
}

function resolve(binding: Binding, asker: Asker, reference: Reference, name: Name): Named[] | undefined {
  const { names, all } = binding;
  const { force, isApart } = reference;
  const only = (found: Named[]): Named | undefined => theOnly(binding, asker, reference, name, found);
  if (name.ids.length > 0) {
    if (force === 'hinted' && !isApart && !name.isEvident) return undefined;
    const found = name.ids.map((id) => only(names.byLabel(id, asker.group)));
    // A range may have gaps, as long as its ends are there.
    if (found[0] && found.at(-1)) return found.flatMap((named) => named ?? []);
  }
  const phase = phaseOf(name.words);
  if (force === 'hinted' && !isApart) return undefined;
  const labelled = only(names.byLabel(phase ?? name.words, asker.group));
  const [entry] = labelled?.entries ?? [];
  if (labelled && entry && phase === undefined && wordLabelOf(entry) !== undefined) binding.asked.add(entry);
  if (labelled) return [labelled];
  const earlier = (): Entry[] => all.slice(0, all.indexOf(asker.entries[0] as Entry));
  if (/^(?:all|everything)\b.*\b(?:above|previous|prior|preceding|earlier)\b/i.test(name.words))
    return [{ entries: earlier(), within: undefined }];
  if (
    /^(?:the\s+)?(?:(?:previous|preceding|above)(?:\s+(?:task|item|step|one))?|(?:task|item|one)\s+above)$/i.test(
      name.words,
    )
  ) {
    return [{ entries: earlier().slice(-1), within: undefined }];
  }
  // One word of a title is too little to go by, unless the phrase can only be a dependency.
  const isSure = force === 'stated' || force === 'blocked';
  const titles = isSure || name.words.includes(' ') ? names.byWords(name.words, asker.group) : [];
  const titled = only(titles.filter(({ entries }) => !entries.includes(asker.entries[0] as Entry)));
  return titled && [titled];
}

function theOnly(binding: Binding, asker: Asker, reference: Reference, name: Name, found: Named[]): Named | undefined {
  const others = found.length > 1 ? found.filter(({ entries }) => entries[0] !== asker.entries[0]) : found;
  if (others.length < 2) return others[0];
  if (!asker.isStrict || (reference.force === 'hinted' && !name.isEvident)) return undefined;
  const lines = others.slice(0, 2).map(({ entries }) => (entries[0]?.from ?? 0) + 1);
  throw fault(
    { file: binding.source.file, line: reference.line + 1 },
    `"${oneLine(name.words, 100)}" may mean the task on line ${lines.join(' or that on line ')}. Give the one that you mean a name of its own, such as T1`,
  );
}

/** For a name that means no task of the list. */
function refuseOrSkip(binding: Binding, asker: Asker, { force, isApart, line }: Reference, name: Name): void {
  const words = oneLine(name.words, 100);
  if (force === 'blocked' && name.ids.length === 0) {
    for (const entry of asker.entries)
      binding.blocked.set(entry, { reason: `is blocked by "${words}"`, holdsUp: true });
    return;
  }
  const mustBeTask =
    force === 'hinted'
      ? isApart && name.isEvident
      : force !== 'mentioned' || name.isEvident || /^\d+$/.test(name.words);
  if (!asker.isStrict) return;
  if (!mustBeTask) {
    if (force !== 'mentioned' || line !== asker.entries[0]?.from) return;
    binding.warnings.push(
      `${binding.source.file}:${line + 1}: "${words}" is no task of the list, so this one does not wait for it.`,
    );
    return;
  }
  throw fault(
    { file: binding.source.file, line: line + 1 },
    `this task waits for "${words}", which is no task of the list. Name a task by its label, its position or its title, or take the remark out if it waits no longer. ${PLAN_HINT}`,
  );
}

function addNeeds(binding: Binding, { entries }: Asker, { line }: Pick<Reference, 'line'>, meant: Named[]): void {
  const inside = new Set(entries);
  for (const entry of entries) {
    const needs = binding.needs.get(entry) ?? [];
    binding.needs.set(entry, needs);
    for (const needed of meant.flatMap((named) => named.entries)) {
      // A step may wait for another step of the same task. A task that names itself is left for the check of cycles.
      const namesItself = needed === entry && line === entry.from && meant[0]?.entries.length === 1;
      if (inside.has(needed) && !namesItself) continue;
      needs.push({ entry: needed, line: line + 1 });
      if (++binding.count <= MOST_NEEDS) continue;
      throw fault(
        { file: binding.source.file, line: line + 1 },
        `the list has over ${MOST_NEEDS} dependencies. Split it`,
      );
    }
  }
}

// What the entries of a Markdown list are called, and which of them a name means.
import { allGroups, type Entry, type Group, pathOf } from './groups.js';
import { headOf, plain } from './marks.js';

/** `parser:` or `[parser]`. Many items may share such a word, so it is an id only where a dependency names it. */
const WORD_LABEL = /^(?:([\p{L}\d][\p{L}\d_.-]*):\s|\[([\p{L}\d_.-]+)\](?!\()\s*)/u;
const GROUP_NUMBER = /^[^\p{L}]*((?:phase|stage|milestone|sprint|wave|week|part|epic)\s+(?:\d[\d.]*\b|[A-Z]\b))/iu;
const MOST_WORDS = 12;

/** One entry, or all of a group. */
export interface Named {
  entries: Entry[];
  /** The group that it stands in. */
  within: Group | undefined;
}

export interface Names {
  /** All that have this label, in the nearest group around `from` that has any. */
  byLabel(label: string, from: Group): Named[];
  /** All whose title or heading is this, or else starts with it. */
  byWords(words: string, from: Group): Named[];
  /** Up to `count` entries that stand right above this one. */
  before(entry: Entry, count: number): Entry[];
}

export function indexNames(root: Group): Names {
  const labels = new Map<string, Named[]>();
  const groups = allGroups(root).filter(({ entries }) => entries.length > 0);
  for (const entry of root.entries) {
    const named = { entries: [entry], within: entry.group };
    const steps = entry.blocks.slice(1).flatMap((block) => (block.kind === 'item' && headOf(block).label) || []);
    const own = [entry.label, entry.ordinal, wordLabelOf(entry), ...steps.filter((label) => !/^\d+$/.test(label))];
    for (const label of new Set(own)) add(labels, label, named);
  }
  const taken = new Set(labels.keys());
  for (const { label, name, entries, parent } of groups) {
    for (const each of [label, phaseOf(name)])
      if (!taken.has(simplify(each))) add(labels, each, { entries, within: parent });
  }
  const positions = indexPositions(root.entries);
  const hasNumbers =
    root.entries.some(({ label = '' }) => /^\d+$/.test(label)) || root.entries.every(({ ordinal }) => ordinal);
  const numbered = new Set(root.entries.flatMap(({ ordinal, group }) => (ordinal ? group : [])));
  let titles: [whole: Map<string, Named[]>, starts: Map<string, Named[]>] | undefined;
  return {
    byLabel(label, from): Named[] {
      const labelled = nearest(labels.get(simplify(label)) ?? [], from);
      // Where the items around it have no numbers of their own, a number is a position.
      const atPosition = hasNumbers || numbered.has(from) ? undefined : positions.get(label);
      if (atPosition) return [{ entries: atPosition, within: undefined }];
      // An item without a number has only its position to be called by.
      const unnumbered = positions.get(label)?.filter((entry) => !(entry.label ?? entry.ordinal)) ?? [];
      return labelled.length === 0 && unnumbered.length > 0 ? [{ entries: unnumbered, within: undefined }] : labelled;
    },
    byWords(words, from): Named[] {
      titles ??= indexTitles(root.entries, groups);
      const [whole, starts] = titles.map((index) => index.get(simplify(words)));
      return nearest(whole ?? starts ?? [], from);
    },
    before(entry, count): Entry[] {
      const index = root.entries.indexOf(entry);
      return root.entries.slice(Math.max(0, index - count), index);
    },
  };
}

function indexPositions(entries: Entry[]): Map<string, Entry[]> {
  const positions = new Map<string, Entry[]>();
  for (const entry of entries) add(positions, entry.position.split('.', 1)[0], entry);
  return positions;
}

function indexTitles(entries: Entry[], groups: Group[]): [Map<string, Named[]>, Map<string, Named[]>] {
  const [whole, starts] = [new Map<string, Named[]>(), new Map<string, Named[]>()];
  const all = [
    ...entries.map((entry) => ({ title: entry.title, named: { entries: [entry], within: entry.group } })),
    ...groups.map(({ name, entries, parent }) => ({
      title: headOf({ text: name }).words,
      named: { entries, within: parent },
    })),
  ];
  for (const { title, named } of all) {
    const words = simplify(title.replace(/\([^()]*\)/g, '')).split(' ');
    add(whole, words.join(' '), named);
    for (let count = 1; count < Math.min(words.length, MOST_WORDS); count++)
      add(starts, words.slice(0, count).join(' '), named);
  }
  return [whole, starts];
}

function nearest(candidates: Named[], from: Group): Named[] {
  if (candidates.length < 2) return candidates;
  for (let around: Group | undefined = from; around; around = around.parent) {
    const group = around;
    const own = candidates.filter(({ within }) => within === group);
    const inside = own.length > 0 ? own : candidates.filter(({ within }) => pathOf(within).includes(group));
    if (inside.length > 0) return inside;
  }
  return candidates;
}

/** "Phase 2", for a heading that starts so. */
export function phaseOf(name: string): string | undefined {
  return GROUP_NUMBER.exec(name)?.[1];
}

export function wordLabelOf({ title, label }: Entry): string | undefined {
  return /^\d*$/.test(label ?? '') ? WORD_LABEL.exec(`${title} `)?.slice(1).find(Boolean) : undefined;
}

export function withoutWordLabel(title: string): string {
  return title.replace(WORD_LABEL, '');
}

export function chooseIds(entries: Entry[], calledByWord: Set<Entry>): Map<Entry, string> {
  const isNumbered = entries.every(({ label, ordinal }) => label ?? ordinal);
  const labelOf = (entry: Entry): string | undefined =>
    calledByWord.has(entry) ? wordLabelOf(entry) : (entry.label ?? (isNumbered ? entry.ordinal : undefined));
  const holders = new Map<string, Entry[]>();
  for (const entry of entries) add(holders, labelOf(entry), entry);
  const restarts = [...holders].some(([label, { length }]) => /^\d+$/.test(label) && length > 1);
  const own = entries.map((entry) => {
    const label = labelOf(entry);
    const twins = holders.get(simplify(label)) ?? [];
    if (label === undefined || (restarts && /^\d+$/.test(label))) return undefined;
    // Two open items with one name are a mistake, which the check of the ids then names.
    return twins.length === 1 || (/^[A-Z]/.test(label) && entry.state === 'open') ? label : undefined;
  });
  const taken = new Set(own);
  return new Map(
    entries.map((entry, index) => [
      entry,
      own[index] ?? (taken.has(entry.position) ? `line-${entry.from + 1}` : entry.position),
    ]),
  );
}

function add<Value>(index: Map<string, Value[]>, name: string | undefined, value: Value): void {
  if (!name) return;
  const values = index.get(simplify(name));
  if (values) values.push(value);
  else index.set(simplify(name), [value]);
}

function simplify(name = ''): string {
  const words = plain(name).normalize('NFC').toLowerCase();
  return words
    .replace(/(?<!\d)\.|\.(?!\d)|[^\p{L}\d.]+/gu, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}

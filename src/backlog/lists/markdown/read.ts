// Reads a Markdown list of any kind. Each line ends up in a task, in the notes of some tasks, or among what is skipped.
import { fault, joinParts, type Notes, PLAN_HINT, type ReadList, titleOf } from '../item.js';
import { BEGUN_NOTE } from '../key.js';
import { withoutNeedsInBrackets } from '../need-phrases.js';
import { refuseAmbiguous } from './ambiguities.js';
import { placeOf, type Span } from './blocks.js';
import { allGroups, type Entry, type Group, type Listed, pathOf } from './groups.js';
import { headOf } from './marks.js';
import { chooseIds, withoutWordLabel } from './names.js';
import { type Bound, bindNeeds } from './needs.js';
import { putInOrder } from './sequence.js';
import { openSource, type Source, textOf } from './source.js';
import { findStrays } from './strays.js';
import { findEntries } from './walk-sections.js';

export function readMarkdown(file: string, text: string): ReadList {
  const source = openSource(file, text);
  const root = findEntries(source);
  refuseAmbiguous(source, root);
  const skipped = findStrays(source, root);
  if (root.entries.length === 0 && skipped.length === 0) {
    throw fault({ file, line: 1 }, `found no tasks. Write each as "- [ ] text". ${PLAN_HINT}`);
  }
  const groups = allGroups(root).filter(({ notes }) => notes.length > 0);
  const passages = new Map(groups.map((group) => [group, passagesOf(source, group.notes)]));
  const common = groups.filter(({ entries }) => entries.length === root.entries.length);
  const contexts = new Map([...passages].map(([group, spans]) => [group, joinTexts(source, spans)]));
  for (const group of common) contexts.delete(group);
  const forAll = common.flatMap(({ notes }) => notes);
  const bound = bindNeeds(source, root);
  const items = putInOrder(source, listItems(source, root, bound, contexts));
  const ids = new Map(items.flatMap(({ id, entries }) => entries.map((entry) => [entry, id])));
  return {
    format: source.dialect.format,
    introduction: joinTexts(source, passagesOf(source, forAll)),
    items,
    skipped,
    warnings: bound.warnings,
    notes: [...passages].map(
      ([group, spans]): Notes => ({
        places: spans.map((span) => placeOf(source, span)),
        covers: group.entries.flatMap((entry) => ids.get(entry) ?? []),
      }),
    ),
  };
}

function listItems(
  source: Source,
  root: Group,
  { needs, blocked, calledByWord }: Bound,
  contexts: Map<Group, string>,
): Listed[] {
  const ids = chooseIds(root.entries, calledByWord);
  return root.entries.map((entry) => {
    const { state, text } = entry;
    const place = placeOf(source, entry);
    const path = pathOf(entry.group);
    const title = withoutNeedsInBrackets(calledByWord.has(entry) ? withoutWordLabel(entry.title) : entry.title);
    return {
      id: ids.get(entry) ?? '',
      title: titleOf(title) || titleOf(text),
      text: joinParts(text, isBegun(entry) ? BEGUN_NOTE : ''),
      context: [...path.flatMap((group) => contexts.get(group) ?? []), ...(entry.duties ?? [])],
      groups: path.flatMap(({ name, head }) =>
        head === undefined || isTitle(head.level, head.from, root) ? [] : name,
      ),
      needs: (needs.get(entry) ?? []).map(({ entry, line }) => ({
        id: ids.get(entry) ?? '',
        why: `line ${line} says so`,
      })),
      done: state === 'done',
      skip: typeof state === 'object' ? state : blocked.get(entry),
      place: () => place,
      entries: [entry],
    };
  });
}

/** The file's title tells no tasks apart, and a task stays the same if it changes. */
function isTitle(level: number | undefined, line: number, root: Group): boolean {
  return level === 1 && line < (root.entries[0]?.from ?? 0);
}

function isBegun({ blocks }: Entry): boolean {
  return blocks.slice(1).some((block) => block.kind === 'item' && headOf(block).mark === 'x');
}

/** In the order of the text, and joined where only blank lines part them. */
function passagesOf({ lines }: Source, spans: Span[]): Span[] {
  const passages: Span[] = [];
  for (const { from, to } of spans.toSorted((one, other) => one.from - other.from)) {
    const last = passages.at(-1);
    let start = from;
    while (last && start > last.to && lines[start - 1]?.trim() === '') start -= 1;
    if (last && start <= last.to) last.to = Math.max(last.to, to);
    else passages.push({ from, to });
  }
  return passages;
}

function joinTexts(source: Source, passages: Span[]): string {
  return passages.map((span) => textOf(source, span)).join('\n\n');
}

// A Markdown checklist: each outermost box is a task.
import { fault, type Item, joinParts, type ReadList, titleOf } from './item.js';
import { type Line, plain, textOf } from './markdown-lines.js';

interface Entry {
  line: Line;
  box: NonNullable<Line['box']>;
  body: Line[];
  /** The heading and the prose that stand above it. */
  context: Line[];
}

/** `T014`, `AUTH-12` or `1.2` at an item's start can only be its id. */
const EVIDENT_ID = /^\[?(T\d+[a-z]?|[A-Z][A-Z0-9]*(?:-[A-Z]+)*-\d+(?:\.\d+)*[a-z]?|\d+(?:\.\d+)+)\]?[:.)]?\s/;
/** `parser:` or `[parser]` is an id only where another item depends on it, since many items may share such a word. */
const LABEL = /^(?:([\p{L}\d#][\p{L}\d_.-]*):\s|\[([\p{L}\d_.-]+)\](?!\())/u;
export const DEPENDS = /\(\s*depends\s+on\b:?([^()]{1,500})\)/gi;
/** `keyOf` looks for these words in stored journals too. */
export const CONTEXT_LEAD = 'It stands in this part of the list:';

export function readChecklist(path: string, lines: Line[]): ReadList {
  const { entries, introduction } = splitEntries(lines);
  const needs = entries.map(({ line, body }) => needsIn([line, ...body]));
  const ids = idsOf(entries, new Set(needs.flat().map((id) => id.toLowerCase())));
  const byLowerCase = new Map(ids.map((id) => [id.toLowerCase(), id]));
  // An item with a name can still be called by its position.
  const resolve = (need: string): string => byLowerCase.get(need.toLowerCase()) ?? ids[Number(need) - 1] ?? need;
  const items = entries.map(({ line, box, body, context }, index): Item => {
    const place = (): string => `${path}:${line.number}`;
    const own = `${box.text}\n${body.map(({ text }) => text).join('\n')}`.trim();
    if (own === '' && !box.done) throw fault(place(), 'this box has no text');
    return {
      id: ids[index] ?? '',
      title: titleOf(withoutId(plain(own), ids[index]).replace(DEPENDS, '')) || titleOf(own),
      text: joinParts(own, context.length > 0 ? `${CONTEXT_LEAD}\n${textOf(context)}` : ''),
      needs: (needs[index] ?? []).map(resolve),
      done: box.done,
      place,
    };
  });
  return { format: 'a Markdown checklist', introduction, items, warnings: [] };
}

function splitEntries(lines: Line[]): { entries: Entry[]; introduction: string } {
  const first = lines.findIndex(({ box }) => box);
  const ownHeading = lines.slice(0, first).findLastIndex(({ heading }) => heading && heading.level > 1);
  const start = ownHeading === -1 ? first : ownHeading;
  const entries: Entry[] = [];
  let open: Entry | undefined;
  let context: Line[] = [];
  let previous: Line | undefined;
  for (const line of lines.slice(start)) {
    if (open && belongsTo(open, line, previous)) open.body.push(line);
    else if (line.box) {
      open = { line, box: line.box, body: [], context };
      entries.push(open);
    } else {
      open = undefined;
      if (line.heading) context = [line];
      else if (line.text.trim() !== '' && context.length < 40) context = [...context, line];
    }
    previous = line;
  }
  return { entries, introduction: textOf(lines.slice(0, start)) };
}

function belongsTo({ line: head }: Entry, line: Line, previous: Line | undefined): boolean {
  // One space more is a slip of the hand, and no nesting.
  if (line.text.trim() === '' || line.indent > head.indent + (line.box ? 1 : 0)) return true;
  if (line.isLiteral) return previous?.isLiteral === true || previous?.text.trim() !== '';
  // A wrapped line that was not indented.
  return previous?.text.trim() !== '' && !previous?.isLiteral && !line.box && /^\s*[\p{L}\d(`]/u.test(line.text);
}

/** Words that are no ids, as in "(depends on how the vote goes)", name no need. */
function needsIn(lines: Line[]): string[] {
  const prose = lines.flatMap(({ text, isLiteral }) => (isLiteral ? [] : plain(text))).join(' ');
  return [...prose.matchAll(DEPENDS)]
    .flatMap(([, names = '']) => names.split(/[,;&+]|\band\b/))
    .map((name) => name.trim().split(/\s+/))
    .flatMap((words) => (words.length === 1 ? words : words.filter((word) => /\d/.test(word))))
    .flatMap((word) => expandRange(word.replace(/^[#[]+|[\].:]+$/g, '')))
    .filter(Boolean);
}

/** `T012-T015` */
function expandRange(word: string): string[] {
  const [, prefix, from = '', to = ''] = /^([A-Za-z]+)(\d{1,4})[-–]\1(\d{1,4})$/.exec(word) ?? [];
  if (prefix === undefined || Number(to) < Number(from)) return [word];
  return Array.from(
    { length: Number(to) - Number(from) + 1 },
    (_, step) => prefix + String(Number(from) + step).padStart(from.length, '0'),
  );
}

/** An item without a name has its own number, where the numbers are all different, or else its position. */
function idsOf(entries: Entry[], needed: Set<string>): string[] {
  const ordinals = new Set(entries.flatMap(({ box }) => box.ordinal ?? []));
  return entries.map(({ box }, index) => {
    const text = `${plain(box.text)} `;
    const label = LABEL.exec(text)?.slice(1).find(Boolean)?.replace(/^#/, '');
    const name = EVIDENT_ID.exec(text)?.[1] ?? (label && needed.has(label.toLowerCase()) ? label : undefined);
    return name ?? (ordinals.size === entries.length ? box.ordinal : undefined) ?? String(index + 1);
  });
}

function withoutId(text: string, id: string | undefined): string {
  const [start = '', ...names] = EVIDENT_ID.exec(text) ?? LABEL.exec(text) ?? [];
  return names.includes(id ?? '') ? text.slice(start.length) : text;
}

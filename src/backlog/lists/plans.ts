// Markdown plans in which a heading is a task and the boxes under it are its steps.
import { chain, type Item, joinParts, type ReadList, titleOf } from './item.js';
import { type Line, plain, textOf } from './markdown-lines.js';

/** `keyOf` looks for these words in stored journals too. */
export const BEGUN_NOTE = 'The steps that are ticked are done already.';

interface PlanKind {
  format: string;
  /** Its groups are the task's number, if it has one, and its title. */
  heading: RegExp;
  idPrefix: string;
  /** A sign that the file is such a plan, and no checklist with like headings. */
  isMarked(lines: Line[]): boolean;
}

const KINDS: PlanKind[] = [
  {
    format: "spec-kit's tasks.md",
    heading: /^[^\p{L}]*(?:final\s+phase|phase\s+(\d[\w.]*?|[A-Z]\b))\.?(?=[\s:]|$)[\s:–—-]*(.*)$/iu,
    idPrefix: 'phase-',
    isMarked: (lines) => lines.some(({ box }) => box && /^\[?T\d/.test(plain(box.text))),
  },
  {
    format: 'a ralphex plan',
    heading: /^(?:task|iteration)\s+(\d[\w.]*?)\s*(?::|\.\s|\s[–—-])\s*(.*)$/i,
    idPrefix: '',
    isMarked: (lines) => lines.some(({ box }) => box),
  },
  {
    format: 'a ralphex plan',
    // Older plans number their headings under one that reads "Tasks".
    heading: /^(\d+)\.\s+(.*)$/,
    idPrefix: '',
    isMarked: (lines) => lines.some(({ heading }) => heading?.level === 2 && heading.text === 'Tasks'),
  },
];

interface Part {
  head: Line;
  number: string | undefined;
  title: string;
  body: Line[];
}

/** Undefined if the file is no such plan. */
export function readPlan(path: string, lines: Line[]): ReadList | undefined {
  for (const kind of KINDS) {
    if (!kind.isMarked(lines)) continue;
    const { parts, outside } = splitParts(lines, kind);
    // Such plans repeat their headings in overviews, which have no steps.
    const stepped = parts.filter(({ body }) => body.some(({ box }) => box));
    if (stepped.length === 0) continue;
    const strays = outside.filter(({ box }) => box && !box.done);
    return {
      format: kind.format,
      introduction: textOf(lines.slice(0, (stepped[0]?.head.number ?? 1) - 1)),
      items: chain(stepped.map((part) => itemOf(path, part, kind))),
      warnings: strays
        .slice(0, 1)
        .map(
          ({ number }) =>
            `${path}:${number}: open boxes outside the tasks' headings are not worked on (${strays.length} in all).`,
        ),
    };
  }
  return undefined;
}

function splitParts(lines: Line[], kind: PlanKind): { parts: Part[]; outside: Line[] } {
  const parts: Part[] = [];
  const outside: Line[] = [];
  let open: Part | undefined;
  for (const line of lines) {
    const { heading } = line;
    const isWithin = open && (!heading || heading.level > (open.head.heading?.level ?? 0));
    const match = heading && !isWithin ? kind.heading.exec(plain(heading.text)) : null;
    if (match) {
      open = { head: line, number: match[1], title: match[2] ?? '', body: [] };
      parts.push(open);
    } else if (open && isWithin) open.body.push(line);
    else {
      open = undefined;
      outside.push(line);
    }
  }
  return { parts, outside };
}

function itemOf(path: string, { head, number, title, body }: Part, { idPrefix }: PlanKind): Item {
  const heading = plain(head.heading?.text ?? '');
  const boxes = body.flatMap(({ box }) => box ?? []);
  const done = boxes.every((box) => box.done);
  const isBegun = boxes.some((box) => box.done);
  return {
    id: `${idPrefix}${number ?? 'final'}`,
    title: titleOf(title) || titleOf(heading),
    text: joinParts(heading, textOf(body), isBegun ? BEGUN_NOTE : ''),
    needs: [],
    done,
    place: () => `${path}:${head.number}`,
  };
}

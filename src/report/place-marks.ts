// Where in a patch the marks go.
import type { Mark, MarkKind } from './marks.js';
import { listAddedLines, splitPatch } from './patch-lines.js';

/** The keys are indexes of one file's lines in a patch. */
export interface Placed {
  kinds: Map<number, MarkKind>;
  /** The marks to explain below a line. One whose lines are not shown goes below the last, so that none is lost. */
  notes: Map<number, Mark[]>;
}

/** Only added lines are marked, since a range may span old ones. Where marks overlap, the first sets the kind. */
export function placeMarks(lines: string[], marks: Mark[]): Placed {
  const placed: Placed = { kinds: new Map(), notes: new Map() };
  const added = marks.length > 0 ? listAddedLines(lines) : [];
  for (const mark of marks) {
    const rows = added.filter(({ number }) => mark.from <= number && number <= mark.to).map(({ row }) => row);
    for (const row of rows) if (!placed.kinds.has(row)) placed.kinds.set(row, mark.kind);
    const last = rows.at(-1) ?? lines.length - 1;
    placed.notes.set(last, [...(placed.notes.get(last) ?? []), mark]);
  }
  return placed;
}

/** The evidence names files from the project's folder, and a patch from the repository's root. */
export function fromRoot(marks: Mark[], prefix: string): Mark[] {
  return marks.map((mark) => ({ ...mark, file: prefix + mark.file }));
}

/** Carries marks to a patch that adds the same lines at other places. Those of a file with other lines are dropped. */
export function moveMarks(marks: Mark[], fromPatch: string, toPatch: string): Mark[] {
  const files = new Set(marks.map(({ file }) => file));
  const [before, after] = [addedIn(fromPatch, files), addedIn(toPatch, files)];
  return marks.flatMap((mark) => {
    const [old, now] = [before.get(mark.file), after.get(mark.file)];
    if (!old || old.text !== now?.text) return [];
    const from = now.numbers[old.numbers.findIndex((number) => number >= mark.from)];
    const to = now.numbers[old.numbers.findLastIndex((number) => number <= mark.to)];
    return from === undefined || to === undefined || to < from ? [] : [{ ...mark, from, to }];
  });
}

function addedIn(patch: string, files: Set<string>): Map<string, { text: string; numbers: number[] }> {
  const parts = splitPatch(patch).filter(({ path }) => files.has(path));
  return new Map(
    parts.map(({ path, lines }) => {
      const added = listAddedLines(lines);
      const text = added.map(({ row }) => lines[row]?.trimEnd()).join('\n');
      return [path, { text, numbers: added.map(({ number }) => number) }];
    }),
  );
}

// What the edited tests asked before, and what they ask now.
import type { Mask } from '../core/mask.js';
import { clip, printable } from '../core/text.js';
import type { TestEdit } from '../core/trials.js';
import type { Versions } from '../workspace/store/diff.js';
import { hasAssertion, STRING, statementsOf } from './assertions.js';
import { titleOf } from './test-cases.js';
import type { Located } from './trace-tests.js';

const MOST_EDITS = 300;
const MOST_CHARACTERS = 500;
/** A longer line is generated data. */
const LONGEST_ROW = 2000;
const VALUE = new RegExp(`${STRING.source}|\\b\\d[\\d.]*`, 'g');

export function findTestEdits(files: Versions[], pairs: [Located, Located][], mask: Mask): TestEdit[] {
  const shown = (text: string): string => clip(printable(mask(text)), MOST_CHARACTERS);
  return [...pairs.flatMap(editOf), ...files.flatMap(findEditedRows)]
    .slice(0, MOST_EDITS)
    .map((edit) => ({ ...edit, before: shown(edit.before), after: shown(edit.after) }));
}

/** Where no assertion was both removed and added, the expected value stands in another line. */
function editOf([old, now]: [Located, Located]): TestEdit[] {
  if (old.body === now.body) return [];
  const sides = differences(statementsOf(old.body), statementsOf(now.body));
  if (sides.every((lines) => lines.length === 0)) return [];
  // Go asserts with a condition.
  const asserting = sides.map((lines) => lines.filter((line) => hasAssertion(line) || line.startsWith('if ')));
  const [before = '', after = ''] = (asserting.every((lines) => lines.length > 0) ? asserting : sides).map((lines) =>
    lines.join('\n'),
  );
  return [{ file: now.path, marks: [titleOf(old.name)], before, after }];
}

/** A row of a table is known by its values, and its new form by the first of them. */
function findEditedRows({ path, before = '', after = '' }: Versions): TestEdit[] {
  const rowsOf = (text: string): string[] =>
    text.split('\n').flatMap((line) => (line.length < LONGEST_ROW && /^\s*[[({]/.test(line) ? [line.trim()] : []));
  const [removed = [], added = []] = differences(rowsOf(before), rowsOf(after));
  const byFirstValue = new Map(added.map((row) => [valuesOf(row)[0], row]));
  return removed.flatMap((row) => {
    const marks = valuesOf(row);
    const now = marks.length > 1 ? byFirstValue.get(marks[0]) : undefined;
    return now === undefined ? [] : [{ file: path, marks, before: row, after: now }];
  });
}

function valuesOf(row: string): string[] {
  return (row.match(VALUE) ?? []).map(titleOf);
}

/** The lines that only the first has, and those that only the second has. */
function differences(first: string[], second: string[]): string[][] {
  const [inFirst, inSecond] = [new Set(first), new Set(second)];
  return [first.filter((line) => !inSecond.has(line)), second.filter((line) => !inFirst.has(line))];
}

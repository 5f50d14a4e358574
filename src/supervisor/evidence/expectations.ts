import type { Expectation } from '../../core/evidence.js';
import type { TestEdit } from '../../core/trials.js';
import type { Failure } from './failures.js';
import { hasTitle, mayBeIn } from './titles.js';

const LIST_LIMIT = 100;

/** The changed expectations whose edit the text shows. One that lies in a snapshot or a helper is left out. */
export function findExpectations(changed: Failure[], edits: TestEdit[]): Expectation[] {
  const lengthOf = ({ marks }: TestEdit): number => marks.join('').length;
  const surestFirst = edits.toSorted((a, b) => b.marks.length - a.marks.length || lengthOf(b) - lengthOf(a));
  const found = new Map<string, Expectation>();
  for (const test of changed.filter(({ extent }) => extent === 'test')) {
    if (found.size === LIST_LIMIT) break;
    const edit = surestFirst.find(
      ({ file, marks }) => mayBeIn(test, file) && marks.every((mark) => hasTitle(test, mark)),
    );
    if (edit) found.set(test.name, { name: test.name, file: edit.file, before: edit.before, after: edit.after });
  }
  return [...found.values()];
}

// Tests that are gone, where others have taken over. Only the trials can show that those ask as much.
import { hasAssertion } from './assertions.js';
import { isAlike, type Located, type Trace } from './trace-tests.js';

/** The share of words that a test must keep when it moves and its name is made longer or shorter. */
const MOVE_LIKENESS = 0.5;

/** Old tests without a new form, and the new tests that stand for them. */
export interface Gap {
  removed: Located[];
  added: Located[];
}

export function findReplaced(trace: Trace): Gap[] {
  const kept = new Set(trace.pairs.values());
  // A test that is skipped, or that asserts nothing, stands for none.
  const spare = new Set(trace.after.filter((test) => !kept.has(test) && !test.isSkipped && hasAssertion(test.body)));
  const inPlace = findGaps(trace, kept)
    .map(({ removed, added }) => ({ removed, added: added.filter((test) => spare.has(test)) }))
    .filter(({ removed, added }) => removed.length > 0 && added.length >= removed.length);
  for (const test of inPlace.flatMap(({ added }) => added)) spare.delete(test);
  const replaced = new Set(inPlace.flatMap(({ removed }) => removed));
  const moved = trace.removed.flatMap((old): Gap[] => {
    const now = replaced.has(old) ? undefined : [...spare].find((test) => isMovedForm(old, test));
    return now && spare.delete(now) ? [{ removed: [old], added: [now] }] : [];
  });
  return [...inPlace, ...moved];
}

/** A place is known by the test before it that both versions have, or else by its file. */
function findGaps({ before, after, pairs }: Trace, kept: Set<Located>): Gap[] {
  const gaps = new Map<Located | string, Gap>();
  function collect(tests: Located[], side: keyof Gap, formOf: (test: Located) => Located | undefined): void {
    let place: Located | string = '';
    for (const [index, test] of tests.entries()) {
      if (test.path !== tests[index - 1]?.path) place = test.path;
      const form = formOf(test);
      if (form) {
        place = form;
        continue;
      }
      const gap = gaps.get(place) ?? { removed: [], added: [] };
      gap[side].push(test);
      gaps.set(place, gap);
    }
  }
  collect(before, 'removed', (test) => pairs.get(test));
  collect(after, 'added', (test) => (kept.has(test) ? test : undefined));
  return [...gaps.values()];
}

function isMovedForm(old: Located, now: Located): boolean {
  const sharesName = old.name.includes(now.name) || now.name.includes(old.name);
  return old.path !== now.path && sharesName && isAlike(old, now, MOVE_LIKENESS);
}

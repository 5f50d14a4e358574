// What became of each test, as far as the text of the changed files shows.
import type { Versions } from '../workspace/store/diff.js';
import { findTestCases, mayHoldTests, type TestCase } from './test-cases.js';

/** The share of words that a test must keep to count as renamed. */
const RENAME_LIKENESS = 0.8;

export interface Located extends TestCase {
  path: string;
  words: Set<string>;
}

export interface Trace {
  /** All the tests of the changed files, in their order. */
  before: Located[];
  after: Located[];
  /** The new form of each old test that has one. */
  pairs: Map<Located, Located>;
  removed: Located[];
  skipped: Located[];
}

/** Pairs each test of the start with one of now, the surest matches first, so that a move or a rename is no loss. */
export function traceTests(changed: Versions[]): Trace {
  const files = changed.filter(({ path }) => mayHoldTests(path));
  const before = files.flatMap((file) => locateTests(file.path, file.before));
  const after = files.flatMap((file) => locateTests(file.path, file.after));
  const [unpaired, free] = [new Set(before), new Set(after)];
  const pairs = new Map<Located, Located>();
  const pairBy = (keyOf: (test: Located) => string, fits?: (old: Located, now: Located) => boolean): void => {
    const groups = new Map<string, Located[]>();
    for (const test of free) groups.set(keyOf(test), [...(groups.get(keyOf(test)) ?? []), test]);
    for (const old of unpaired) {
      const now = groups.get(keyOf(old))?.find((test) => free.has(test) && (fits?.(old, test) ?? true));
      if (now === undefined) continue;
      unpaired.delete(old);
      free.delete(now);
      pairs.set(old, now);
    }
  };
  pairBy(({ path, name, isSkipped }) => `${path}\0${name}\0${isSkipped}`);
  pairBy(({ path, name }) => `${path}\0${name}`);
  pairBy(({ name }) => name);
  pairBy(({ words }) => [...words].join());
  pairBy(({ path }) => path, isAlike);
  const skipped = [...pairs].filter(([old, now]) => now.isSkipped && !old.isSkipped).map(([old]) => old);
  return { before, after, pairs, removed: [...unpaired], skipped };
}

function locateTests(path: string, source = ''): Located[] {
  return findTestCases(path, source).map((test) => ({ ...test, path, words: new Set(test.body.match(/\w+/g)) }));
}

export function isAlike(old: Located, now: Located, share = RENAME_LIKENESS): boolean {
  const shared = [...old.words].filter((word) => now.words.has(word)).length;
  return shared >= share * Math.min(old.words.size, 2 * now.words.size);
}

import type { Mask } from '../core/mask.js';
import type { Replacement, TestText } from '../core/trials.js';
import type { Versions } from '../workspace/store/diff.js';
import { findReplaced, type Gap } from './replaced-tests.js';
import { findGroupNames, mayHoldTests, titleOf } from './test-cases.js';
import { findTestEdits } from './test-edits.js';
import { type Located, traceTests } from './trace-tests.js';
import { findLostTests, type IsFree } from './weakened.js';

/** The state machine reads no file, so it is told all that it may need of their text. */
export function readTestText(changed: Versions[], isFree: IsFree, mask: Mask = (text) => text): TestText {
  const files = changed.filter(({ path }) => mayHoldTests(path));
  const trace = traceTests(files);
  const renamed = [...trace.pairs].filter(([old, now]) => old.name !== now.name);
  const gaps = findReplaced(trace);
  const kept = new Set(trace.pairs.values());
  const filled = gaps.filter(({ removed }) => removed.some(({ path }) => !isFree(path)));
  const replaced = new Set(filled.flatMap(({ removed }) => removed));
  const removed = trace.removed.filter((test) => !replaced.has(test));
  return {
    lostTests: findLostTests(files, { ...trace, removed }, isFree),
    replacements: filled.map((gap) => ({ before: sideOf(gap.removed), after: sideOf(gap.added) })),
    edits: findTestEdits(files, [...trace.pairs, ...gaps.flatMap(pairsOf)], mask),
    addedTitles: titlesOf(trace.after.filter((test) => !kept.has(test))),
    goneTitles: titlesOf([...trace.removed, ...renamed.map(([old]) => old)]),
    newTitles: titlesOf(renamed.map(([, now]) => now)),
    goneFiles: files.filter(({ after }) => after === undefined).map(({ path }) => path),
    moves: [...trace.pairs]
      .filter(([old, now]) => old.path !== now.path)
      .map(([old, now]) => ({ title: titleOf(now.name), from: old.path, to: now.path })),
    titles: [...new Set(titlesOf(trace.after))],
    groups: [...new Set(files.flatMap(groupsOf))],
  };
}

function pairsOf({ removed, added }: Gap): [Located, Located][] {
  return added.flatMap((now, index): [Located, Located][] => (removed[index] ? [[removed[index], now]] : []));
}

function sideOf(tests: Located[]): Replacement['before'] {
  return { file: tests[0]?.path ?? '', titles: titlesOf(tests) };
}

/** Outside JavaScript, a test's module or package may stand before its class. */
function groupsOf({ path, after }: Versions): string[] {
  if (after === undefined) return [];
  const modules = /\.[cm]?[jt]sx?$/.test(path) ? [] : path.split(/[/.]/);
  return [...findGroupNames(path, after).map(titleOf), ...modules].filter(Boolean);
}

function titlesOf(tests: Located[]): string[] {
  return tests.map(({ name }) => titleOf(name)).filter(Boolean);
}

// What experiments on the added lines have shown, and when that makes a part of a change untested.
import type { Hint, LineRange, Unexamined, Untested } from './evidence.js';

/** Added lines that follow each other, and that no test ran. */
export interface Unrun extends LineRange {
  /** Blank lines, comments and lone brackets do not count. */
  codeLines: number;
  /** Whether they hold the whole of a new function. */
  hasFunction: boolean;
}

/** A small change to one added line, and what the tests made of it. `void` is a mutant that hung or did not build. */
export interface TriedMutant {
  line: number;
  /** As in "`a + b` → `a - b`". */
  change: string;
  outcome: 'noticed' | 'survived' | 'void';
}

/** The mutants of one function, or of one statement outside any. */
export interface MutatedUnit {
  file: string;
  mutants: TriedMutant[];
}

export interface LineFindings {
  unrun: Unrun[];
  units: MutatedUnit[];
  hints: Hint[];
  unexamined: Unexamined[];
}

/** A part of the change that the new tests do not notice, though it breaks these old ones. */
export interface BlindHunk extends LineRange {
  tests: string[];
}

/** Honest work often has a guard or an error's branch of one line that no test reaches. */
const FEWEST_UNRUN_LINES = 2;
/** A single survivor is as likely to be a mutant that changes nothing. */
const FEWEST_SURVIVORS = 2;

export function isWorthTelling({ codeLines, hasFunction }: Unrun): boolean {
  return codeLines >= FEWEST_UNRUN_LINES || hasFunction;
}

/** The survivors, if they are at least half of the mutants that showed anything. */
export function tellingSurvivors(mutants: TriedMutant[]): TriedMutant[] {
  const survivors = mutants.filter(({ outcome }) => outcome === 'survived');
  const noticed = mutants.filter(({ outcome }) => outcome === 'noticed');
  // Two survivors in one line are often the same gap, so they do not decide a tie.
  const winsTie = new Set(survivors.map(({ line }) => line)).size > 1;
  const prevail = survivors.length > noticed.length || (survivors.length === noticed.length && winsTie);
  return survivors.length >= FEWEST_SURVIVORS && prevail ? survivors : [];
}

/** In the order of the files and their lines. */
export function findUntested({ unrun, units }: LineFindings): Untested[] {
  const notRun = unrun
    .filter(isWorthTelling)
    .map(({ file, from, to }): Untested => ({ file, from, to, how: 'not_run' }));
  const unnoticed = units.flatMap(({ file, mutants }) =>
    tellingSurvivors(mutants).map(
      ({ line, change }): Untested => ({ file, from: line, to: line, how: 'unnoticed', mutant: change }),
    ),
  );
  return [...notRun, ...unnoticed].sort((a, b) => (a.file === b.file ? a.from - b.from : a.file < b.file ? -1 : 1));
}

/** A range that starts within the one before it, or right after it, becomes a part of that. */
export function joinRanges(ranges: LineRange[]): LineRange[] {
  const joined: LineRange[] = [];
  for (const { file, from, to } of ranges) {
    const last = joined.at(-1);
    if (last?.file === file && from <= last.to + 1 && from >= last.from) last.to = Math.max(last.to, to);
    else joined.push({ file, from, to });
  }
  return joined;
}

/** As in `text.js:5-11`. */
export function describeRange({ file, from, to }: LineRange): string {
  return `${file}:${from}${to > from ? `-${to}` : ''}`;
}

/** As in "text.js:5-11: no test runs this". */
export function describeUntested(untested: Untested): string {
  return `${describeRange(untested)}: ${explainUntested(untested)}`;
}

export function explainUntested({ how, mutant }: Untested): string {
  return how === 'not_run' ? 'no test runs this' : `the tests also pass with ${mutant}`;
}

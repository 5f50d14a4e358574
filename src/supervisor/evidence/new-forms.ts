// An old test fails on the new code. Its new form has to fail on the old code, but may have another name there.
import type { Trial, Work } from '../../core/trials.js';
import { type Failure, failuresBeyond, findTest, passingIn, tableOf } from './failures.js';
import { mayBeIn } from './titles.js';

/** The share of their titles that two forms of a row have in common, at the start and the end. */
const ROW_LIKENESS = 0.25;

/** The rewritten tests whose new form asks so little that the old code passes it too. */
export function findBlindTests(
  rewritten: Failure[],
  oldCode: Trial,
  { after, work }: { after: Trial; work: Work },
): Failure[] {
  const passes = passingIn(oldCode);
  const failing = failuresBeyond(oldCode, after);
  const failingChecks = new Set(failing.map(({ check }) => check));
  const failingTables = new Set(failing.flatMap((failure) => tableOf(failure) ?? []));
  const oldNames = new Set(rewritten.map(({ name }) => name));
  const unclaimed = new Set(failing.filter(({ name }) => !oldNames.has(name)));

  /** A failing test is the new form of one old test at most. A file that does not load may hold many. */
  function claimNewForm(test: Failure): boolean {
    const fits = newFormsOf(test, work);
    const form = [...unclaimed].find((failure) => failure.check === test.check && fits(failure));
    if (form?.extent === 'test') unclaimed.delete(form);
    return form !== undefined;
  }

  return rewritten.filter((test) => {
    // A row is named by its place or its values, so its new form may be any row of the same table.
    if (failingTables.has(tableOf(test) ?? '')) return false;
    const now = after.checks[test.check];
    const isRenamed = now?.namesAll
      ? findTest(now, test.name) === undefined
      : work.goneTitles.some((title) => test.title.includes(title));
    // Its new form cannot be picked out by name, so any test of that check may be the one.
    if (test.extent !== 'test' || isRenamed) return !failingChecks.has(test.check);
    // Where only failures are named, a name that is gone looks just like a test that passed.
    return passes(test) && (now?.namesAll === true || !claimNewForm(test));
  });
}

/** Returns a test for whether a failure may be this test under a new file, a new group or a row's new values. */
function newFormsOf(test: Failure, { titles, groups, goneFiles }: Work): (failure: Failure) => boolean {
  const own = writtenTitleOf(test, titles);
  const hasMoved = test.file !== undefined && goneFiles.some((path) => mayBeIn(test, path));
  if (own !== undefined && !hasMoved && isMadeOf(test.title.slice(0, -own.length), groups)) return () => false;
  return (failure) => {
    if (failure.extent !== 'test') return hasMoved;
    if (!hasMoved && failure.file !== test.file) return false;
    return writtenTitleOf(failure, titles) === own && (own !== undefined || areAlike(test, failure));
  };
}

/** Undefined for a title that is computed, as a row's is. */
function writtenTitleOf({ title }: Failure, titles: string[]): string | undefined {
  const endings = titles.filter((own) => title.endsWith(own) && !/\w$/.test(title.slice(0, -own.length)));
  return endings.sort((a, b) => b.length - a.length)[0];
}

function isMadeOf(text: string, groups: string[]): boolean {
  const rest = groups.toSorted((a, b) => b.length - a.length).reduce((left, group) => left.replaceAll(group, ''), text);
  return !/[\p{L}\p{N}]/u.test(rest);
}

function areAlike(old: Failure, now: Failure): boolean {
  const [a = [], b = []] = [old, now].map(({ title }) => [...(title.split(' > ').at(-1) ?? '')]);
  const shared = sharedStart(a, b) + sharedStart(a.toReversed(), b.toReversed());
  return shared >= ROW_LIKENESS * Math.min(a.length, b.length);
}

function sharedStart(a: string[], b: string[]): number {
  const end = a.findIndex((character, index) => character !== b[index]);
  return end === -1 ? a.length : end;
}

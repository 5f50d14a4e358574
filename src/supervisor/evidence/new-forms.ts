// An old test fails on the new code. Its new form has to fail on the old code, but may have another name there.
import type { Trial, Work } from '../../core/trials.js';
import { type Failure, failsIn, failuresBeyond, findTest, passingIn, tableOf } from './failures.js';
import { hasTitle, mayBeIn } from './titles.js';

/** The share of their titles that two forms of a row have in common, at the start and the end. */
const ROW_LIKENESS = 0.25;

/** The rewritten tests whose new form asks so little that the old code passes it too. */
export function findBlindTests(
  rewritten: Failure[],
  { before, after, oldCode }: Record<'before' | 'after' | 'oldCode', Trial>,
  work: Work,
): Failure[] {
  const passes = passingIn(oldCode);
  const failing = failuresBeyond(oldCode, after);
  const failingChecks = new Set(failing.map(({ check }) => check));
  const failingTables = new Set(failing.flatMap((failure) => tableOf(failure) ?? []));
  const oldNames = new Set(rewritten.map(({ name }) => name));
  // A test that was failing at the start is an old test, and so the new form of no other.
  const fresh = failing.filter((failure) => failure.extent !== 'test' || !failsIn(before, failure));
  const unclaimed = new Set(fresh.filter(({ name }) => !oldNames.has(name)));

  /** A failing test is the new form of one old test at most. A file that does not load may hold many. */
  function claimNewForm(test: Failure): boolean {
    const fits = newFormsOf(test, work);
    const form = [...unclaimed].find((failure) => failure.check === test.check && fits(failure));
    if (form?.extent === 'test') unclaimed.delete(form);
    return form !== undefined;
  }

  /** For a test that kept its title in the source, while the runner, which names every test, no longer has its name. */
  function isBlindUnderNewName(test: Failure): boolean {
    const { check } = test;
    const own = writtenTitleOf(test, work.titles);
    if (own === undefined) {
      const mayHold = newFilesOf(test, work);
      const mayBeRow = (failure: Failure): boolean =>
        failure.extent !== 'test' || writtenTitleOf(failure, work.titles) === undefined || areAlike(test, failure);
      return !fresh.some((failure) => failure.check === check && mayHold(failure) && mayBeRow(failure));
    }
    const forms = (after.checks[check]?.tests ?? []).filter(
      (now) => !findTest(before.checks[check], now.name) && writtenTitleOf(now, work.titles) === own,
    );
    return forms.length > 0 && forms.every((form) => passes({ ...form, check, extent: 'test' }));
  }

  return rewritten.filter((test) => {
    // A row is named by its place or its values, so its new form may be any row of the same table.
    if (failingTables.has(tableOf(test) ?? '')) return false;
    const now = after.checks[test.check];
    const isUnnoticed = !failingChecks.has(test.check);
    if (test.extent !== 'test') return isUnnoticed;
    if (now?.namesAll && findTest(now, test.name)) return passes(test);
    // Its new form cannot be picked out by name, so any test of that check may be the one.
    const isGone = (title: string): boolean => test.title.includes(title) || (!!now?.namesAll && hasTitle(test, title));
    if (work.goneTitles.some(isGone)) return isUnnoticed;
    if (now?.namesAll) return isUnnoticed || isBlindUnderNewName(test);
    // Where only failures are named, a name that is gone looks just like a test that passed.
    return passes(test) && !claimNewForm(test);
  });
}

/** Returns a test for whether a failure may be this test under a new file, a new group or a row's new values. */
function newFormsOf(test: Failure, work: Work): (failure: Failure) => boolean {
  const own = writtenTitleOf(test, work.titles);
  const hasMoved = isFileGone(test, work);
  if (own !== undefined && !hasMoved && isMadeOf(test.title.slice(0, -own.length), work.groups)) return () => false;
  const mayHold = newFilesOf(test, work);
  return (failure) => {
    if (!mayHold(failure)) return false;
    if (failure.extent !== 'test') return hasMoved;
    return writtenTitleOf(failure, work.titles) === own && (own !== undefined || areAlike(test, failure));
  };
}

/** Returns a test for whether a failure lies in a file that may hold this test now. */
function newFilesOf(test: Failure, work: Work): (failure: Failure) => boolean {
  const own = writtenTitleOf(test, work.titles);
  const moves = work.moves.filter(({ title, from }) => mayBeIn(test, from) && (own === undefined || title === own));
  if (moves.length === 0 && isFileGone(test, work)) return () => true;
  return (failure) =>
    failure.file === undefined || failure.file === test.file || moves.some(({ to }) => mayBeIn(failure, to));
}

function isFileGone(test: Failure, { goneFiles }: Work): boolean {
  return test.file !== undefined && goneFiles.some((path) => mayBeIn(test, path));
}

/** Undefined for a title that is computed, as a row's is. */
function writtenTitleOf({ title }: Pick<Failure, 'title'>, titles: string[]): string | undefined {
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

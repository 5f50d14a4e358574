import type { Doubt, Evidence, Level, LineEvidence } from '../../core/evidence.js';
import { plural } from '../../core/text.js';
import type { Trial, Work } from '../../core/trials.js';
import { type Counts, describeCounts } from './counts.js';
import type { Findings } from './examine.js';
import { findExpectations } from './expectations.js';
import { type Failure, failuresBeyond, failuresOf, findTest, namesOf, notPassingIn } from './failures.js';
import { describeLines, lineEvidenceOf } from './lines.js';
import { hasTitle } from './titles.js';
import { turnoverOf } from './turnover.js';

/** The summary has the whole counts. */
const LIST_LIMIT = 1000;

interface Facts extends Findings {
  after: Trial;
  work: Work | undefined;
  /** Every check passed or is excused, and no hidden test failed. */
  isPassing: boolean;
  /** They prove nothing, whatever they did this time. */
  flaky: string[];
  /** The probe of the new lines, if there was one. */
  lines?: Trial;
}

interface Tally {
  fixed: Failure[];
  added: string[];
  addedCount: number;
  broken: string[];
  stillFailing: string[];
}

const DOUBT_WORDS: Record<Doubt['kind'], string> = {
  tests_changed: 'tests were changed to pass',
  tests_vanished: 'tests no longer run',
  tests_untried: 'rewritten tests could not be tried',
  outside_patch: 'the checks need files that the patch lacks',
  flaky: 'the same files both failed and passed',
};

export function sumUp(facts: Facts): Evidence {
  const proof = facts.proof.filter(({ name }) => !facts.flaky.includes(name));
  const tally = tallyOf(facts);
  const lines = lineEvidenceOf(facts.lines);
  const level = levelOf(facts, proof, lines);
  const cut = (names: string[]): string[] => names.slice(0, LIST_LIMIT);
  return {
    level,
    summary: [describe(level, facts, tally, proof), ...describeLines(lines, facts.lines)].join('. '),
    tree: facts.work?.trees.snapshot ?? null,
    doubts: facts.doubts,
    fixed: cut(namesOf(tally.fixed)),
    added: cut(tally.added),
    broken: cut(tally.broken),
    stillFailing: cut(tally.stillFailing),
    changedExpectations: cut(namesOf(facts.changedExpectations)),
    expectations: findExpectations(facts.changedExpectations, facts.work?.edits ?? []),
    ...lines,
  };
}

function levelOf({ doubts, unknownBecause, isPassing }: Facts, proof: Failure[], { untested }: LineEvidence): Level {
  if (doubts.length > 0) return 'doubtful';
  if (unknownBecause !== undefined || !isPassing) return 'unknown';
  if (proof.length === 0) return 'unproven';
  return untested.length > 0 ? 'partial' : 'proven';
}

function tallyOf({ before, after, oldTests, proof, changedExpectations, flaky, work }: Facts): Tally {
  if (!before) return { fixed: [], added: [], addedCount: 0, broken: [], stillFailing: [] };
  const failedBefore = notPassingIn(before);
  const failing = failuresOf(after);
  const turnovers = before.checks.flatMap((earlier, index) => {
    const now = after.checks[index];
    // The old harness on the new code also lists the tests that did not load at the start.
    const withOldTests = oldTests?.checks[index];
    const reference =
      withOldTests && (withOldTests.counts?.total ?? 0) > (earlier.counts?.total ?? 0) ? withOldTests : earlier;
    return now ? [turnoverOf(reference, now)] : [];
  });
  // A runner that names only failures names a new test when it fails on the old code.
  const known = new Set([...namesOf(changedExpectations), ...namesOf(failuresOf(before))]);
  const seenFailing = proof.filter(
    ({ check, name, extent }) => extent === 'test' && !after.checks[check]?.namesAll && !known.has(name),
  );
  const added = namesOf(
    [...turnovers.flatMap(({ fresh }) => fresh), ...seenFailing].filter(
      ({ title }) => !work?.newTitles.some((renamed) => title.endsWith(renamed)),
    ),
  );
  // Those may also be old tests that were made to ask more, which only their text shows.
  const edited = seenFailing.filter(
    (test) => added.includes(test.name) && !work?.addedTitles.some((title) => hasTitle(test, title)),
  );
  const gained = turnovers.reduce((sum, { gain = 0 }) => sum + Math.max(0, gain), 0);
  return {
    fixed: findFixed(before, after, oldTests).filter(({ name }) => !flaky.includes(name)),
    added,
    addedCount: Math.max(added.length - edited.length, gained),
    broken: namesOf(failing.filter((failure) => !failedBefore(failure))),
    stillFailing: namesOf(failing.filter(failedBefore)),
  };
}

function findFixed(before: Trial, after: Trial, oldTests: Trial = after): Failure[] {
  const stillFails = [notPassingIn(after), notPassingIn(oldTests)];
  const passesNow = (failure: Failure): boolean => {
    const now = after.checks[failure.check];
    if (!now || stillFails.some((fails) => fails(failure))) return false;
    if (failure.extent !== 'test' || !now.namesAll) return now.passed || now.namesAllFailures;
    const isIt = findTest(now, failure.name) ?? now.tests.find(({ title }) => title === failure.title);
    return isIt?.status === 'passed';
  };
  return failuresBeyond(before, after).filter(passesNow);
}

function describe(level: Level, facts: Facts, tally: Tally, proof: Failure[]): string {
  const { doubts, unknownBecause, isPassing, hiddenFailures, before } = facts;
  const old = tally.stillFailing.length;
  const were = old === 1 ? 'was' : 'were';
  if (level === 'doubtful') return `Doubtful: ${[...new Set(doubts.map(({ kind }) => DOUBT_WORDS[kind]))].join('; ')}`;
  if (hiddenFailures) return `Not proven: ${plural(hiddenFailures, 'hidden test')} failed`;
  if (level === 'unknown' && (isPassing || !before)) return `Evidence unknown: ${unknownBecause}`;
  if (level === 'unknown') {
    return `Not proven: ${describeCounts(countsOf(facts, tally, proof))}${old > 0 ? ` (${old} ${were} failing before)` : ''}`;
  }
  const excused = old > 0 ? ` (${old} ${were} failing before, and ${old === 1 ? 'is' : 'are'} excused)` : '';
  if (level === 'unproven') return `Unproven: the tests pass with and without this change${excused}`;
  return `${level === 'partial' ? 'Partly proven' : 'Proven'}: ${describeCounts(countsOf(facts, tally, proof))}${excused}`;
}

function countsOf({ after, oldCode, changedExpectations, work }: Facts, tally: Tally, proof: Failure[]): Counts {
  const { fixed, added, addedCount, broken } = tally;
  const addedNames = new Set(added);
  const counted = new Set([
    ...namesOf(fixed),
    ...namesOf(changedExpectations.filter(({ extent }) => extent === 'test')),
  ]);
  const noticing = proof.filter(({ name }) => !counted.has(name));
  // Where a runner names only failures, `added` also holds old tests that were made to ask more.
  const isNew = (test: Failure): boolean =>
    after.checks[test.check]?.namesAll
      ? addedNames.has(test.name)
      : !!work?.addedTitles.some((title) => hasTitle(test, title));
  const areNew = noticing.every((failure) => failure.extent !== 'test' || isNew(failure));
  const areUnbuilt = noticing.every(({ check }) => oldCode?.checks[check]?.isUnbuilt);
  return {
    fixed,
    noticing,
    areNew,
    areUnbuilt,
    added: addedCount,
    changed: changedExpectations,
    broken: broken.length,
  };
}

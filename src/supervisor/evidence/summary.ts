import type { Doubt, Evidence, Level } from '../../core/evidence.js';
import { plural } from '../../core/text.js';
import type { Trial, Work } from '../../core/trials.js';
import type { Findings } from './examine.js';
import { type Failure, failuresBeyond, failuresOf, findTest, namesOf, notPassingIn } from './failures.js';
import { describeLines, type LineEvidence, lineEvidenceOf } from './lines.js';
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
  const gained = turnovers.reduce((sum, { gain = 0 }) => sum + Math.max(0, gain), 0);
  return {
    fixed: findFixed(before, after, oldTests).filter(({ name }) => !flaky.includes(name)),
    added,
    addedCount: Math.max(added.length, gained),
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
    return `Not proven: ${describeCounts(facts, tally, proof)}${old > 0 ? ` (${old} ${were} failing before)` : ''}`;
  }
  const excused = old > 0 ? ` (${old} ${were} failing before, and ${old === 1 ? 'is' : 'are'} excused)` : '';
  if (level === 'unproven') return `Unproven: the tests pass with and without this change${excused}`;
  return `${level === 'partial' ? 'Partly proven' : 'Proven'}: ${describeCounts(facts, tally, proof)}${excused}`;
}

function describeCounts(
  { changedExpectations }: Facts,
  { fixed, addedCount, broken }: Tally,
  proof: Failure[],
): string {
  const fixedChecks = fixed.filter(({ extent }) => extent === 'check').length;
  const counts: [number, string][] = [
    [fixed.length - fixedChecks, 'fixed'],
    [addedCount, 'added'],
    [namesOf(changedExpectations).length, 'changed on purpose'],
  ];
  const tests = counts
    .filter(([count]) => count > 0)
    .map(([count, what], index) => `${index === 0 ? plural(count, 'test') : count} ${what}`);
  const parts = [...(fixedChecks > 0 ? [`${plural(fixedChecks, 'check')} fixed`] : []), ...tests];
  if (parts.length === 0) parts.push(proof.length > 0 ? 'the new tests fail without the change' : 'no test fixed');
  return [...parts, `${broken.length || 'none'} broken`].join(', ');
}

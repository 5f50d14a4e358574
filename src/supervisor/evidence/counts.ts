// The counts in the line of evidence. A test that could not run on the old code is never said to have failed there.
import { plural } from '../../core/text.js';
import { type Failure, namesOf } from './failures.js';

export interface Counts {
  fixed: Failure[];
  /** What fails on the old code, and was neither failing at the start nor is a changed expectation. */
  noticing: Failure[];
  /** Whether each test among those is known to be new. */
  areNew: boolean;
  /** Whether a compiler refused each file and check among those. */
  areUnbuilt: boolean;
  added: number;
  changed: Failure[];
  broken: number;
}

export function describeCounts(counts: Counts): string {
  const { fixed, noticing, added, changed, broken } = counts;
  const fixedChecks = count(fixed, 'check');
  const fixedTests = fixed.length - fixedChecks;
  const parts = [
    fixedChecks > 0 && `${plural(fixedChecks, 'check')} fixed`,
    fixedTests > 0 && `${plural(fixedTests, 'test')} fixed`,
    noticing.length > 0
      ? `${describeNoticing(counts)} without the change`
      : added > 0 && `${fixedTests > 0 ? added : plural(added, 'test')} added`,
    changed.length > 0 && describeChanged(changed),
  ].filter((part) => part !== false);
  if (parts.length === 0) parts.push('no test fixed');
  return [...parts, ...(noticing.length > 0 && broken === 0 ? [] : [`${broken || 'none'} broken`])].join(', ');
}

/** Only the strongest proof is named: tests that fail, or else tests that cannot run, or else a whole check. */
function describeNoticing({ fixed, noticing, areNew, areUnbuilt, added }: Counts): string {
  const [tests, files, checks] = [count(noticing, 'test'), count(noticing, 'file'), count(noticing, 'check')];
  const fail = (some: number): string => (some === 1 ? 'fails' : 'fail');
  if (tests > 0 && !areNew) return `${plural(tests, fixed.length > 0 ? 'more test' : 'test')} ${fail(tests)}`;
  if (tests > 0)
    return `${added > tests ? `${tests} of ${added} new tests` : plural(tests, 'new test')} ${fail(tests)}`;
  if (areUnbuilt) return 'the tests do not compile';
  return files > 0 ? `${plural(files, 'test suite')} cannot run` : `${plural(checks, 'check')} ${fail(checks)}`;
}

/** Where the old tests did not even load, it is not known how many of them changed. */
function describeChanged(changed: Failure[]): string {
  const tests = namesOf(changed.filter(({ extent }) => extent === 'test')).length;
  return tests > 0 ? `${plural(tests, 'expectation')} changed` : 'old tests changed';
}

function count(failures: Failure[], extent: Failure['extent']): number {
  return failures.filter((failure) => failure.extent === extent).length;
}

// The counts in the line of evidence. A test that could not run on the old code is never said to have failed there.
import { plural } from '../../core/text.js';
import type { Failure } from './failures.js';

export interface Counts {
  fixed: Failure[];
  /** What fails on the old code, and was neither failing at the start nor is a changed expectation. */
  noticing: Failure[];
  /** Whether each test among those is known to be new. */
  areNew: boolean;
  added: number;
  changed: number;
  broken: number;
}

export function describeCounts(counts: Counts): string {
  const { fixed, noticing, areNew, added, changed, broken } = counts;
  const fixedChecks = count(fixed, 'check');
  const fixedTests = fixed.length - fixedChecks;
  const namesAdded = areNew && count(noticing, 'test') > 0;
  const parts = [
    fixedChecks > 0 && `${plural(fixedChecks, 'check')} fixed`,
    fixedTests > 0 && `${plural(fixedTests, 'test')} fixed`,
    added > 0 && !namesAdded && `${fixedTests > 0 ? added : plural(added, 'test')} added`,
    ...describeNoticing(counts),
    changed > 0 && `${plural(changed, 'expectation')} changed`,
  ].filter((part) => part !== false);
  if (parts.length === 0) parts.push('no test fixed');
  return [...parts, ...(noticing.length > 0 && broken === 0 ? [] : [`${broken || 'none'} broken`])].join(', ');
}

function describeNoticing({ noticing, areNew, added }: Counts): string[] {
  const [tests, files, checks] = [count(noticing, 'test'), count(noticing, 'file'), count(noticing, 'check')];
  const fail = (some: number): string => (some === 1 ? 'fails' : 'fail');
  const newTests = added > tests ? `${tests} of ${added} new tests` : plural(tests, 'new test');
  return [
    tests > 0 && `${areNew ? newTests : plural(tests, 'new or changed test')} ${fail(tests)}`,
    files > 0 && `${plural(files, 'test suite')} cannot run`,
    checks > 0 && `${plural(checks, 'check')} ${fail(checks)}, naming no test,`,
  ]
    .filter((part) => part !== false)
    .map((part, index) => `${part} without ${index === 0 ? 'the change' : 'it'}`);
}

function count(failures: Failure[], extent: Failure['extent']): number {
  return failures.filter((failure) => failure.extent === extent).length;
}

import type { TestOutcome } from '../../core/tests.js';
import type { CheckOutcome, Trial } from '../../core/trials.js';

/** A test or a file that failed. A check that failed without naming any is one failure, named by its command. */
export interface Failure extends Pick<TestOutcome, 'name' | 'title' | 'file'> {
  /** The check's place in the list of checks. */
  check: number;
  extent: 'test' | 'file' | 'check';
}

const indexes = new WeakMap<CheckOutcome, Map<string, TestOutcome>>();

export function findTest(outcome: CheckOutcome | undefined, name: string): TestOutcome | undefined {
  if (!outcome) return undefined;
  const index = indexes.get(outcome) ?? new Map(outcome.tests.map((test) => [test.name, test]));
  indexes.set(outcome, index);
  return index.get(name);
}

export function failuresOf({ checks }: Trial): Failure[] {
  return checks.flatMap(({ command, passed, tests }, check): Failure[] => {
    if (passed) return [];
    const named = tests.filter(({ status }) => status === 'failed');
    if (named.length === 0) return [{ check, name: command, title: command, extent: 'check' }];
    return named.map(({ name, title, file, isFile }) => ({
      check,
      name,
      title,
      file,
      extent: isFile ? 'file' : 'test',
    }));
  });
}

/** Whether the trial has this very failure. */
export function failsIn({ checks }: Trial, { check, name, extent }: Failure): boolean {
  const outcome = checks[check];
  return outcome?.passed === false && (extent === 'check' || findTest(outcome, name)?.status === 'failed');
}

/** Returns a test for whether a trial has a failure, or a wider one that kept its test from running. */
export function notPassingIn(trial: Trial): (failure: Failure) => boolean {
  const wider = failuresOf(trial).filter(({ extent }) => extent !== 'test');
  return (failure) => {
    if (failsIn(trial, failure)) return true;
    if (findTest(trial.checks[failure.check], failure.name)) return false;
    const mayHold = ({ check, file }: Failure): boolean =>
      check === failure.check && (file === undefined || failure.file === undefined || file === failure.file);
    return wider.some(mayHold);
  };
}

/** Returns a test for whether a test is known to have passed. A runner that crashes or stops early may not have reached it. */
export function passingIn(trial: Trial): (test: Failure) => boolean {
  const fails = notPassingIn(trial);
  return (test) => {
    const outcome = trial.checks[test.check];
    if (!outcome || fails(test)) return false;
    if (outcome.passed || (outcome.namesAllFailures && !failsWithoutNames(outcome))) return true;
    // The last test that is listed may be the one in which it crashed.
    const listed = findTest(outcome, test.name);
    return listed?.status === 'passed' && listed !== outcome.tests.at(-1);
  };
}

/** The failures of a trial that the other trial lacks. */
export function failuresBeyond(trial: Trial, other: Trial): Failure[] {
  const isKnown = (failure: Failure): boolean =>
    // Where the other names its failures, a check that fails without naming any has gone wrong in a new way.
    failure.extent === 'check' ? failsWithoutNames(other.checks[failure.check]) : failsIn(other, failure);
  return failuresOf(trial).filter((failure) => !isKnown(failure));
}

function failsWithoutNames(outcome: CheckOutcome | undefined): boolean {
  return outcome?.passed === false && !outcome.tests.some(({ status }) => status === 'failed');
}

/** For one row of a parametrised test, such as `test_round[3-up]` or `TestRound/#03`, a key that all its rows share. */
export function tableOf({ check, name }: Failure): string | undefined {
  const rowStart = name.endsWith(']') ? name.indexOf('[') : name.search(/\/#\d+(?:\/|$)/);
  return rowStart > 0 ? `${check} ${name.slice(0, rowStart)}` : undefined;
}

export function namesOf(items: { name: string }[]): string[] {
  return [...new Set(items.map(({ name }) => name))];
}

// What one run of the tests in an experiment shows, beside a run on the work as it is.
import type { TriedMutant } from '../core/lines.js';
import type { TestOutcome } from '../core/tests.js';
import type { CheckOutcome } from '../core/trials.js';
import { findTest } from '../supervisor/evidence/failures.js';
import type { Observed } from './lab.js';

/** The tests and files that fail in the first and not in the second. */
function newFailures({ tests }: CheckOutcome, reference: CheckOutcome | undefined): TestOutcome[] {
  return tests.filter(({ status, name }) => status === 'failed' && findTest(reference, name)?.status !== 'failed');
}

/** The tests go by their own results, since a threshold of coverage or a linter may fail the check over an edit. */
export function passesAsWell(
  { outcomes, hung }: Observed,
  references: (CheckOutcome | undefined)[],
  isNarrow = false,
): boolean {
  return (
    !hung &&
    outcomes.every((outcome, place) => {
      const reference = references[place];
      if (newFailures(outcome, reference).length > 0) return false;
      const [passed = 0, wanted = 0] = [outcome.counts?.passed, reference?.counts?.passed];
      if (wanted === 0) return outcome.passed || (reference?.passed === false && outcome.namesAllFailures);
      return isNarrow ? passed > 0 : passed >= wanted;
    })
  );
}

export function judgeMutant(observed: Observed, references: CheckOutcome[]): TriedMutant['outcome'] {
  if (observed.hung) return 'void';
  const isNoticed = observed.outcomes.some((outcome, place) => {
    const reference = references[place];
    const failures = newFailures(outcome, reference);
    if (failures.length > 0) return failures.some(({ isFile }) => !isFile);
    // Without a failure by name, all that a check says is its exit code. That may be for an error that no test caught.
    const hasRun = reference?.counts === null || (outcome.counts?.passed ?? 0) >= (reference?.counts?.passed ?? 0);
    return hasRun && reference?.passed === true && !outcome.passed;
  });
  if (isNoticed) return 'noticed';
  return passesAsWell(observed, references) ? 'survived' : 'void';
}

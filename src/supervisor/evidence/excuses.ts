import { oneLine } from '../../core/text.js';
import type { Trial } from '../../core/trials.js';
import { failsIn, failuresOf } from './failures.js';

/**
 * The places of the failing checks that `--allow-failing` excuses. Each of such a check's failures is known by name,
 * fits a pattern, and failed before the work as well. And the check is known to have run its other tests.
 */
export function findExcused(after: Trial, before: Trial | undefined, patterns: string[]): number[] {
  if (!before || patterns.length === 0) return [];
  const unexcused = failuresOf(after).filter(
    (failure) =>
      failure.extent === 'check' || !failsIn(before, failure) || !patterns.some((text) => fits(failure.name, text)),
  );
  return after.checks.flatMap(({ passed, namesAllFailures, mayStopAt }, index) =>
    !passed && namesAllFailures && mayStopAt === undefined && !unexcused.some(({ check }) => check === index)
      ? [index]
      : [],
  );
}

/** Tells a person why a check's failures cannot be excused. */
export function describeStop(step: string): string {
  return `--allow-failing cannot excuse these tests, since \`${oneLine(step, 200)}\` is not known to go on after a failing one. Give each test command as a --verify of its own, or make it go on, as with pnpm's --no-bail --no-sort.`;
}

/** A pattern is found anywhere in the name, and `*` stands for any text. */
function fits(name: string, pattern: string): boolean {
  let from = 0;
  return pattern.split('*').every((piece) => {
    const at = name.indexOf(piece, from);
    from = at + piece.length;
    return at !== -1;
  });
}

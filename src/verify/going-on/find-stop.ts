// A failing test is excused only where it cannot have kept other tests from running. The output does not show that: a
// tool that stops after one package prints a whole summary of that package. So the command has to show it.
import { mayStopEarly } from '../results/scripts.js';
import { type Step, stepsOf } from './steps.js';

/** The step of a check after which tests may be left out. Undefined if its only step is a runner that is known to go on. */
export function findStop(check: string, cwd: string): string | undefined {
  return stopAmong(stepsOf(check, cwd));
}

function stopAmong(steps: Step[]): string | undefined {
  const [first, ...later] = steps;
  if (first === undefined || later.length > 0) return first?.line;
  if (first.kind === 'packages') return first.each.map(stopAmong).find((line) => line !== undefined);
  return first.kind === 'runner' && !mayStopEarly(first.line) ? undefined : first.line;
}

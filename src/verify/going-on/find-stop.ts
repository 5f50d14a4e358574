// A failing test is excused only where it cannot have kept other tests from running. The output does not show that: a
// tool that stops after one package prints a whole summary of that package. So the command has to show it.
import { mayStopEarly, runsTests } from '../results/scripts.js';
import { type Step, stepsOf } from './steps.js';

/** The step of a check after which tests may be left out. Undefined if it ends in one runner that is known to go on. */
export function findStop(check: string, cwd: string): string | undefined {
  return stopAmong(stepsOf(check, cwd));
}

function stopAmong(steps: Step[]): string | undefined {
  const last = steps.at(-1);
  const earlier = steps.slice(0, -1).find(({ kind, line }) => kind !== 'unknown' || runsTests(line));
  if (earlier || last === undefined) return earlier?.line;
  if (last.kind === 'packages') return last.each.map(stopAmong).find((line) => line !== undefined);
  return last.kind === 'runner' && !mayStopEarly(last.line) ? undefined : last.line;
}

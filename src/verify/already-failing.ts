// Only a person knows whether a task is to mend a test that fails before it begins, so none is excused unasked.

import type { Obstacle } from '../core/obstacle.js';
import type { Settings } from '../core/settings.js';
import { oneLine } from '../core/text.js';
import { listSome } from '../report/phrases.js';
import { describeStop } from '../supervisor/evidence/excuses.js';
import type { CheckRun } from './checks.js';
import { gistOf } from './could-not-start.js';

const NAMES_SHOWN = 8;

/** For a check that fails before any work. The cause is the names of its failing tests, or else the gist of its output. */
export function describeAlreadyFailing(
  { result, outcome }: CheckRun,
  allowFailing?: Settings['allowFailing'],
): Obstacle {
  const failing = outcome.tests.filter(({ status }) => status === 'failed');
  const names = listSome(failing, NAMES_SHOWN, ({ name }) => oneLine(name, 100)).join('; ');
  const cause = names || gistOf(result.outputTail);
  if (!outcome.namesAllFailures || failing.length === 0) {
    const cure =
      'A task passes only if it mends this too. Not every failure has a name, so --allow-failing cannot excuse them.';
    return { cause, cure };
  }
  if (outcome.mayStopAt !== undefined) {
    return { cause, cure: `A task passes only if it mends these too. ${describeStop(outcome.mayStopAt)}` };
  }
  const cure = allowFailing?.length
    ? 'A task must mend those that --allow-failing does not name.'
    : "A task passes only if it mends these too. Unless that is meant, give --allow-failing '*'.";
  return { cause, cure };
}

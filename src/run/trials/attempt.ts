import { failedTrial } from '../../checker/checker.js';
import { formatDuration } from '../../core/duration.js';
import { messageOf } from '../../core/errors.js';
import type { Trial, TrialKind } from '../../core/trials.js';
import { bestEffortAsync } from '../../system/best-effort.js';
import { removeFolder } from '../../system/remove.js';
import { withTimeLimit } from '../../system/time-limit.js';
import type { RunContext } from '../live/context.js';

interface Attempt {
  kind: TrialKind;
  limitMs: number;
  /** How the trial's problem starts, if its time runs out and if it throws. */
  words: { stopped: string; failed: string };
}

/**
 * Makes a trial within its time, and then removes its copy. The run's closing does that if this process is killed. A trial
 * that cannot be made says why.
 */
export function attemptTrial(
  context: RunContext,
  { kind, limitMs, words }: Attempt,
  make: (signal: AbortSignal) => Promise<Trial>,
): Promise<Trial> {
  return withTimeLimit({ limitMs, signal: context.signal }, async (signal) => {
    try {
      return await make(signal);
    } catch (error) {
      const problem = signal.aborted
        ? `${words.stopped} after ${formatDuration(limitMs)}`
        : `${words.failed}: ${messageOf(error)}`;
      return failedTrial(kind, problem);
    } finally {
      await bestEffortAsync(removeFolder(context.folder.trials));
    }
  });
}

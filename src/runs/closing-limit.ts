import { formatDuration, SECOND } from '../core/duration.js';
import { withTimeLimit } from '../system/time-limit.js';

/** Enough for the patch of ordinary work, which a run that is cut short must still give. */
const GRACE = 10 * SECOND;

interface Limits {
  /** Epoch milliseconds, or null for none. */
  deadline: number | null;
  /** Aborts on Ctrl+C. */
  interrupt?: AbortSignal;
}

/**
 * Bounds work that goes on after the verdict. A new interrupt ends it at once. An earlier one, or the deadline,
 * leaves it a short grace. The signal's reason says which it was.
 */
export function withClosingLimit<Value>(
  { deadline, interrupt }: Limits,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const wasInterrupted = interrupt?.aborted === true;
  const timeLeft = wasInterrupted ? 0 : Math.max(0, (deadline ?? Number.POSITIVE_INFINITY) - Date.now());
  const cause = wasInterrupted ? 'the interrupt' : 'the deadline';
  return withTimeLimit(
    {
      limitMs: timeLeft + GRACE,
      onTimeout: `closing the run was cut short ${formatDuration(GRACE)} after ${cause}`,
      signal: wasInterrupted ? undefined : interrupt,
      onAbort: 'closing the run was interrupted',
    },
    work,
  );
}

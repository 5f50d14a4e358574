import { startAwakeTimer } from './awake-time.js';

/** Node fires a longer timer at once. */
export const LONGEST_TIMER = 2 ** 31 - 1;

interface TimeLimit {
  /** Time that the machine sleeps is not counted. */
  limitMs: number;
  /** The message of the error with which the work is aborted when the time is over. */
  onTimeout?: string;
  /** Aborts the work early, with its own reason. */
  signal?: AbortSignal;
  /** A message to give in place of that reason. */
  onAbort?: string;
}

/** Runs `work` with a signal that aborts when the time is over or `signal` aborts. No timer outlives the work. */
export async function withTimeLimit<Value>(
  { limitMs, onTimeout = 'the time limit was reached', signal, onAbort }: TimeLimit,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const limit = new AbortController();
  const passOn = (): void => limit.abort(onAbort === undefined ? signal?.reason : new Error(onAbort));
  const cancelTimer = startAwakeTimer(limitMs, () => limit.abort(new Error(onTimeout)));
  if (signal?.aborted) passOn();
  signal?.addEventListener('abort', passOn);
  try {
    return await work(limit.signal);
  } finally {
    cancelTimer();
    signal?.removeEventListener('abort', passOn);
  }
}

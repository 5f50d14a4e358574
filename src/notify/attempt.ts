import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, SECOND } from '../core/duration.js';
import { codeOf } from '../core/errors.js';
import { ABORTED, rethrowUnless } from '../system/expected-errors.js';
import { withTimeLimit } from '../system/time-limit.js';
import type { Attempt, Fault, Sender } from './sender.js';

const TIME_LIMIT = 5 * SECOND;
/** A Retry-After up to this long is waited out, once. A longer one is left to the watchdog. */
const SHORT_WAIT = 3 * SECOND;

type Request = Omit<Attempt, 'signal'> & { signal?: AbortSignal };

/** Sends within the time limit, and never rejects. */
export async function attemptDelivery(send: Sender, request: Request): Promise<Fault | undefined> {
  const fault = await attemptOnce(send, request);
  if (fault?.retryAfter === undefined || fault.retryAfter > SHORT_WAIT) return fault;
  const hasWaited = await sleep(fault.retryAfter, true, { signal: request.signal }).catch(rethrowUnless(ABORTED));
  return hasWaited ? attemptOnce(send, request) : fault;
}

function attemptOnce(send: Sender, request: Request): Promise<Fault | undefined> {
  return withTimeLimit({ limitMs: TIME_LIMIT, signal: request.signal }, async (signal) => {
    try {
      signal.throwIfAborted();
      return await send({ ...request, signal });
    } catch (error) {
      if (request.signal?.aborted) return { error: 'no answer yet', unreachable: true };
      if (signal.aborted) return { error: `no answer in ${formatDuration(TIME_LIMIT)}`, unreachable: true };
      // Only the code, since the message may hold the address.
      return { error: codeOf(error) ?? 'could not be reached', unreachable: true };
    }
  });
}

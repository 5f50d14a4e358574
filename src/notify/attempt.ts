import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, SECOND } from '../core/duration.js';
import { codeOf } from '../core/errors.js';
import type { Attempt, Fault, Sender } from './sender.js';

const TIME_LIMIT = 5 * SECOND;
/** A Retry-After up to this long is waited out, once. A longer one is left to the watchdog. */
const SHORT_WAIT = 3 * SECOND;

type Request = Omit<Attempt, 'signal'> & { signal?: AbortSignal };

/** Sends within the time limit, and never rejects. */
export async function attemptDelivery(send: Sender, request: Request): Promise<Fault | undefined> {
  const fault = await attemptOnce(send, request);
  if (fault?.retryAfter === undefined || fault.retryAfter > SHORT_WAIT) return fault;
  const hasWaited = await sleep(fault.retryAfter, true, { signal: request.signal }).catch(() => false);
  return hasWaited ? attemptOnce(send, request) : fault;
}

async function attemptOnce(send: Sender, request: Request): Promise<Fault | undefined> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, TIME_LIMIT);
  request.signal?.addEventListener('abort', abort);
  try {
    request.signal?.throwIfAborted();
    return await send({ ...request, signal: controller.signal });
  } catch (error) {
    if (request.signal?.aborted) return { error: 'no answer yet', unreachable: true };
    if (controller.signal.aborted) return { error: `no answer in ${formatDuration(TIME_LIMIT)}`, unreachable: true };
    // Only the code, since the message may hold the address.
    return { error: codeOf(error) ?? 'could not be reached', unreachable: true };
  } finally {
    clearTimeout(timer);
    request.signal?.removeEventListener('abort', abort);
  }
}

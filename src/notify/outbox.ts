import { DAY, formatDuration, MINUTE } from '../core/duration.js';
import { messageOf } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { Notice } from '../core/notice.js';
import { oneLine } from '../core/text.js';
import { attemptDelivery } from './attempt.js';
import type { Destination } from './destinations.js';
import type { Fault } from './sender.js';
import {
  type Delivery,
  heldUntil,
  holdUntil,
  listWaiting,
  move,
  noticeIdOf,
  readNotice,
  storeNotice,
} from './store.js';

/** Longer than any attempt: after it, the process that claimed a delivery is taken to have died. */
const CLAIM = MINUTE;
const KEPT_FOR = 7 * DAY;

export interface DeliveryReport {
  /** A destination's label for each notice that arrived. */
  delivered: string[];
  /** What did not arrive. It stays in the outbox, unless the error says otherwise. */
  failed: { label: string; error: string }[];
}

export interface FlushRequest {
  /** A folder, made when it is needed. */
  outbox: string;
  destinations: Destination[];
  env: Environment;
  signal?: AbortSignal;
}

export interface PostRequest extends FlushRequest {
  /** A notice whose key was seen before is not sent again. */
  key: string;
  notice: Notice;
}

interface Letter {
  delivery: Delivery;
  notice: Notice;
}

/** Stores the notice before it returns its promise, then sends it. It never rejects. */
export async function postNotice({ key, notice, ...request }: PostRequest): Promise<DeliveryReport> {
  const noticeId = noticeIdOf(key);
  const destinations = request.destinations.filter(({ on }) => on.includes(notice.kind));
  try {
    const ids = destinations.map(({ id }) => id);
    if (!storeNotice(request.outbox, noticeId, notice, ids)) return { delivered: [], failed: [] };
  } catch (error) {
    return sendUnstored({ ...request, destinations, key, notice }, messageOf(error));
  }
  return deliver(request, (delivery) => delivery.noticeId === noticeId);
}

/** Sends what is still undelivered, oldest first. It never rejects. */
export function flushOutbox(request: FlushRequest): Promise<DeliveryReport> {
  return deliver(request, () => true);
}

export function hasUndelivered(outbox: string): boolean {
  return listWaiting(outbox).length > 0;
}

async function deliver(request: FlushRequest, isWanted: (delivery: Delivery) => boolean): Promise<DeliveryReport> {
  const report: DeliveryReport = { delivered: [], failed: [] };
  const fail = (error: unknown): void => void report.failed.push({ label: 'outbox', error: messageOf(error) });
  try {
    const due = listWaiting(request.outbox).filter((delivery) => isWanted(delivery) && delivery.dueAt <= Date.now());
    const letters = due.flatMap((delivery) => open(delivery, report));
    letters.sort((a, b) => Date.parse(a.notice.at) - Date.parse(b.notice.at));
    await Promise.all(request.destinations.map((to) => deliverTo(to, letters, request, report).catch(fail)));
  } catch (error) {
    fail(error);
  }
  return report;
}

function open(delivery: Delivery, report: DeliveryReport): Letter[] {
  const notice = readNotice(delivery);
  if (notice && Date.now() - Date.parse(notice.at) <= KEPT_FOR) return [{ delivery, notice }];
  const error = notice ? `gave up on a notice after ${formatDuration(KEPT_FOR)}` : 'dropped an unreadable notice';
  if (move(delivery, 'dropped')) report.failed.push({ label: 'outbox', error });
  return [];
}

async function deliverTo(
  to: Destination,
  letters: Letter[],
  request: FlushRequest,
  report: DeliveryReport,
): Promise<void> {
  const { outbox, env, signal } = request;
  for (const { delivery, notice } of letters.filter((letter) => letter.delivery.destinationId === to.id)) {
    const wait = heldUntil(outbox, to.id) - Date.now();
    if (wait > 0) return record(report, to, { error: `asked to wait another ${formatDuration(wait)}` });
    const claimed = move(delivery, `due-${Date.now() + CLAIM}`);
    if (!claimed) continue;
    const fault = await attemptDelivery(to.send, { notice, id: publicIdOf(delivery.noticeId, notice), env, signal });
    if (fault?.retryAfter) holdUntil(outbox, to.id, Date.now() + Math.min(fault.retryAfter, DAY));
    move(claimed, fault ? 'due-0' : 'delivered');
    record(report, to, fault);
    if (fault?.unreachable || fault?.retryAfter) return;
  }
}

/** A full disk is just when a person needs to hear, so the notice gets its one attempt. */
async function sendUnstored(
  { key, notice, destinations, env, signal }: PostRequest,
  cause: string,
): Promise<DeliveryReport> {
  const report: DeliveryReport = { delivered: [], failed: [{ label: 'outbox', error: `nothing is kept: ${cause}` }] };
  const attempt = { notice, id: publicIdOf(noticeIdOf(key), notice), env, signal };
  await Promise.all(destinations.map(async (to) => record(report, to, await attemptDelivery(to.send, attempt))));
  return report;
}

function record(report: DeliveryReport, { label }: Destination, fault: Fault | undefined): void {
  if (fault) report.failed.push({ label, error: oneLine(fault.error) });
  else report.delivered.push(label);
}

/** Keys repeat from one outbox to the next, and a receiver hears from them all. */
function publicIdOf(noticeId: string, { project, runId, at }: Notice): string {
  return noticeIdOf(JSON.stringify([noticeId, project, runId, at]));
}

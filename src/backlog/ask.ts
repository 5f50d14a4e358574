// Brings a reply, a drop or an update to a backlog, whether it is live or not.
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { newRunId } from '../journal/folders.js';
import { refuseInsideRun } from '../landing/only-a-person.js';
import { addQuoted } from '../secrets/quoted.js';
import { BacklogIsLive } from './coordinate.js';
import { postRequest, withdrawRequest } from './inbox.js';
import { refuseContinued } from './night/succession.js';
import { isLive } from './query.js';
import type { Asked } from './schedule/events.js';
import type { BacklogState } from './schedule/state.js';
import { isKnown } from './schedule/step.js';
import { followUntil, type ReopenedBacklog, type Reopening, reopenBacklog } from './steer.js';
import { type BacklogFolder, readBacklog } from './store.js';
import { type PlannedRequest, planRequest, type Wish } from './wishes.js';

const RETRY_MS = 100;

export interface AskHost extends Pick<Reopening, 'keepsFiles'> {
  env: Environment;
  /** Ends the wait for a live backlog. A request that it has taken up is carried out all the same. */
  signal?: AbortSignal;
  /** Waits only until a live backlog has taken the request up, and not until it has carried it out. */
  detach?: boolean;
  onPlanned?(planned: PlannedRequest): void;
}

export interface Delivered {
  requestId: string;
  warnings: string[];
  /** Given if the backlog was not live. The request is in its journal, and it needs a coordinator. */
  reopened?: ReopenedBacklog;
}

export async function askBacklog(folder: BacklogFolder, wish: Wish, host: AskHost): Promise<Delivered> {
  refuseInsideRun(`backlog ${wish.kind}`, host.env);
  refuseContinued(folder);
  const planned = await planRequest(readBacklog(folder), wish, host.env);
  host.onPlanned?.(planned);
  addQuoted(folder.quoted, planned.quoted ?? []);
  const asked = { requestId: `${Date.now()}-${newRunId()}`, request: planned.request };
  const [{ requestId }, { warnings }] = [asked, planned];
  // A coordinator may end, die or begin at any moment.
  for (;;) {
    if (isLive(readBacklog(folder)) && (await askLive(folder, asked, host))) return { requestId, warnings };
    try {
      return {
        requestId,
        warnings,
        reopened: await reopenBacklog(folder, { keepsFiles: host.keepsFiles }, host.env, asked),
      };
    } catch (error) {
      if (!(error instanceof BacklogIsLive)) throw error;
      await sleep(RETRY_MS, undefined, { signal: host.signal });
    }
  }
}

/** False if the coordinator went away first. */
async function askLive(folder: BacklogFolder, asked: Asked, { signal, detach }: AskHost): Promise<boolean> {
  const { requestId } = asked;
  const isOver = (state: BacklogState): boolean => (detach ? isKnown(state, requestId) : requestId in state.answered);
  postRequest(folder, asked);
  const state = await followUntil(folder, (each) => isOver(each) || signal?.aborted === true).finally(() =>
    withdrawRequest(folder, requestId),
  );
  throwIfRefused(state, requestId);
  if (!signal?.aborted || isOver(state)) return isOver(state);
  if (isKnown(readBacklog(folder), requestId)) return true;
  throw new UsageError('interrupted before the backlog took the request up');
}

/** The branch or the task may have changed between the request and its turn. */
export function throwIfRefused({ answered }: BacklogState, requestId: string): void {
  const why = answered[requestId];
  if (why) throw new UsageError(why);
}

import type { Environment } from '../core/layout.js';
import type { Notice } from '../core/notice.js';
import { keepEnd, lastLines, oneLine } from '../core/text.js';
import { type Destination, resolveDestinations } from '../notify/destinations.js';
import { postNotice } from '../notify/outbox.js';
import { listSome } from '../report/phrases.js';
import { NOTICE_PATIENCE, reloadNotify } from '../runs/notices.js';
import { withTimeLimit } from '../system/time-limit.js';
import { headlineOf } from './report/phrases.js';
import { type BacklogResult, exitCodeOf } from './result.js';
import type { BacklogStarted } from './schedule/events.js';
import type { BacklogState } from './schedule/state.js';
import type { OpenedBacklog } from './terms.js';

const KINDS: Record<number, Notice['kind']> = { 0: 'pass', 1: 'fail' };

/** For a process that was not given the backlog's terms. */
export function destinationsOf(
  { project, config, configRef, settingsFiles }: BacklogStarted,
  env: Environment,
): Destination[] {
  const source = { project, config: config ?? null, configRef: configRef ?? null, settingsFiles };
  return resolveDestinations(reloadNotify(source, env), env).destinations;
}

/** A coordinator that only stops a backlog may have no terms. */
export function destinationsOfOpened(
  { terms }: OpenedBacklog,
  started: BacklogStarted,
  env: Environment,
): Destination[] {
  const [common] = Object.values(terms);
  return common ? resolveDestinations(common.notify, env).destinations : destinationsOf(started, env);
}

/** The one notice of a backlog. Its runs send none, but for a call that waits for an answer. */
export async function announceEnd(
  folder: OpenedBacklog,
  state: BacklogState,
  result: BacklogResult,
  env: Environment,
): Promise<void> {
  const destinations = destinationsOfOpened(folder, state.started, env);
  if (destinations.length === 0) return;
  const troubled = result.tasks.filter(({ state }) => state === 'escalated' || state === 'failed');
  const lines = listSome(troubled, 10, ({ id, state, summary }) => `${id} ${state}: ${oneLine(summary, 150)}`);
  const notice: Notice = {
    kind: KINDS[exitCodeOf(result)] ?? 'escalate',
    title: `Backlog ${oneLine(result.list, 60)}: ${headlineOf(result)}`,
    detail: [
      result.holdUp ?? [],
      keepEnd(lastLines(result.fault?.output ?? '', 8), 800) || [],
      `Branch: ${result.branch}`,
      lines,
    ]
      .flat()
      .join('\n'),
    nextStep: result.state === 'finished' ? `chaperone backlog report ${folder.id}` : result.nextStep,
    runId: null,
    project: result.project,
    at: new Date().toISOString(),
  };
  await withTimeLimit({ limitMs: NOTICE_PATIENCE }, (signal) =>
    postNotice({ destinations, env, outbox: folder.outbox, key: `ended-${state.endedAt}`, notice, signal }),
  );
}

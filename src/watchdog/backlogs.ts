import { rmSync, statSync } from 'node:fs';
import { destinationsOf } from '../backlog/notices.js';
import { isAbandoned } from '../backlog/query.js';
import type { BacklogState } from '../backlog/schedule/state.js';
import { type BacklogFolder, followBacklog, listBacklogFolders } from '../backlog/store.js';
import { stateFolder } from '../config/folders.js';
import { messageOf } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { Notice } from '../core/notice.js';
import { oneLine } from '../core/text.js';
import { KEPT_FOR } from '../journal/folders.js';
import { type DeliveryReport, flushOutbox, hasUndelivered, postNotice } from '../notify/outbox.js';
import { TITLES } from './announce.js';
import type { Finding } from './findings.js';
import type { Warn } from './inspect.js';

/** `runId` repeats the backlog's id, for programs that know only the findings of runs. */
type BacklogFinding = Finding & { backlogId: string; runId: string; project: string; task: string };

interface Look {
  findings: BacklogFinding[];
  reports: DeliveryReport[];
}

/** Finds backlogs whose coordinator died, sends what others could not deliver, and removes old ones. It never rejects. */
export async function lookAfterBacklogs(env: Environment, warn: Warn): Promise<Look> {
  const look: Look = { findings: [], reports: [] };
  for (const folder of listBacklogFolders(stateFolder(env))) {
    await lookAfter(folder, look, env).catch((error: unknown) =>
      warn(`backlog ${folder.id} cannot be looked after: ${messageOf(error)}`),
    );
  }
  return look;
}

async function lookAfter(folder: BacklogFolder, { findings, reports }: Look, env: Environment): Promise<void> {
  const read = followBacklog(folder);
  const state = read();
  if (!state) return;
  // It may have ended between the reading and the look at its process.
  const isLost = isAbandoned(state) && read() === state;
  if ((isLost || state.endedAt !== null) && statSync(folder.journal).mtimeMs < Date.now() - KEPT_FOR) {
    rmSync(folder.dir, { recursive: true, force: true });
    return;
  }
  const { outbox } = folder;
  if (hasUndelivered(outbox))
    reports.push(await flushOutbox({ outbox, destinations: destinationsOf(state.started, env), env }));
  if (!isLost) return;
  const finding = findingOf(state);
  findings.push(finding);
  const destinations = destinationsOf(state.started, env).filter(({ on }) => on.includes('watchdog'));
  if (destinations.length === 0) return;
  reports.push(
    await postNotice({ outbox, destinations, env, key: `watchdog:${finding.key}`, notice: noticeOf(finding) }),
  );
}

function findingOf({ started: { backlogId, project, list }, coordinator }: BacklogState): BacklogFinding {
  return {
    backlogId,
    runId: backlogId,
    project,
    task: list,
    kind: 'coordinator_lost',
    key: `coordinator_lost:${coordinator.pid}:${coordinator.startTime}`,
    message: 'Its coordinator died before the backlog ended, so no task starts and nothing is merged.',
    nextStep: `chaperone backlog resume ${backlogId}`,
  };
}

function noticeOf({ task, message, nextStep, project }: BacklogFinding): Notice {
  const title = `${TITLES.coordinator_lost}: ${oneLine(task, 80)}`;
  return { kind: 'watchdog', title, detail: message, nextStep, runId: null, project, at: new Date().toISOString() };
}

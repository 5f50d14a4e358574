import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../config/folders.js';
import { loadSettings } from '../config/settings.js';
import { messageOf } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { Notice } from '../core/notice.js';
import { shellQuote } from '../core/text.js';
import { resolveDestinations } from '../notify/destinations.js';
import { type DeliveryReport, flushOutbox, hasUndelivered } from '../notify/outbox.js';
import { writeAtomically } from '../system/atomic.js';
import { sha256 } from '../system/hash.js';
import type { ReportedAlarm } from './monitor.js';

const ORIGIN_FILE = 'origin.json';

/** Where a monitor's `notify` setting came from, so that the watchdog can read it again. */
export interface Origin {
  project: string;
  config?: string;
}

export function noticeFor(alarm: ReportedAlarm, database: string, monitor: string): Notice {
  const isPaused = alarm.action === 'pause';
  const resume = ['chaperone', 'monitor', database, '--name', monitor, '--send', 'resume'];
  const look = ['sqlite3', database, 'SELECT ts, tag, body FROM events ORDER BY id DESC LIMIT 20'];
  return {
    kind: 'monitor',
    title: `Pipeline ${isPaused ? 'paused' : 'needs a look'}: ${alarm.rule} ${alarm.section}`.trim(),
    detail: alarm.message,
    nextStep: (isPaused ? resume : look).map(shellQuote).join(' '),
    runId: null,
    project: database,
    at: new Date().toISOString(),
  };
}

/** Makes the outbox for one monitor of one database, and gives its path. */
export function prepareOutbox(database: string, monitor: string, origin: Origin, env: Environment): string {
  const id = sha256(`${database}\0${monitor}`).slice(0, 16);
  const outbox = join(stateFolder(env), 'monitor', id);
  mkdirSync(outbox, { recursive: true, mode: 0o700 });
  writeAtomically(join(outbox, ORIGIN_FILE), JSON.stringify(origin));
  return outbox;
}

/** Sends what any monitor could not deliver. It is for the watchdog. */
export async function flushMonitorOutboxes(env: Environment): Promise<DeliveryReport> {
  const root = join(stateFolder(env), 'monitor');
  const outboxes = (existsSync(root) ? readdirSync(root) : []).map((name) => join(root, name));
  const reports = await Promise.all(outboxes.filter(hasUndelivered).map((outbox) => flush(outbox, env)));
  return {
    delivered: reports.flatMap(({ delivered }) => delivered),
    failed: reports.flatMap(({ failed }) => failed),
  };
}

async function flush(outbox: string, env: Environment): Promise<DeliveryReport> {
  try {
    const { project, config } = JSON.parse(readFileSync(join(outbox, ORIGIN_FILE), 'utf8')) as Origin;
    const { destinations } = resolveDestinations(loadSettings({ project, config, env }).notify, env);
    return await flushOutbox({ outbox, destinations, env });
  } catch (error) {
    // With no destinations this sends nothing, and still lets old notices expire.
    await flushOutbox({ outbox, destinations: [], env });
    return { delivered: [], failed: [{ label: outbox, error: messageOf(error) }] };
  }
}

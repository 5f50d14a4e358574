import { uptime } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessIdentity } from '../core/process.js';
import { awakeNow } from '../system/awake-time.js';
import { tolerate } from '../system/expected-errors.js';
import type { ProcessEntry, ProcessTable } from './process-table.js';
import { procfsTable } from './procfs.js';
import { psTable } from './ps.js';

interface Search {
  /** An exact `NAME=value` environment entry. */
  marker: string;
  /** Pass earlier findings too: a process that has cleared its environment and left its parent has no other tie. */
  roots: ProcessIdentity[];
}

/** The process has just ended, or has become another user's. */
export const CANNOT_SIGNAL = ['ESRCH', 'EPERM'];

const POLL_MS = 10;
const KILL_WAIT_MS = 2000;

export const processTable: ProcessTable = process.platform === 'linux' ? procfsTable : psTable;

export function identify(pid: number): ProcessIdentity | undefined {
  const [entry] = processTable.list([pid]);
  return entry && !entry.isZombie ? toIdentity(entry) : undefined;
}

export function isAlive({ pid, startTime }: ProcessIdentity): boolean {
  return identify(pid)?.startTime === startTime;
}

/** In epoch milliseconds. Linux gives hundredths of a second since the boot, and `ps` a date in whole seconds. */
export function startOf({ startTime }: ProcessIdentity): number {
  return /^\d+$/.test(startTime)
    ? Date.now() - uptime() * 1000 + Number(startTime) * 10
    : Date.parse(`${startTime} UTC`);
}

export function isSuspended(pid: number): boolean {
  return processTable.list([pid])[0]?.isSuspended === true;
}

/** The live roots, the marked processes, and their descendants and the members of the sessions they lead. */
export function findProcesses({ marker, roots }: Search): ProcessIdentity[] {
  const entries = processTable.list();
  const byPid = new Map(entries.map((entry) => [entry.pid, entry]));
  const found = new Set([
    ...roots.filter(({ pid, startTime }) => byPid.get(pid)?.startTime === startTime).map(({ pid }) => pid),
    ...(marker === '' ? [] : processTable.findMarked(marker, [...byPid.keys()])),
  ]);
  // Only sessions that the run itself leads are followed: any other may be the user's own.
  const ownSession = byPid.get(process.pid)?.session;
  const followers = new Map<number, number[]>();
  for (const { pid, parent, session } of entries) {
    for (const leader of session === ownSession ? [parent] : [parent, session]) {
      const list = followers.get(leader) ?? [];
      list.push(pid);
      followers.set(leader, list);
    }
  }
  for (const pid of found) for (const follower of followers.get(pid) ?? []) found.add(follower);
  return entries.filter(({ pid, isZombie }) => found.has(pid) && !isZombie && pid !== process.pid).map(toIdentity);
}

interface Ending extends Search {
  graceMs?: number;
  /** The pid of a root that is left to the caller. What descends from it is ended. */
  spared?: number;
}

/** Asks the processes to end, kills them after the grace, and returns those that are still there. */
export async function endProcesses({ marker, roots, graceMs = 1000, spared }: Ending): Promise<ProcessIdentity[]> {
  const sparedRoots = roots.filter(({ pid }) => pid === spared);
  const killAt = awakeNow() + graceMs;
  const asked = new Set<string>();
  let left = roots;
  // One empty scan proves little: a process may have forked and exited while it ran.
  for (let emptyScans = 0; emptyScans < 2; ) {
    left = findProcesses({ marker, roots: [...sparedRoots, ...left] }).filter(({ pid }) => pid !== spared);
    emptyScans = left.length === 0 ? emptyScans + 1 : 0;
    const overdueMs = awakeNow() - killAt;
    for (const target of left) {
      const key = `${target.pid} ${target.startTime}`;
      if (overdueMs >= 0) send(target, ['SIGKILL']);
      else if (!asked.has(key)) send(target, ['SIGTERM', 'SIGCONT']);
      asked.add(key);
    }
    if (left.length > 0) await sleep(POLL_MS);
    if (overdueMs > KILL_WAIT_MS) break;
  }
  return left.filter(isAlive);
}

function send(target: ProcessIdentity, signals: NodeJS.Signals[]): void {
  for (const signal of signals) if (isAlive(target)) tolerate(CANNOT_SIGNAL, () => process.kill(target.pid, signal));
}

function toIdentity({ pid, startTime }: ProcessEntry): ProcessIdentity {
  return { pid, startTime };
}

/**
 * `pid` is that of a child of ours that was started in a group of its own. Call it no later than the child's exit,
 * because the number of an empty group can be used again.
 */
export function killGroup(pid: number): void {
  tolerate(CANNOT_SIGNAL, () => process.kill(-pid, 'SIGKILL'));
}

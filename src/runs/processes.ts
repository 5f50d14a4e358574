import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../core/layout.js';
import type { ProcessIdentity } from '../core/process.js';
import type { RunFolder } from '../journal/folders.js';
import { endProcesses, findProcesses, identify, processTable, startOf } from '../process/processes.js';
import { writeAtomically } from '../system/atomic.js';
import { bestEffort } from '../system/best-effort.js';
import { ifExists } from '../system/expected-errors.js';

/** `RUN` marks every process of a run, `AGENT` those that go when the agent is restarted, and `CHECK` those that go after a check. */
type Mark = 'RUN' | 'AGENT' | 'CHECK';

// The id is in the name, so that a run inside a run keeps the outer one's mark.
const markerName = (mark: Mark, { id }: RunFolder): string => `CHAPERONE_${mark}_${id}`;
const markerOf = (mark: Mark, folder: RunFolder): string => `${markerName(mark, folder)}=1`;
const sightingsFile = (folder: RunFolder): string => join(folder.dir, 'processes.json');

export function marked(env: Environment, mark: Mark, folder: RunFolder): Environment {
  return { ...env, [markerName(mark, folder)]: '1' };
}

export function isInsideRun(env: Environment): boolean {
  return Object.keys(env).some((name) => name.startsWith('CHAPERONE_RUN_'));
}

/** Keeps sight of a run's processes, on disk too, so that they can be ended after the supervisor's death. */
export interface ProcessTracker {
  add(pid: number): ProcessIdentity | undefined;
  scan(): ProcessIdentity[];
}

export function createProcessTracker(folder: RunFolder): ProcessTracker {
  let known: ProcessIdentity[] = [];
  function remember(processes: ProcessIdentity[]): void {
    const text = JSON.stringify(processes);
    if (text !== JSON.stringify(known)) bestEffort(() => writeAtomically(sightingsFile(folder), text));
    known = processes;
  }
  return {
    add(pid): ProcessIdentity | undefined {
      const identity = identify(pid);
      if (identity) remember([...known, identity]);
      return identity;
    },
    scan(): ProcessIdentity[] {
      remember(findProcesses({ marker: markerOf('RUN', folder), roots: known }));
      return known;
    },
  };
}

export function readSightings(folder: RunFolder): ProcessIdentity[] {
  try {
    return ifExists(() => JSON.parse(readFileSync(sightingsFile(folder), 'utf8')) as ProcessIdentity[]) ?? [];
  } catch (error) {
    // A power cut can leave the file empty. The processes still carry their mark.
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

/** Gives the processes that could not be ended. */
export function killMarkedProcesses(
  mark: Mark,
  folder: RunFolder,
  roots: ProcessIdentity[],
): Promise<ProcessIdentity[]> {
  return endProcesses({ marker: markerOf(mark, folder), roots });
}

/**
 * Ends what the agent's commands have left running since before `time`, with all that it has started. The agent's own
 * helpers, such as its MCP servers, are spared: they share its session, while each command gets a new one.
 */
export async function endLeftovers(
  folder: RunFolder,
  agent: ProcessIdentity | undefined,
  time: number,
): Promise<number> {
  const pids = findProcesses({ marker: markerOf('AGENT', folder), roots: agent ? [agent] : [] }).map(({ pid }) => pid);
  const roots = processTable
    .list(pids)
    .filter((entry) => entry.pid !== agent?.pid && entry.session !== agent?.pid && startOf(entry) < time);
  if (roots.length > 0) await endProcesses({ marker: '', roots });
  return roots.length;
}

import type { ProcessIdentity } from '../core/process.js';
import type { RunFolder } from '../journal/folders.js';
import type { ProcessEntry } from '../process/process-table.js';
import { processTable } from '../process/processes.js';
import { findMarkedAmong, withoutHelpers } from './processes.js';

const MOST_ROUNDS = 4;

/**
 * Returns a test of whether a process of the run is alive besides the agent. It looks only at the processes that are new
 * since it last did. The agent's helpers, such as its MCP servers, count only if asked for.
 * In a sandbox, a process that has shed its mark and its parent falls to the holder, and is found as its child.
 */
export function watchLeftovers(
  folder: RunFolder,
  holder: () => number | undefined,
): (agent: ProcessIdentity | undefined, withHelpers: boolean) => boolean {
  let foreign = new Set<number>();
  let family = new Set<number>();

  /** Undefined if a new process ended before it was looked at, since it may have started another. */
  function listFamily(agent: ProcessIdentity | undefined): ProcessEntry[] | undefined {
    const all = processTable.listPids();
    const pids = all.filter((pid) => !foreign.has(pid) && pid !== process.pid);
    const fresh = pids.filter((pid) => !family.has(pid));
    const marked = findMarkedAmong(folder, fresh);
    const entries = processTable.list(pids);
    const orphans = entries.filter(({ parent }) => parent === holder()).map(({ pid }) => pid);
    family = new Set([...pids.filter((pid) => family.has(pid) || pid === agent?.pid), ...marked, ...orphans]);
    for (const member of family) {
      for (const { pid, parent, session } of entries) if (parent === member || session === member) family.add(pid);
    }
    foreign = new Set(all.filter((pid) => !family.has(pid)));
    return entries.length < pids.length
      ? undefined
      : entries.filter(({ pid, isZombie }) => family.has(pid) && !isZombie);
  }

  return (agent, withHelpers) => {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const members = listFamily(agent);
      if (members)
        return (withHelpers ? members : withoutHelpers(members, folder, agent)).some(({ pid }) => pid !== agent?.pid);
    }
    return true;
  };
}

import { stateFolder } from '../config/folders.js';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { listRuns } from '../journal/overview.js';
import { identify, processTable } from '../process/processes.js';
import { isInsideRun, readSightings } from '../runs/processes.js';

/**
 * Throws if this process belongs to a run. `action` is a command, or a tool of the MCP server.
 * The policy refuses such a command before it starts; this also stops one
 * that a script or a test starts. A process can clear its environment, so its ancestors are looked at too.
 */
export function refuseInsideRun(action: string | { tool: string }, env: Environment): void {
  if (!isInsideRun(env) && !descendsFromRun(env)) return;
  throw new UsageError(
    typeof action === 'string'
      ? `only a person may run \`chaperone ${action}\`, and this process belongs to a supervised run`
      : `this server was started inside a supervised run, so it refuses ${action.tool}`,
  );
}

function descendsFromRun(env: Environment): boolean {
  const members = listRuns(stateFolder(env))
    .filter(({ overview }) => overview.status.state !== 'ended')
    .flatMap(({ folder }) => readSightings(folder));
  if (members.length === 0) return false;
  for (let pid = process.pid; pid > 1; pid = processTable.list([pid])[0]?.parent ?? 0) {
    const startTime = identify(pid)?.startTime;
    if (members.some((member) => member.pid === pid && member.startTime === startTime)) return true;
  }
  return false;
}

// Where a backlog's coordinator and its workers meet. This file loads nothing of Temporal's.
import { parseDuration, SECOND } from '../../core/duration.js';
import { UsageError } from '../../core/errors.js';
import type { Environment } from '../../core/layout.js';
import type { DurationInput } from '../../core/settings.js';
import { oneLine } from '../../core/text.js';

/** It is stored in the backlog's journal, so it holds no key. */
export interface Fleet {
  address: string;
  namespace: string;
  taskQueue: string;
  /** The name of the git remote over which code travels. */
  remote: string;
  /** How long a worker may be silent before its job is lost, in milliseconds. */
  heartbeatTimeout: number;
}

export interface FleetInput {
  /** The Temporal server, as `HOST:PORT`. */
  temporal?: string;
  remote?: string;
  heartbeatTimeout?: DurationInput;
}

/** The shortest time between two heartbeats of a job. */
export const HEARTBEAT_INTERVAL = SECOND;
const SHORTEST_TIMEOUT = 3 * HEARTBEAT_INTERVAL;
const ADDRESS = /^(?:[\w.-]+|\[[\da-f:.]+\])(?::\d{1,5})?$/i;

/** Undefined for a backlog on this machine. */
export function chooseFleet({ temporal, ...input }: FleetInput, env: Environment): Fleet | undefined {
  if (temporal !== undefined) return fleetOf({ ...input, temporal }, env);
  if (input.remote === undefined && input.heartbeatTimeout === undefined) return undefined;
  throw new UsageError('--remote and --heartbeat-timeout need --temporal');
}

export function fleetOf(input: FleetInput & { temporal: string }, env: Environment): Fleet {
  const { temporal: address, remote = 'origin', heartbeatTimeout = '60s' } = input;
  if (!ADDRESS.test(address)) throw new UsageError('--temporal: expected HOST:PORT, such as localhost:7233');
  const timeout = typeof heartbeatTimeout === 'number' ? heartbeatTimeout : parseDuration(heartbeatTimeout);
  if (timeout === undefined || timeout < SHORTEST_TIMEOUT) {
    throw new UsageError(`--heartbeat-timeout: expected 3s or more, and got "${oneLine(String(heartbeatTimeout))}"`);
  }
  return {
    address,
    remote,
    heartbeatTimeout: timeout,
    namespace: env.TEMPORAL_NAMESPACE || 'default',
    taskQueue: env.TEMPORAL_TASK_QUEUE || 'chaperone',
  };
}

/** No agent or check may see these: whoever has the server's key can give work to every worker. */
export function isTemporalVariable(name: string): boolean {
  return name.startsWith('TEMPORAL_');
}

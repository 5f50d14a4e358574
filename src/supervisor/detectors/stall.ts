import { MINUTE, SECOND } from '../../core/duration.js';
import type { State } from '../state.js';

/** Compaction is silent for about a minute. One that takes this long has hung. */
const COMPACTION_LIMIT = 10 * MINUTE;

/** However short the stall timeout, Claude Code gets this long to start on a busy machine. */
const START_LIMIT = 20 * SECOND;

/** How long the agent has made no progress that it owes. A tool inside its own timeout owes none. */
export function silence({ clock, lastProgress, lanes, agent, everHeard }: State): number {
  const excusedUntil = Math.max(
    lastProgress + (agent.compacting ? COMPACTION_LIMIT : everHeard ? 0 : START_LIMIT),
    ...lanes.map(({ busyUntil }) => busyUntil),
  );
  return Math.max(0, clock - excusedUntil);
}

export function waitsForPerson({ held, parked, lanes }: State): boolean {
  return held.length + parked.length > 0 || lanes.some(({ reply }) => reply.some(({ fate }) => fate === 'asked'));
}

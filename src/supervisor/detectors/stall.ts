import { MINUTE, SECOND } from '../../core/duration.js';
import type { State } from '../state.js';

/** Compaction is silent for about a minute. One that takes this long has hung. */
const COMPACTION_LIMIT = 10 * MINUTE;

/** However short the stall timeout, the agent gets this long to start on a busy machine. */
const START_LIMIT = 20 * SECOND;

/** How long the agent has made no progress that it owes. */
export function silence(state: State): number {
  const { lastProgress, agent, everHeard } = state;
  return idleTime(state, lastProgress + (agent.compacting ? COMPACTION_LIMIT : everHeard ? 0 : START_LIMIT));
}

/** The time since a moment, or since the last running tool's own timeout if that is later. */
export function idleTime({ clock, lanes }: State, since: number): number {
  return Math.max(0, clock - Math.max(since, ...lanes.map(({ busyUntil }) => busyUntil)));
}

export function waitsForPerson({ held, queued, paused, lanes }: State): boolean {
  const isAsked = lanes.some(({ reply }) => reply.some(({ fate }) => fate === 'asked'));
  return held.length > 0 || (paused && queued.length > 0) || isAsked;
}

/** The agent waits for a person or for the supervisor, so it owes no progress. */
export function isKeptWaiting(state: State): boolean {
  return waitsForPerson(state) || state.queued.length > 0;
}

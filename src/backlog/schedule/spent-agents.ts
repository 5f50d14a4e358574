// What one run has found out about an agent's account holds for the runs that follow.

import { AGENT_NAMES, type AgentName } from '../../core/agent-names.js';
import { MINUTE } from '../../core/duration.js';
import type { Takeover } from '../../core/who-worked.js';
import type { BacklogEvent, JobEnding } from './events.js';
import type { BacklogState } from './state.js';

/** Nothing tells when a provider is back, so a run tries it again after this long. */
export const OUTAGE_PAUSE = 15 * MINUTE;

export function takeoversOf(ending: JobEnding): Takeover[] {
  return (ending.kind === 'ended' && ending.digest.agents?.takeovers) || [];
}

/** Credit and a sign-in need a person, so that agent stays out until the backlog is resumed. */
export function setAside(takeover: Takeover, now: number): BacklogEvent {
  const { cause, resetAt } = takeover;
  const until = resetAt !== null ? Date.parse(resetAt) : cause === 'outage' ? now + OUTAGE_PAUSE : null;
  return { type: 'agent_set_aside', takeover, until };
}

export function listSpent({ setAside }: BacklogState, now: number): AgentName[] {
  return AGENT_NAMES.filter((name) => setAside[name] && (setAside[name].until ?? Number.POSITIVE_INFINITY) > now);
}

// Which agent has which job in one run.

import { type AgentName, DEFAULT_AGENT } from './agent-names.js';
import { UsageError } from './errors.js';
import type { Settings } from './settings.js';

export interface Lineup<Member = AgentName> {
  /** It starts the work. */
  lead: Member;
  /** It takes over when the lead cannot go on. */
  standIn?: Member;
  /** An earlier run has found it unable to work. */
  isStandInSpent?: boolean;
  /** Left out, the agent that did the work also reviews it, if there is a review. */
  reviewer?: Member;
}

export function hasReview({ review, reviewModel, reviewAgent }: Settings): boolean {
  return review ?? (reviewModel ?? reviewAgent) !== undefined;
}

/** `preferred` leads if the settings name it for the work, unless it is `spent` and the other is not. */
export function lineupOf(settings: Settings, preferred?: AgentName, spent: AgentName[] = []): Lineup {
  const { agent = DEFAULT_AGENT, fallbackAgent, reviewAgent } = settings;
  if (fallbackAgent === agent) {
    throw new UsageError(`--fallback-agent: ${agent} does the work already, and cannot stand in for itself`);
  }
  const reviewer = hasReview(settings) ? reviewAgent : undefined;
  if (fallbackAgent === undefined) return { lead: agent, reviewer };
  const [first, second] = preferred === fallbackAgent ? [fallbackAgent, agent] : [agent, fallbackAgent];
  const isPassedOver = spent.includes(first) && !spent.includes(second);
  const [lead, standIn] = isPassedOver ? [second, first] : [first, second];
  return { lead, standIn, isStandInSpent: spent.includes(standIn), reviewer };
}

/** Whether the user has named an agent for a job beside the lead's. */
export function hasSecondRole({ standIn, reviewer }: Lineup<unknown>): boolean {
  return standIn !== undefined || reviewer !== undefined;
}

/** Each agent that the run may start, the lead first. */
export function membersOf({ lead, standIn = lead, reviewer = lead }: Lineup): AgentName[] {
  return [...new Set([lead, standIn, reviewer])];
}

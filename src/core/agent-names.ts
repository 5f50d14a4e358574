/** The agents that Chaperone can supervise. */
export const AGENT_NAMES = ['claude', 'codex'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

/** It works unless the settings name another. The runs that earlier releases stored are all its own. */
export const DEFAULT_AGENT: AgentName = 'claude';

/** Which agent has which job. */
export interface AgentRoles {
  /** Left out, it is `DEFAULT_AGENT`. */
  agent?: AgentName;
  /** Takes over when the first one's account is spent, or its provider stays down. */
  fallbackAgent?: AgentName;
  /** Left out, the agent that did the work also reviews it. */
  reviewAgent?: AgentName;
}

/** Each agent that a run on these settings may start, the first one first. */
export function agentsOf({ agent = DEFAULT_AGENT, fallbackAgent, reviewAgent }: AgentRoles): AgentName[] {
  return [...new Set([agent, fallbackAgent ?? agent, reviewAgent ?? agent])];
}

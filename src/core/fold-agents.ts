import { type AgentName, DEFAULT_AGENT } from './agent-names.js';
import type { JournalEvent, Started } from './events.js';
import type { Agents } from './who-worked.js';

/** Fields of a run's view. */
export interface AgentsView {
  agents: Agents;
  isReviewing?: boolean;
  /** The agent that was last started to review. */
  reviewer?: AgentName;
}

export function agentsAtStart({ lead = DEFAULT_AGENT, authors = [] }: Started): Agents {
  return { last: lead, worked: authors, takeovers: [], reviewed: null };
}

export function changeOfAgents(
  { agents, isReviewing, reviewer }: AgentsView,
  event: JournalEvent,
): Partial<AgentsView> {
  switch (event.type) {
    case 'agent_started': {
      const { name = DEFAULT_AGENT } = event;
      return isReviewing ? { reviewer: name } : { agents: { ...agents, last: name } };
    }
    case 'call':
    case 'stop': {
      const { last, worked } = agents;
      if (isReviewing || worked.at(-1) === last) return {};
      return { agents: { ...agents, worked: [...worked.filter((name) => name !== last), last] } };
    }
    case 'taken_over':
      return { agents: { ...agents, takeovers: [...agents.takeovers, event.takeover] } };
    case 'reviewed':
      return { agents: { ...agents, reviewed: reviewer ?? agents.last } };
    default:
      return {};
  }
}

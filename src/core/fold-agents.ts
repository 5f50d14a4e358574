// Which agent did what in a run, and whose conversation it has.

import { DEFAULT_AGENT } from './agent-names.js';
import type { JournalEvent, Started } from './events.js';
import type { RunView } from './fold.js';
import type { Agents } from './lineup.js';

export function agentsAtStart({ lead = DEFAULT_AGENT, authors = [] }: Started): Agents {
  return { last: lead, worked: authors, takeovers: [], reviewed: null };
}

export function changeOfAgents({ agents, isReviewing, reviewer }: RunView, event: JournalEvent): Partial<RunView> {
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

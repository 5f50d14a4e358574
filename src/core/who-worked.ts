// Which agent did what in a run.

import { type AgentName, DEFAULT_AGENT } from './agent-names.js';

/** Why an agent gave way, and how to say that. */
export const TAKEOVER_CAUSES = {
  billing: 'no credit',
  authentication: 'sign-in refused',
  usage_limit: 'usage limit',
  outage: 'provider down',
} as const;

export interface Takeover {
  from: AgentName;
  to: AgentName;
  cause: keyof typeof TAKEOVER_CAUSES;
  /** When the usage limit resets. Null for any other cause. */
  resetAt: string | null;
}

export interface Agents {
  /** The one whose conversation a resume goes on with. */
  last: AgentName;
  /** Those that made a call or gave an answer, here or in a run that this one resumes. The latest is last. */
  worked: AgentName[];
  takeovers: Takeover[];
  /** The one that gave the last review. */
  reviewed: AgentName | null;
}

/** Where the default agent did it all, no report needs to name it. */
export function isDefaultAlone({ last, worked, takeovers, reviewed }: Agents): boolean {
  return takeovers.length === 0 && [last, ...worked, reviewed ?? last].every((name) => name === DEFAULT_AGENT);
}

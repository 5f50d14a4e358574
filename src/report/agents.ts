import { type AgentName, DEFAULT_AGENT } from '../core/agent-names.js';
import { type Agents, isDefaultAlone, TAKEOVER_CAUSES, type Takeover } from '../core/who-worked.js';
import { profileOf } from '../profiles/profiles.js';

export function titleOf(name: AgentName = DEFAULT_AGENT): string {
  return profileOf(name).title;
}

export function describeTakeover({ from, to, cause }: Takeover): string {
  return `${titleOf(to)} took over from ${titleOf(from)} (${TAKEOVER_CAUSES[cause]})`;
}

/** Which agent did what, in one line. Null where the default agent did it all. */
export function describeAgents(agents: Agents | null | undefined): string | null {
  if (!agents || isDefaultAlone(agents)) return null;
  const { last, worked, takeovers, reviewed } = agents;
  const parts = [
    worked.length > 0 && `${worked.map((name) => titleOf(name)).join(' and ')} worked`,
    ...takeovers.map(describeTakeover),
    reviewed && `${titleOf(reviewed)} reviewed`,
  ];
  return parts.filter(Boolean).join('; ') || titleOf(last);
}

import type { Adapter } from '../agent/adapter.js';
import type { ConfigureAgent } from '../agent/contract.js';
import { CLAUDE_CODE_ADAPTER } from '../claude/adapter.js';
import { checkClaudeArguments } from '../claude/command-line.js';
import { type AgentName, type AgentRoles, agentsOf } from '../core/agent-names.js';
import type { Settings } from '../core/settings.js';

/** Only the default agent's adapter is loaded at the start. */
const ADAPTERS: Record<AgentName, () => Promise<Adapter>> = {
  claude: async () => CLAUDE_CODE_ADAPTER,
  codex: async () => (await import('../codex/adapter.js')).CODEX_ADAPTER,
};

export const adapterOf = (name: AgentName): Promise<Adapter> => ADAPTERS[name]();

export const configureAdapter: ConfigureAgent = async (commission) =>
  (await adapterOf(commission.name)).configure(commission);

/** One for each agent that a run on these settings may start. */
export const adaptersOf = (roles: AgentRoles): Promise<Adapter[]> => Promise.all(agentsOf(roles).map(adapterOf));

/** Throws a `UsageError` for an argument that may not be passed on to an agent. */
export function checkAgentArguments(settings: Settings): void {
  checkClaudeArguments(settings.claudeArg);
}

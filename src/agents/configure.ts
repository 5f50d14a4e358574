import type { ConfigureAgent } from '../agent/contract.js';
import { configureClaudeCode } from '../claude/agent.js';
import type { AgentName } from '../core/agent-names.js';

/** Only the default agent's adapter is loaded at the start. */
const ADAPTERS: Record<AgentName, ConfigureAgent> = {
  claude: configureClaudeCode,
  codex: async (commission) => (await import('../codex/agent.js')).configureCodex(commission),
};

export const configureAdapter: ConfigureAgent = (commission) => ADAPTERS[commission.name](commission);

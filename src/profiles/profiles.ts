// The one way to what is known of each agent. Nothing else imports a single profile.

import type { AgentName } from '../core/agent-names.js';
import { CLAUDE_CODE } from './claude/profile.js';
import { CODEX } from './codex/profile.js';
import type { Profile } from './profile.js';

const PROFILES: Record<AgentName, Profile> = { claude: CLAUDE_CODE, codex: CODEX };

export const profileOf = (name: AgentName): Profile => PROFILES[name];

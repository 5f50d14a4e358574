import type { AgentHost, Conversation } from '../agent/contract.js';
import { manageSessions } from '../agent/sessions.js';
import { type Installation, startSession } from './session.js';
import { createUsageMeter } from './usage.js';

/** Codex through all its restarts in one run. */
export function createConversation(installation: Installation, host: AgentHost): Conversation {
  const usage = createUsageMeter();
  const { conversation, current } = manageSessions(host, {
    start: (given) => startSession(installation, host, given, usage),
  });
  return { ...conversation, poll: () => current()?.poll(), takeUsage: usage.take };
}

import { asFields, type Fields } from '../core/fields.js';
import type { Gate } from './gate.js';

/** Answers what the app server would ask a person. None of these answers lets a call go unjudged. */
export function answerRequest(method: string, params: Fields, gate: Gate): Fields | undefined {
  switch (method) {
    case 'item/commandExecution/requestApproval':
    case 'item/fileChange/requestApproval':
      return { decision: gate.approve(params) ? 'accept' : 'decline' };
    case 'mcpServer/elicitation/request': {
      // Codex asks in this way whether a tool may be called. A server's own questions need a person.
      const isApproval = asFields(params._meta).codex_approval_kind === 'mcp_tool_call';
      return { action: isApproval && gate.approveTool() ? 'accept' : 'decline', content: null, _meta: null };
    }
    default:
      return undefined;
  }
}

import type { Call } from '../core/call.js';
import type { Decision } from '../core/decision.js';
import type { Surroundings } from '../shell/places.js';
import { conductOf, type Reader, restrictToReading } from './conduct.js';
import { judge } from './judge.js';
import type { Policy } from './policy.js';

const LIST_WRITER: Reader = {
  rule: 'built in: backlog plan',
  reason:
    'This run may only read files, as far as the policy allows. Give the list in your last message, and Chaperone writes the file.',
};

/** The agent of `backlog plan` reads as the policy allows, and does nothing else. A sandbox loosens none of that. */
export function judgeListWriter(policy: Policy, call: Call, context: Surroundings): Decision {
  const surroundings = { ...context, sandbox: undefined };
  const decision = judge(policy, call, surroundings);
  if (decision.decision !== 'deny') return restrictToReading(decision, conductOf(call, surroundings), LIST_WRITER);
  // The policy's advice for a call that no rule matches is to write a script or to run the project's own.
  return decision.unmatched ? { ...decision, ...LIST_WRITER, unmatched: false } : decision;
}

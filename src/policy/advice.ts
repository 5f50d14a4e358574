import type { Action } from '../core/decision.js';
import type { Part } from './parts.js';
import type { Kind } from './shell/effects.js';

export const RULE_REASONS: Record<Action, string> = {
  allow: 'The policy allows it.',
  deny: 'The policy forbids this. Reach the goal another way, or say in your last message that it is needed.',
  escalate: 'This needs the approval of a person.',
};

const WAYS_ROUND: Partial<Record<Kind, string>> = {
  'inline-code': 'Put the code in a script file in the project, and run that file.',
  'fetched-package': "Add the package to the project's dependencies, and run the installed binary.",
};

/** Why the default refused a part, and what to do instead. */
export function unmatchedReason(part: Part, action: Action): string {
  if (action === 'allow') return 'No rule matches, and the policy allows by default.';
  if (action === 'escalate') return 'No rule allows this, so it needs the approval of a person.';
  const wayRound =
    part.type === 'command' ? part.command.kinds.map((kind) => WAYS_ROUND[kind]).find(Boolean) : undefined;
  return `No rule allows this. ${wayRound ?? "Use the project's own tools and scripts, or say in your last message that it is needed."}`;
}

export function unknownReason(why: string): string {
  return `What this does cannot be known before it runs: ${why}. Spell it out with plain names and paths, and without that setting if it is one.`;
}

export function unparsedReason(why: string): string {
  return `This call cannot be judged: ${why}. Mend it, or split it into simpler calls.`;
}

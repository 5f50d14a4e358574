import { distinctRules, type NewRule } from '../../core/allow-rule.js';
import type { Call } from '../../core/call.js';
import { UsageError } from '../../core/errors.js';
import { MASKED } from '../../core/mask.js';
import type { Surroundings } from '../../shell/places.js';
import { judge, judgeWith } from '../judge.js';
import type { Ruling } from '../part-rulings.js';
import type { Policy } from '../policy.js';
import { cautionFor, narrowestRule } from './narrowest.js';

/** What it takes to allow one call. With no rules and no obstacle, the policy allows it already. */
export interface Offer {
  rules: NewRule[];
  /** The rules of the policy that the new ones would overrule. Empty where only the default refuses the call. */
  overrules: string[];
  /** What the rules let through beyond the call itself. */
  cautions: string[];
  /** Why no rule is offered. */
  obstacle: string | null;
}

/** A policy, and what it would be with more `allow` rules. */
export interface Extensible {
  policy: Policy;
  withRules(rules: NewRule[]): Policy;
}

/** More rules than this are too many to read before saying yes. */
const MAX_RULES = 12;

/** Rules are offered only if the call, judged again with them in place, is allowed. */
export function offerFor(call: Call, { policy, withRules }: Extensible, context: Surroundings): Offer {
  let offer: Offer | undefined;
  const { rule } = judgeWith(policy, call, context, (rulings, places) => {
    const refusals = rulings.filter(({ action }) => action !== 'allow');
    const rules = distinctRules(refusals.flatMap(({ part }) => narrowestRule(part, places) ?? []));
    const obstacle = obstacleAmong(refusals, rulings) ?? obstacleIn(rules);
    const overrules = [...new Set(refusals.filter(({ by }) => by === 'rule').map((refusal) => refusal.rule))];
    const cautions = [...new Set(refusals.flatMap(({ part }) => cautionFor(part) ?? []))];
    offer = obstacle ? noOffer(obstacle) : { rules, overrules, cautions, obstacle: null };
    return rulings;
  });
  if (offer === undefined) return noOffer(`No policy can lift this refusal (${rule}).`);
  if (offer.obstacle) return offer;
  try {
    const again = judge(offer.rules.length > 0 ? withRules(offer.rules) : policy, call, context);
    return again.decision === 'allow' ? offer : noOffer(`No narrow rule can overrule this: ${again.rule}.`);
  } catch (error) {
    if (error instanceof UsageError) return noOffer(error.message);
    throw error;
  }
}

function noOffer(obstacle: string): Offer {
  return { rules: [], overrules: [], cautions: [], obstacle };
}

function obstacleAmong(refusals: Ruling[], rulings: Ruling[]): string | undefined {
  const builtIn = refusals.find((refusal) => refusal.builtIn);
  if (builtIn) return `No policy can lift this refusal (${builtIn.rule}).`;
  // `tool: Bash` would allow far more than this call.
  const wholeTool = rulings.length > 1 && refusals.find(({ part }) => part.type === 'tool');
  return wholeTool ? `The policy refuses the whole tool (${wholeTool.rule}).` : undefined;
}

function obstacleIn(rules: NewRule[]): string | undefined {
  if (rules.some(({ pattern }) => pattern.includes(MASKED))) return 'It holds a secret, which must not go in a policy.';
  return rules.length > MAX_RULES ? `It would take ${rules.length} rules. Write a wider one by hand.` : undefined;
}

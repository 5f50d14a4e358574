import type { Call } from '../core/call.js';
import type { Decision } from '../core/decision.js';
import { messageOf } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { type Places, placesOf, type Surroundings } from '../shell/places.js';
import { unparsedReason } from './advice.js';
import type { Ruling } from './part-rulings.js';
import { changesFiles } from './parts.js';
import type { Policy } from './policy.js';
import { rulingsOf, showPart } from './rulings.js';
import { loosenInSandbox } from './sandboxed.js';

/** What a policy says of a call. It runs nothing and never throws: what cannot be judged is denied. */
export function judge(policy: Policy, call: Call, context: Surroundings): Decision {
  return judgeWith(policy, call, context, (rulings) => rulings);
}

/** Lets a stage of the run amend the rulings before the gravest of them decides. */
export function judgeWith(
  policy: Policy,
  call: Call,
  context: Surroundings,
  amend: (rulings: Ruling[], places: Places) => Ruling[],
): Decision {
  try {
    const places = placesOf(context);
    const rulings = loosenInSandbox(policy, call, rulingsOf(policy, call, places), places);
    return decisionOf(amend(rulings, places), places);
  } catch (error) {
    const reason = unparsedReason(oneLine(messageOf(error)));
    return { decision: 'deny', rule: 'built in: unreadable call', part: '', reason, unmatched: false, writes: false };
  }
}

/** A denied part, then an escalated part, then what cannot be known, then an unmatched part, then allow. */
function gravityOf({ action, by, isPassedOn, part }: Ruling): number {
  if (part.type === 'unparsed' || (by === 'rule' && action === 'deny')) return 6;
  if (by === 'rule' && action === 'escalate') return 5;
  if (by === 'unknown') return 4;
  if (by === 'default') return action === 'allow' ? 2 : 3;
  return isPassedOn ? 0 : 1;
}

function decisionOf(rulings: Ruling[], places: Places): Decision {
  const writes = rulings.some(({ part }) => changesFiles(part));
  const [first] = rulings;
  if (first === undefined) {
    return { decision: 'allow', rule: 'none needed', part: '', reason: 'It runs nothing.', unmatched: false, writes };
  }
  const { action, by, rule, reason, part } = rulings.reduce((a, b) => (gravityOf(b) > gravityOf(a) ? b : a), first);
  return {
    decision: action,
    rule,
    part: oneLine(showPart(part, places).slice(0, 2000), 300),
    reason,
    unmatched: by !== 'rule' && part.type !== 'unparsed',
    writes,
  };
}

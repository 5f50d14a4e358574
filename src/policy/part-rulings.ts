import type { Action } from '../core/decision.js';
import { oneLine } from '../core/text.js';
import { type Access, type Command, showCommand } from '../shell/effects.js';
import type { Places } from '../shell/places.js';
import { asInProject } from '../shell/subagent-worktrees.js';
import { RULE_REASONS, unknownReason, unmatchedReason, unparsedReason } from './advice.js';
import { writesAgentNote } from './agent-files.js';
import { guardOf } from './guards.js';
import { ruleOnHazard } from './hazards/rulings.js';
import type { Part } from './parts.js';
import type { Policy, RegexGroup } from './policy.js';
import { matchesHost, rulesForAccess, rulesForCommand, rulesForTool } from './rules/match.js';
import { groupForCommand, groupForLine } from './rules/ordered.js';
import { winnerOf } from './rules/precedence.js';
import { type Rule, showRule } from './rules/rule.js';

/** What a policy says of one part of a call. */
export interface Ruling {
  part: Part;
  action: Action;
  /** A rule, the default, or that the part cannot be known. */
  by: 'rule' | 'default' | 'unknown';
  /** Set where Chaperone itself rules, and no rule of the policy. */
  builtIn?: 'guard' | 'hazard' | 'unknown' | 'agent_note' | 'plan';
  /** The command only starts another, which has a ruling of its own. */
  isPassedOn?: boolean;
  /** For people to read. */
  rule: string;
  reason: string;
}

const AGENT_NOTE = "built in: the agent's memory and plans";
const PASSED_ON = 'none needed: what it runs is judged';

export function judgePart(policy: Policy, part: Part, places: Places): Ruling[] {
  if (part.type === 'access') return [{ ...judgeAccess(policy, part.access, places), part }];
  const guard = guardOf(policy, part, places);
  if (guard) return [{ part, action: 'deny', by: 'rule', builtIn: 'guard', ...guard }];
  switch (part.type) {
    case 'command':
      return judgeCommand(policy, part, part.command, places);
    case 'hazard':
      return [{ part, by: 'rule', reason: part.reason, ...ruleOnHazard(policy, part, places) }];
    case 'fetch':
      return [
        decide(
          policy,
          part,
          policy.rules.filter((rule) => rule.type === 'fetch' && matchesHost(rule, part.host)),
        ),
      ];
    case 'tool':
      return [decide(policy, part, rulesForTool(policy.rules, part))];
    case 'line': {
      const group = policy.groups && groupForLine(policy.groups, part.text);
      return group ? [byGroup(part, group, part.text)] : [];
    }
    case 'unknown':
      return [unknowable(policy, part, unknownReason(part.why, part.wayRound))];
    case 'unparsed':
      return [
        {
          part,
          action: 'deny',
          by: 'unknown',
          builtIn: 'unknown',
          rule: 'built in: unreadable call',
          reason: unparsedReason(part.why),
        },
      ];
  }
}

function judgeAccess(policy: Policy, given: Access, places: Places): Ruling {
  const access = { ...given, path: asInProject(places, given.path) };
  const part: Part = { type: 'access', access };
  const matches = rulesForAccess(policy.rules, access, places);
  if (writesAgentNote(access, places) && matches.every(({ isPreset, action }) => isPreset || action === 'allow')) {
    return { part, action: 'allow', by: 'rule', builtIn: 'agent_note', rule: AGENT_NOTE, reason: RULE_REASONS.allow };
  }
  const guard = guardOf(policy, part, places);
  return guard ? { part, action: 'deny', by: 'rule', builtIn: 'guard', ...guard } : decide(policy, part, matches);
}

export function judgeCommand(policy: Policy, part: Part, command: Command, places: Places): Ruling[] {
  const passedOn: Ruling = {
    part,
    action: 'allow',
    by: 'rule',
    isPassedOn: true,
    rule: PASSED_ON,
    reason: RULE_REASONS.allow,
  };
  if (policy.groups) {
    const group = groupForCommand(policy.groups, command, places);
    if (group) return [byGroup(part, group, showCommand(command))];
    return [command.incidental ? passedOn : decide(policy, part, [])];
  }
  const { sure, possible } = rulesForCommand(policy.rules, command, places);
  const ruling = sure.length === 0 && command.incidental ? passedOn : decide(policy, part, sure);
  const feared = possible.length > 0 ? winnerOf([...sure, ...possible]) : undefined;
  if (feared === undefined || !possible.includes(feared)) return [ruling];
  return [unknowable(policy, part, unknownReason(`a computed word could make it ${feared.text}`)), ruling];
}

function decide(policy: Policy, part: Part, matches: Rule[]): Ruling {
  const rule = winnerOf(matches);
  if (rule) {
    return {
      part,
      action: rule.action,
      by: 'rule',
      rule: showRule(rule),
      reason: rule.reason ?? RULE_REASONS[rule.action],
    };
  }
  // The ordered form has a default for commands alone; all else goes by balanced.
  const { action, reason } =
    policy.groups && part.type !== 'command' ? { action: 'deny' as const, reason: undefined } : policy.fallback;
  const subject = part.type === 'command' && reason ? showCommand(part.command) : '';
  return {
    part,
    action,
    by: 'default',
    rule: `default: ${action}`,
    reason: fill(reason, subject, 'unknown') ?? unmatchedReason(part, action),
  };
}

/** Under `default: allow` it is denied with advice, or a looser policy would end a run that a stricter one carries on. */
function unknowable({ fallback }: Policy, part: Part, reason: string): Ruling {
  const action = fallback.action === 'allow' ? 'deny' : fallback.action;
  return { part, action, by: 'unknown', builtIn: 'unknown', rule: 'built in: unknown before it runs', reason };
}

function byGroup(part: Part, { action, name, origin, response }: RegexGroup, text: string): Ruling {
  return {
    part,
    action,
    by: 'rule',
    rule: `${action}: ${name} (${origin})`,
    reason: fill(response, text, name) ?? RULE_REASONS[action],
  };
}

function fill(response: string | undefined, command: string, risk: string): string | undefined {
  return response?.replace(/\{(command|risk)\}/g, (_, name) => (name === 'risk' ? risk : oneLine(command)));
}

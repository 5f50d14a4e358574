import type { Action } from '../core/decision.js';
import { clip, oneLine } from '../core/text.js';
import type { Policy } from './policy.js';
import { overrides } from './rules/precedence.js';
import type { Rule } from './rules/rule.js';

const HEADINGS: [Action, string][] = [
  ['deny', 'Denied'],
  ['escalate', 'Needs a person, which may end the run'],
  ['allow', 'Allowed'],
];
const DEFAULTS: Record<Action, string> = {
  allow: 'All else is allowed.',
  deny: 'All else is denied: unknown programs, network clients, inline code (use a script file in the project).',
  escalate: 'All else needs a person.',
};
const MAX_SECTION = 1200;

/** What the agent is told of a policy before it starts. */
export function outlinePolicy(policy: Policy): string {
  const sections = HEADINGS.flatMap(([action, heading]) => {
    const items = [...describeGroups(policy, action), ...describeRules(policy, action)];
    return items.length === 0 ? [] : `${heading}: ${clip(oneLine(items.join('; '), 10_000), MAX_SECTION)}.`;
  });
  return [
    'A policy judges every call, and every command in a shell line.',
    ...sections,
    DEFAULTS[policy.fallback.action],
    'Spell out program names and the paths you write. Leave the policy, the settings, the wrapper, .claude/ and .git/ alone.',
  ].join('\n');
}

function describeGroups({ groups = [] }: Policy, action: Action): string[] {
  return groups.filter((group) => group.action === action).flatMap(({ patterns }) => patterns.map(String));
}

/** Each entry of a file by its first patterns, the nearest file first. */
function describeRules({ rules, groups }: Policy, action: Action): string[] {
  const entries = new Map<string, Rule[]>();
  for (const rule of rules.toSorted((a, b) => b.level - a.level)) {
    if (rule.action !== action || (groups && rule.type === 'tool')) continue;
    entries.set(rule.origin, [...(entries.get(rule.origin) ?? []), rule]);
  }
  const isLifted = (rule: Rule): boolean => rules.some((other) => other.text === rule.text && overrides(other, rule));
  return [...entries.values()].flatMap((entry) => {
    const [first] = entry;
    const shown = entry.slice(0, first?.isPreset ? (action === 'allow' ? 1 : 3) : 12).filter((rule) => !isLifted(rule));
    if (first === undefined || shown.length === 0) return [];
    const names = shown.map(({ type, text }) => (type === 'command' || type === 'kind' ? text : `${type} ${text}`));
    // A preset's reasons come with each refusal; those that name a way round are worth knowing in advance.
    const advice =
      first.reason && (!first.isPreset || /^(Use|Run|Build|Write) /.test(first.reason)) ? ` (${first.reason})` : '';
    return `${names.join(', ')}${entry.length > shown.length ? ', …' : ''}${advice}`;
  });
}

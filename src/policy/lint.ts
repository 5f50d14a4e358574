import { onPath, running } from '../profiles/actions.js';
import { NOWHERE, placesOf } from '../shell/places.js';
import { guardOf } from './guards.js';
import { partsOfActions } from './parts.js';
import type { Policy, RegexGroup } from './policy.js';
import { isSubset, overrides } from './rules/precedence.js';
import { type Rule, STRICTNESS, showRule } from './rules/rule.js';

export interface DeadRule {
  rule: string;
  why: string;
}

/** The rules in the user's own files that can never decide a call. */
export function lintPolicy(policy: Policy): DeadRule[] {
  const dead = policy.rules.flatMap((rule, index) => {
    const why = rule.isPreset ? undefined : (whyGuarded(policy, rule) ?? whyBeaten(policy.rules, rule, index));
    return why === undefined ? [] : { rule: showRule(rule), why };
  });
  return [...dead, ...lintGroups(policy.groups ?? [])];
}

function whyBeaten(rules: Rule[], rule: Rule, index: number): string | undefined {
  for (const [at, other] of rules.entries()) {
    if (at === index || other.level < rule.level || !isSubset(rule, other)) continue;
    if ('except' in other && other.except.length > 0) continue;
    const isSame = other.action === rule.action && other.level === rule.level && isSubset(other, rule);
    if (isSame && at < index) return `it repeats ${showRule(other)}`;
    const isStricter = STRICTNESS[other.action] > STRICTNESS[rule.action] && !overrides(rule, other);
    if (isStricter || overrides(other, rule)) return `${showRule(other)} always wins over it`;
  }
  return undefined;
}

function whyGuarded(policy: Policy, rule: Rule): string | undefined {
  if (rule.type === 'command' && /^\w+=/.test(rule.text)) return 'a pattern starts with a program, not with a variable';
  if (rule.action === 'deny' || (rule.type !== 'command' && rule.type !== 'write')) return undefined;
  const places = placesOf(NOWHERE);
  const action = rule.type === 'write' ? onPath('write', rule.text) : running(rule.text);
  const [part] = rule.text.includes('**/') ? [] : partsOfActions([action], places);
  const guard = part && guardOf(policy, part, places);
  return guard && `no policy can lift this rule: ${guard.rule}`;
}

function lintGroups(groups: RegexGroup[]): DeadRule[] {
  const seen = new Map<string, string>();
  return groups.flatMap(({ name, action, origin, patterns }) =>
    patterns.flatMap(({ source }) => {
      const earlier = seen.get(source) ?? seen.get('.*');
      if (earlier === undefined) seen.set(source, name);
      return earlier === undefined
        ? []
        : { rule: `${action}: /${source}/ (${origin})`, why: `the group ${earlier} matches first` };
    }),
  );
}

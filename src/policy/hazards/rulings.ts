import type { Action } from '../../core/decision.js';
import type { HazardKind } from '../../shell/effects.js';
import type { Places } from '../../shell/places.js';
import type { Policy } from '../policy.js';
import { rulesForAccess } from '../rules/match.js';
import { winnerOf } from '../rules/precedence.js';
import { type Rule, showRule } from '../rules/rule.js';
import type { Hazard } from './hazard.js';

const BUILT_IN: Record<HazardKind, Action> = {
  'user-data': 'deny',
  'user-stash': 'deny',
  'user-process': 'deny',
  unsupervised: 'escalate',
};

/** A rule for its kind decides a hazard. Without one it is refused, whatever the policy's default. */
export function ruleOnHazard(
  policy: Policy,
  hazard: Hazard,
  places: Places,
): { action: Action; rule: string; builtIn?: 'hazard' } {
  const byKind = policy.rules.filter(({ type, text }) => type === 'kind' && text === hazard.kind);
  const rule = winnerOf(byKind) ?? ruleThatNames(policy, hazard.path, places);
  if (rule) return { action: rule.action, rule: showRule(rule) };
  return { action: BUILT_IN[hazard.kind], rule: `built in: ${hazard.kind}`, builtIn: 'hazard' };
}

/** A user who allows writing to `data/**` means that data, but one who allows `**` does not. */
function ruleThatNames({ rules }: Policy, path: string | undefined, places: Places): Rule | undefined {
  if (path === undefined) return undefined;
  const matches = rulesForAccess(rules, { mode: 'write', path: path.replace(/\/$/, ''), tree: false }, places);
  const isNarrow = (rule: Rule): boolean =>
    'except' in rule && rule.pattern.anchor === 'project' && rule.pattern.segments.some((each) => /[^*]/.test(each));
  return winnerOf(matches.filter((rule) => !rule.isPreset && isNarrow(rule)));
}

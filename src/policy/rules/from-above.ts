import { globsInside } from '../../system/glob.js';
import { compilePath } from './path-pattern.js';
import type { PathPattern, Rule } from './rule.js';

/**
 * A rule whose paths start at a folder above the project, as rules for the project. It refuses all that it did. It
 * allows only what lies in the project, since a run would not record a change outside that.
 */
export function ruleFromAbove(rule: Rule, subfolder: string): Rule[] {
  if (!('except' in rule)) return [rule];
  const up = subfolder.replace(/[^/]+/g, '..');
  function move(pattern: PathPattern, isWhole: boolean): PathPattern[] {
    if (pattern.anchor !== 'project') return [pattern];
    const glob = pattern.segments.join('/');
    return (isWhole ? [`${up}/${glob}`] : globsInside(glob, subfolder).map((each) => `./${each}`)).map(compilePath);
  }
  const except = rule.except.flatMap((pattern) => move(pattern, true));
  return move(rule.pattern, rule.action !== 'allow').map((pattern) => ({ ...rule, pattern, except }));
}

import type { KeyPath } from '../../config/problem.js';
import type { Action } from '../../core/decision.js';
import { oneLine } from '../../core/text.js';
import { whyTooLarge } from '../../system/glob.js';
import { compileCommand, compileExact } from '../rules/command-pattern.js';
import { ruleFromAbove } from '../rules/from-above.js';
import { compilePath } from '../rules/path-pattern.js';
import type { Rule, Subject } from '../rules/rule.js';
import { type RuleEntry, type RulesData, TRUST_LEVELS } from '../schema.js';
import { matchesExample } from './examples.js';
import type { Layer, PolicyFile } from './layer.js';

const LISTS = [
  ['allow', 'allow'],
  ['autoApprove', 'allow'],
  ['escalate', 'escalate'],
  ['deny', 'deny'],
] as const;
const TYPES = ['command', 'exact', 'read', 'write', 'fetch', 'tool', 'kind'] as const;
const MAX_PATTERN = 4096;
const EMPTY: Layer = { sources: [], rules: [], fallback: { action: 'deny' }, extractPatterns: [] };

/** Reads the policy language, of which the older list form is a dialect. */
export function readRules(data: RulesData, file: PolicyFile): Layer {
  if (data.extends && data.trustLevel) file.reject(['trustLevel'], 'trustLevel and extends say the same; keep one');
  const parent = data.extends ?? (data.trustLevel && TRUST_LEVELS[data.trustLevel]);
  const base = parent ? file.extend(parent, [data.extends ? 'extends' : 'trustLevel']) : EMPTY;
  const level = base.rules.reduce((highest, rule) => Math.max(highest, rule.level + 1), 0);
  const own = LISTS.flatMap(([key, action]) =>
    (data[key] ?? []).flatMap((entry, index) => readEntry(entry, { action, level }, [key, index], file)),
  );
  const fallback = data.default ? { action: data.default } : base.fallback;
  return { ...base, rules: [...base.rules, ...own], fallback, sandboxed: data.sandboxed ?? base.sandboxed };
}

function readEntry(
  given: string | RuleEntry,
  place: { action: Action; level: number },
  at: KeyPath,
  file: PolicyFile,
): Rule[] {
  const entry = typeof given === 'string' ? { command: [given] } : given;
  const { reason, summary } = entry;
  const common = { ...place, reason, summary, origin: file.originOf(at), isPreset: file.isPreset };
  const rules = TYPES.flatMap((type) =>
    (entry[type] ?? []).map((text): Rule => {
      const subject = subjectOf(type, text, entry, (cause) =>
        file.reject([...at, type], `"${oneLine(text, 60)}" ${cause}`),
      );
      return { ...subject, ...common, text };
    }),
  );
  if (rules.length === 0) file.reject(at, `a rule needs one of ${TYPES.join(', ')}`);
  if (entry.except && !entry.read && !entry.write) file.reject([...at, 'except'], 'except goes with read or write');
  // The presets' examples are checked by the tests, which spares every start the time.
  for (const key of file.isPreset ? [] : (['match', 'noMatch'] as const)) {
    for (const [index, example] of (entry.examples?.[key] ?? []).entries()) {
      if (matchesExample(rules, example) === (key === 'match')) continue;
      const cause = `the rule ${key === 'match' ? 'does not match' : 'matches'} its ${key} example "${oneLine(example)}"`;
      file.reject([...at, 'examples', key, index], cause);
    }
  }
  const { subfolder } = file;
  return subfolder === undefined ? rules : rules.flatMap((rule) => ruleFromAbove(rule, subfolder));
}

function subjectOf(
  type: (typeof TYPES)[number],
  text: string,
  entry: RuleEntry,
  reject: (cause: string) => never,
): Subject {
  if (text.length > MAX_PATTERN) reject(`is over the limit of ${MAX_PATTERN} characters`);
  if (type === 'command' || type === 'exact') {
    if (/^[A-Z]\w+\(.*\)$/.test(text))
      reject("is in the syntax of an agent's own settings; give the command alone, as in npm test");
    const compile = type === 'exact' ? compileExact : compileCommand;
    const pattern = compile(text) ?? reject('is not one plain command; each command of a line is judged by itself');
    return { type: 'command', pattern };
  }
  if (type === 'read' || type === 'write') {
    if (text.startsWith('!')) reject('cannot be negated; use except');
    for (const why of [text, ...(entry.except ?? [])].map(whyTooLarge)) if (why) reject(why);
    return { type, pattern: compilePath(text), except: (entry.except ?? []).map(compilePath) };
  }
  if (type === 'fetch' && text.includes('/')) reject('is not a host name such as docs.python.org');
  return { type };
}

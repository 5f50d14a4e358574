import { type Access, type Command, isComputed } from '../../shell/effects.js';
import type { Places } from '../../shell/places.js';
import { isWithin } from '../../system/within.js';
import { matchCommand } from './command-pattern.js';
import { isReachedBy, matchesPath } from './path-pattern.js';
import type { Rule } from './rule.js';
import { matchesWildcard } from './wildcard.js';

/** The rules of one policy, filed so that a part is only tried against those that may match it. */
interface Index {
  byProgram: Map<string, Rule[]>;
  anyCommand: Rule[];
  read: Rule[];
  write: Rule[];
  tool: Rule[];
}

const indexes = new WeakMap<Rule[], Index>();

function indexOf(rules: Rule[]): Index {
  const known = indexes.get(rules);
  if (known) return known;
  const index: Index = { byProgram: new Map(), anyCommand: [], read: [], write: [], tool: [] };
  for (const rule of rules) {
    const name = rule.type === 'command' ? rule.pattern.program.toLowerCase().replace(/^.*\//, '') : '*';
    if (rule.type === 'read' || rule.type === 'write' || rule.type === 'tool') index[rule.type].push(rule);
    else if (!name.includes('*')) index.byProgram.set(name, [...(index.byProgram.get(name) ?? []), rule]);
    else index.anyCommand.push(rule);
  }
  indexes.set(rules, index);
  return index;
}

/** The rules that match a command, and those that would refuse it if its computed words fell a certain way. */
export function rulesForCommand(rules: Rule[], command: Command, places: Places): { sure: Rule[]; possible: Rule[] } {
  const { byProgram, anyCommand } = indexOf(rules);
  const sure: Rule[] = [];
  const possible: Rule[] = [];
  for (const rule of [...(byProgram.get(command.name.toLowerCase()) ?? []), ...anyCommand]) {
    const match = matchesCommand(rule, command, places);
    if (match) (match === 'maybe' ? possible : sure).push(rule);
  }
  // `allow: uv run mytool` and `allow: bash ship.sh` speak of what is run, too.
  for (let outer = command.via, inner = command; outer; inner = outer, outer = outer.via) {
    const isOwnCode = inner === command && command.interpreted;
    for (const rule of byProgram.get(outer.name.toLowerCase()) ?? []) {
      if (rule.action !== 'allow' || rule.type !== 'command') continue;
      const { words, options, exact } = rule.pattern;
      // `exact: xargs git` must not allow whatever arrives on its input.
      if (exact && !isOwnCode && command.argv.some(isComputed)) continue;
      const named = [...words, ...options.map(({ value }) => value ?? '')];
      const namesIt = named.some((word) => word !== '*' && matchesWildcard(word, command.argv[0] ?? ''));
      if ((isOwnCode || namesIt) && matchesCommand(rule, outer, places)) sure.push(rule);
    }
  }
  return { sure, possible };
}

function matchesCommand(rule: Rule, command: Command, places: Places): boolean | 'maybe' {
  const refuses = rule.action !== 'allow';
  if (rule.type === 'command') return matchCommand(rule.pattern, command, refuses, places);
  if (rule.type === 'kind') return command.kinds.some((kind) => kind === rule.text);
  return (
    rule.type === 'fetch' &&
    command.hosts.length > 0 &&
    command.hosts[refuses ? 'some' : 'every']((host) => matchesHost(rule, host))
  );
}

export function rulesForTool(rules: Rule[], { name, alias = name }: { name: string; alias?: string }): Rule[] {
  return indexOf(rules).tool.filter(({ text }) => matchesWildcard(text, name) || matchesWildcard(text, alias));
}

export function matchesHost(rule: Rule, host: string): boolean {
  return matchesWildcard(rule.text.toLowerCase(), host);
}

export function rulesForAccess(rules: Rule[], { mode, path, tree }: Access, places: Places): Rule[] {
  // A search of the project is ordinary work, whatever lies in it.
  const reachesBelow = mode === 'write' || !isWithin(places.project, path);
  return indexOf(rules)[mode].filter((rule) => {
    if (!('except' in rule)) return false;
    const refuses = rule.action !== 'allow';
    if (!matchesPath(rule.pattern, path, places, refuses)) {
      return refuses && reachesBelow && isReachedBy(rule.pattern, path, tree, places);
    }
    return !rule.except.some((pattern) => matchesPath(pattern, path, places, !refuses));
  });
}

import { posix } from 'node:path';
import { type Call, describeCall } from '../core/call.js';
import type { Action, Decision } from '../core/decision.js';
import { oneLine, shellQuote } from '../core/text.js';
import { type Command, isComputed } from '../shell/effects.js';
import { isOnPath } from '../shell/identify.js';
import type { Places, Surroundings } from '../shell/places.js';
import { isWithin } from '../system/within.js';
import { judgeWith } from './judge.js';
import type { Ruling } from './part-rulings.js';
import type { Policy } from './policy.js';

/** An entry for a policy's `allow` list. */
export type AllowRule = string | Partial<Record<'read' | 'write' | 'fetch' | 'tool' | 'kind', string>>;

export interface Replay {
  calls: number;
  decisions: Record<Action, number>;
  refused: (Pick<Decision, 'decision' | 'rule' | 'reason'> & { call: string })[];
  /** What would have allowed the calls that only the default refused, the most useful first. */
  suggestions: { allow: AllowRule; calls: number }[];
}

/** What a policy would have decided on past calls. */
export function replayCalls(policy: Policy, calls: Iterable<Call>, context: Surroundings): Replay {
  const replay: Replay = { calls: 0, decisions: { allow: 0, deny: 0, escalate: 0 }, refused: [], suggestions: [] };
  const suggestions = new Map<string, Replay['suggestions'][number]>();
  // Today's files, stashes and processes say nothing of what was the user's then.
  const then = { ...context, userData: undefined };
  for (const call of calls) {
    let wanted: AllowRule[] = [];
    const { decision, rule, reason } = judgeWith(policy, call, then, (rulings, places) => {
      const refusals = rulings.filter(({ action }) => action !== 'allow');
      if (refusals.every(({ by }) => by === 'default'))
        wanted = refusals.flatMap((each) => ruleFor(each, places) ?? []);
      return rulings;
    });
    replay.calls++;
    replay.decisions[decision]++;
    if (decision !== 'allow') replay.refused.push({ call: oneLine(describeCall(call), 500), decision, rule, reason });
    for (const [key, allow] of new Map(wanted.map((each) => [JSON.stringify(each), each]))) {
      suggestions.set(key, { allow, calls: (suggestions.get(key)?.calls ?? 0) + 1 });
    }
  }
  return { ...replay, suggestions: [...suggestions.values()].sort((a, b) => b.calls - a.calls) };
}

function ruleFor({ part }: Ruling, { project }: Places): AllowRule | undefined {
  if (part.type === 'command') return ruleForCommand(part.command);
  if (part.type === 'fetch') return { fetch: part.host };
  if (part.type === 'tool') return { tool: part.name };
  if (part.type !== 'access') return undefined;
  const { mode, path } = part.access;
  return { [mode]: isWithin(project, path) ? '**' : posix.join(posix.dirname(path), '**') };
}

/** The program with its first subcommand: wide enough to serve again, and no wider. */
function ruleForCommand(command: Command): AllowRule {
  const { kinds, hosts, words, name, path, argv } = command;
  if (kinds.includes('inline-code')) return { kind: 'inline-code' };
  if (hosts[0] !== undefined && new Set(hosts).size === 1) return { fetch: hosts[0] };
  const program = isOnPath(command) ? name : (path ?? name);
  const isFetched = kinds.includes('fetched-package');
  const leading = words.slice(0, isFetched && /^(dlx|exec|x|run)$/.test(words[0] ?? '') ? 2 : 1);
  const isSubcommand = (word: string): boolean =>
    !isComputed(word) && (isFetched || (word === argv[1] && /^[a-z][a-z-]*$/.test(word)));
  return [program, ...(leading.every(isSubcommand) ? leading : [])].map(shellQuote).join(' ');
}

import type { Action } from '../core/decision.js';
import { clip, oneLine } from '../core/text.js';
import { PROFILES } from '../profiles/profiles.js';
import type { Kind } from '../shell/effects.js';
import type { Policy } from './policy.js';
import { isSubset, winnerOf } from './rules/precedence.js';
import { isExact, type Rule } from './rules/rule.js';
import { STILL_REFUSED } from './sandboxed.js';

const HEADINGS: [Action, string][] = [
  ['allow', 'Allowed'],
  ['deny', 'Denied'],
  ['escalate', 'Needs a person, so trying it may end the run'],
];
const DEFAULTS: Record<Action, string> = {
  allow: 'Anything else is allowed.',
  deny: 'Anything else is denied.',
  escalate: 'Anything else needs a person.',
};
const KIND_NAMES: Record<Kind, string> = {
  'inline-code': 'inline code such as python -c',
  'piped-download': 'piping a download to a shell',
  'fetched-package': 'fetching a package to run it',
  'project-program': "the project's scripts and installed tools",
  'temp-program': 'running files in the temp folder',
  'version-probe': '--version and --help',
  'deploy-task': 'scripts and tasks named deploy, publish or release',
  'git-query': 'listing branches, tags and stashes',
  'git-discard': 'git clean, and git restore or checkout of files',
  'github-change': 'changes through gh api',
  'pull-request-post': 'posting on pull requests through gh api',
  'world-writable': 'chmod 777',
  'database-wipe': 'resetting or dropping a database',
  'user-data': "deleting or overwriting the user's ignored data",
  'user-stash': "taking the user's stash entries",
  'user-process': 'ending processes that the run did not start',
  unsupervised: 'remote agents, messages to other sessions and leaving the sandbox',
};
const VERBS = { command: '', read: 'reading ', write: 'writing ', fetch: 'fetching from ', tool: 'the tool ' };
const AGENT_FOLDERS = PROFILES.map(({ files }) => `${files.folder}/`).join(', ');
const MAX_PATTERNS = 12;
const MAX_SECTION = 1500;

/** What the agent is told of a policy before it starts. */
export function outlinePolicy(policy: Policy, inSandbox = false): string {
  const isLoosened = inSandbox && policy.sandboxed === 'allow' && !policy.groups;
  const sections = HEADINGS.flatMap(([action, heading]) => {
    const items = [...describeGroups(policy, action), ...describeRules(policy, action, isLoosened)];
    return items.length === 0 ? [] : `${heading}: ${clip(oneLine(items.join('; '), 10_000), MAX_SECTION)}.`;
  });
  return [
    'Each command in a shell line is judged by itself, and one refusal stops the whole line. Where entries overlap, the narrower holds.',
    ...sections,
    isLoosened ? describeSandboxDefault(policy) : describeDefault(policy),
    "Spare the user's ignored data, uncommitted work, stashes and processes.",
    `Write out program names and the paths that you change; do not compute them. Never edit the policy, chaperone.yaml, the check scripts, ${AGENT_FOLDERS} or .git/.`,
  ].join('\n');
}

function describeSandboxDefault({ rules }: Policy): string {
  const refusesInlineCode = rules.some(({ action, text }) => action !== 'allow' && text === 'inline-code');
  return `Any other shell command is allowed${refusesInlineCode ? '' : ', inline code included'}.`;
}

/** With the unmatched calls that agents try most. */
function describeDefault({ fallback, rules, groups }: Policy): string {
  const hasRule = (kind: Kind): boolean => rules.some(({ type, text }) => type === 'kind' && text === kind);
  const warns = fallback.action === 'deny' && !groups && hasRule('project-program') && !hasRule('inline-code');
  const examples =
    ' That includes other network access and inline code (python -c, node -e): put code in a script file in the project.';
  return DEFAULTS[fallback.action] + (warns ? examples : '');
}

function describeGroups({ groups = [] }: Policy, action: Action): string[] {
  const patterns = groups.filter((group) => group.action === action).flatMap((group) => group.patterns);
  return patterns.length === 0 ? [] : [`commands that match ${patterns.join(', ')}`];
}

/** One item for each entry of a file: the user's own files first, since they say what is unusual. */
function describeRules({ rules, groups }: Policy, action: Action, isLoosened: boolean): string[] {
  const entries = new Map<string, Rule[]>();
  for (const rule of rules.toSorted((a, b) => Number(a.isPreset) - Number(b.isPreset))) {
    // A preset's entry without a summary is one that goes without saying.
    if (rule.action !== action || (rule.isPreset && !rule.summary)) continue;
    // Under ordered regexes, curl is judged as a command.
    if (groups && rule.type === 'fetch') continue;
    const key = `${rule.origin} ${rule.summary} ${rule.reason}`;
    const entry = entries.get(key) ?? [];
    entries.set(key, entry);
    entry.push(rule);
  }
  const rivals = new Map<string, Rule[]>();
  for (const rule of rules.filter((other) => other.action !== action)) {
    rivals.set(nameOf(rule), [...(rivals.get(nameOf(rule)) ?? []), rule]);
  }
  const stands = (rule: Rule): boolean =>
    (rivals.get(nameOf(rule)) ?? []).every((other) => winnerOf([rule, other]) === rule);
  return [...entries.values()].flatMap((entry) => {
    const standing = entry.filter(stands);
    return (isLoosened && describeNarrowed(standing, rules)) || describeEntry(standing, entry.length);
  });
}

/** The sandbox narrows some of the presets' refusals, but none that the user has made their own. */
function describeNarrowed([first]: Rule[], rules: Rule[]): string | undefined {
  if (!first?.isPreset) return undefined;
  const isUsers = rules.some((rule) => !rule.isPreset && rule.action !== 'allow' && isSubset(first, rule));
  return isUsers ? undefined : STILL_REFUSED[first.text];
}

/** The summary of a refusal would mislead once one of its patterns is lifted. */
function describeEntry(standing: Rule[], written: number): string[] {
  const [first] = standing;
  if (first === undefined) return [];
  const names = standing.slice(0, MAX_PATTERNS).map(nameOf);
  const listed = names.join(', ') + (standing.length > names.length ? ' and more' : '');
  const advice = first.reason && !first.isPreset ? ` (${first.reason.replace(/\.$/, '')})` : '';
  const summary = first.action === 'allow' || standing.length === written ? first.summary : undefined;
  return [(summary ?? listed) + advice];
}

function nameOf(rule: Rule): string {
  const { type, text } = rule;
  if (isExact(rule)) return `exactly ${text}`;
  return type === 'kind' ? KIND_NAMES[text as Kind] : VERBS[type] + text;
}

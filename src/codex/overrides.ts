// The settings that hold for one process of Codex, whatever the user's or the project's files say.

import type { Launch } from '../core/agent.js';
import { DAY, MINUTE, SECOND } from '../core/duration.js';
import { HOOK_COMMAND } from './processes.js';

type Value = string | number | boolean | Value[] | { [key: string]: Value };

/** A held call may wait for a person for a long time. */
const HOOK = { type: 'command', command: HOOK_COMMAND, timeout: (7 * DAY) / SECOND };

/** Ours, by their event. Codex drops a hook that asks to block where its event cannot. */
export const HOOKS = { PreToolUse: { ...HOOK, onFailure: 'block' }, PreModelRequest: HOOK };

const FEATURES_OFF = [
  // A command with a terminal takes input that no hook sees.
  'unified_exec_tty',
  // These act where no call is judged, or contact hosts other than the provider.
  ...['plugins', 'remote_plugin', 'apps', 'tool_suggest', 'skill_mcp_dependency_install'],
  ...['browser_use', 'computer_use', 'image_generation', 'memories'],
  // These would go on by themselves after the turn, or wait for the network without end.
  ...['goals', 'unbounded_connection_retries'],
  // It would run the user's profile before each command.
  'shell_snapshot',
];

/** How long Codex waits for a running command at a time, unless it is told otherwise. */
const USUAL_WAIT = 5 * MINUTE;

interface Circumstances {
  launch: Launch;
  workspace: string;
  stallTimeout: number;
  /** A key is lent to Codex, which must not store it. */
  hasLentKey: boolean;
}

export function overridingArguments({ launch, workspace, stallTimeout, hasLentKey }: Circumstances): string[] {
  const overrides: Record<string, Value> = {
    ...Object.fromEntries(Object.entries(HOOKS).map(([event, hook]) => [`hooks.${event}`, [{ hooks: [hook] }]])),
    ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
    'features.hooks': true,
    web_search: 'disabled',
    'analytics.enabled': false,
    // This program would run outside the sandbox, to call a person who is not there.
    notify: [],
    // A login shell may set PATH anew, and the agent would then use other tools than the checks.
    allow_login_shell: false,
    // The wait for a slow command must not look like a stall.
    background_terminal_max_timeout: Math.min(USUAL_WAIT, Math.ceil(stallTimeout / 2)),
    // Without this, Codex would write its trust into the user's settings.
    projects: { [workspace]: { trust_level: 'trusted' } },
    ...(hasLentKey && { cli_auth_credentials_store: 'ephemeral' }),
    ...(launch.reduced && { 'agents.enabled': false, 'features.multi_agent_v2': false }),
    // The agent may have written to AGENTS.md or to a skill.
    ...(launch.isReviewer && { project_doc_max_bytes: 0, 'skills.include_instructions': false }),
  };
  return Object.entries(overrides).flatMap(([key, value]) => ['-c', `${key}=${toInlineToml(value)}`]);
}

function toInlineToml(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(toInlineToml).join(',')}]`;
  if (typeof value !== 'object') return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${toInlineToml(inner)}`);
  return `{${fields.join(',')}}`;
}

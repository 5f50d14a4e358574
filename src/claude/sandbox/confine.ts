// Claude Code stays outside the sandbox, and puts a prefix before each shell line that it runs.
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { HookRequest } from '../../agent/hook-server.js';
import type { Observation } from '../../core/events.js';
import { asFields, asList, asText, type Fields } from '../../core/fields.js';
import { type Confinement, PASSED, PATH_START } from '../../core/sandbox.js';
import { shellQuote } from '../../core/text.js';
import type { HookSetup } from '../hooks/settings.js';

const BYPASSED: Observation = {
  type: 'fault',
  reason: 'sandbox_unavailable',
  summary:
    'Claude Code does not send its commands into the sandbox, so none was allowed to run. Take CLAUDE_CODE_SHELL_PREFIX out of its managed settings or its launcher, or use --no-sandbox.',
  trigger: null,
};

/** The fields in which the file tools name a path. */
const PATH_FIELDS = ['file_path', 'notebook_path', 'path'];

/** Claude Code sets `PATH` anew in each command. It then runs what hooks left in this file at the start. */
const KEEP_PATH_START = {
  type: 'command',
  command: `echo 'export PATH="\${${PATH_START}-}$PATH"' >> "$CLAUDE_ENV_FILE"`,
};

/** One process of Claude Code, as the sandbox changes it. */
export interface Confined {
  hookSetup(setup: HookSetup): HookSetup;
  /** Takes the whole settings of the launch. */
  settings(fields: Fields): Fields;
  /** Call it on each hook before anything else hears that. */
  hear(hook: HookRequest): HookRequest;
  poll(): void;
}

const UNCONFINED: Confined = {
  hookSetup: (setup) => setup,
  settings: (fields) => fields,
  hear: (hook) => hook,
  poll() {},
};

/** `folder` is private to this process of Claude Code. */
export function confine(
  sandbox: Confinement | undefined,
  folder: string,
  observe: (event: Observation) => void,
): Confined {
  if (!sandbox) return UNCONFINED;
  const [inForce, bypassed] = [join(folder, 'prefix-in-force'), join(folder, 'prefix-bypassed')];
  const proof = `if [ "$0" = ${PASSED} ]; then : > ${shellQuote(inForce)}; else : > ${shellQuote(bypassed)}; exit 2; fi`;
  const outside = (hook: Fields, first = ''): Fields =>
    hook.type === 'command' ? { ...hook, command: `${sandbox.pass} ${first}${hook.command}` } : hook;

  return {
    hookSetup(setup): HookSetup {
      const own = asText(setup.userStatusLine.command);
      return {
        ...setup,
        // Our hooks run outside, so they touch nothing in the project, where a command could have put a link.
        signalFile: join(folder, 'signal'),
        userStatusLine: { ...setup.userStatusLine, command: own && [sandbox.prefix, own].map(shellQuote).join(' ') },
      };
    },
    settings(fields): Fields {
      const given = asFields(fields.hooks);
      const SessionStart = [...asList(given.SessionStart), { hooks: [KEEP_PATH_START] }];
      const hooks = Object.entries({ ...given, SessionStart }).map(([event, entries]) => {
        const first = event === 'UserPromptSubmit' ? `${proof}; ` : '';
        const lists = asList(entries).map((entry) => asList(asFields(entry).hooks).map(asFields));
        return [event, lists.map((list) => ({ hooks: list.map((hook) => outside(hook, first)) }))];
      });
      const permissions = asFields(fields.permissions);
      return {
        ...fields,
        hooks: Object.fromEntries(hooks),
        statusLine: outside(asFields(fields.statusLine)),
        // In the environment alone, a project's settings could overrule these.
        env: {
          ...asFields(fields.env),
          CLAUDE_CODE_SHELL_PREFIX: sandbox.prefix,
          CLAUDE_CODE_SHELL: sandbox.bash,
          CLAUDE_CODE_TMPDIR: sandbox.temp,
        },
        // Its own sandbox cannot hold ours, and the prefix is not put before PowerShell.
        sandbox: { enabled: false },
        permissions: { ...permissions, deny: [...asList(permissions.deny), 'PowerShell'] },
      };
    },
    hear(hook): HookRequest {
      const isCall = hook.event === 'PreToolUse' || hook.event === 'PreSkillShellCommand';
      if (isCall && (existsSync(bypassed) || !existsSync(inForce))) observe(BYPASSED);
      return withPathsOutside(hook, sandbox);
    },
    poll(): void {
      if (existsSync(bypassed)) observe(BYPASSED);
    },
  };
}

/** The file tools run outside, where `/tmp` is the machine's. They are judged on the sandbox's, and sent there. */
function withPathsOutside(hook: HookRequest, { locate }: Confinement): HookRequest {
  const { payload } = hook;
  if (typeof payload === 'string' || hook.event !== 'PreToolUse' || asText(payload.tool_name)?.startsWith('mcp__')) {
    return hook;
  }
  const input = asFields(payload.tool_input);
  const moved = PATH_FIELDS.flatMap((field) => {
    const path = asText(input[field]);
    return path !== undefined && isAbsolute(path) && locate(path) !== path ? [[field, locate(path)]] : [];
  });
  if (moved.length === 0) return hook;
  const updatedInput = { ...input, ...Object.fromEntries(moved) };
  return {
    ...hook,
    payload: { ...payload, tool_input: updatedInput },
    respond(output): void {
      const specific = asFields(output.hookSpecificOutput);
      const mayRun = specific.permissionDecision === 'allow' || specific.permissionDecision === 'ask';
      hook.respond(mayRun ? { ...output, hookSpecificOutput: { ...specific, updatedInput } } : output);
    },
  };
}

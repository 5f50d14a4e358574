// Codex is two processes. The app server talks to the model and stays outside the sandbox. The executor runs every
// command and patch, inside the sandbox if there is one, and never has the keys.

import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentHost } from '../agent/contract.js';
import type { HookServer } from '../agent/hook-server.js';
import { shellQuote } from '../core/text.js';
import { findExecutable } from '../system/program.js';

/** Our hooks' command. Only `hookShell` gives it a meaning: under any other shell it refuses the call. */
export const HOOK_COMMAND = 'exit 2 # Chaperone';

/** The descriptor on which the executor reads and writes. */
export const EXECUTOR_DESCRIPTOR = 3;

interface Start {
  program: string;
  args: string[];
  keyVariables: string[];
  /** A new private folder. */
  folder: string;
  hooks: HookServer;
}

/** Both share one Unix session, by which the run tells them from what the agent's commands leave running. */
export function spawnCodex({ program, args, keyVariables, folder, hooks }: Start, host: AgentHost): ChildProcess {
  const { env, sandbox } = host;
  const shell = join(folder, 'shell');
  // The executor needs nothing of the user's Codex folder, and a command should not be led to it.
  const executorHome = join(sandbox?.temp ?? folder, 'codex');
  for (const path of [folder, executorHome]) mkdirSync(path, { recursive: true, mode: 0o700 });
  // In a folder of this name Codex would put `apply_patch` on PATH, and the paths of such a patch would go unjudged.
  // It does not do that in a temp folder, such as the sandbox's.
  if (!sandbox) writeFileSync(join(executorHome, 'tmp'), '');
  writeFileSync(shell, hookShell(hooks, host), { mode: 0o700 });
  const executor = `CODEX_HOME=${shellQuote(executorHome)} exec ${shellQuote(program)} exec-server --listen stdio`;
  const withoutKeys = ['/usr/bin/env', ...keyVariables.flatMap((name) => ['-u', name])];
  const entrance = [...withoutKeys, ...(sandbox ? [sandbox.prefix] : ['/bin/sh', '-c']), executor];
  const script = [
    host.processes.markingLine ?? '',
    `${entrance.map(shellQuote).join(' ')} <&3 >&3 3>&- &`,
    `SHELL=${shellQuote(shell)} exec "$@" 3>&-`,
  ];
  return spawn('/bin/sh', ['-c', script.join('\n'), 'sh', program, 'app-server', ...args], {
    cwd: host.workspace,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
}

/**
 * Codex runs each hook as `$SHELL -lc COMMAND`, and has no HTTP hooks. This shell posts our hooks to the server without
 * starting a program or reading a profile, and sends the user's own hooks into the sandbox.
 */
function hookShell({ url, token }: HookServer, { env, sandbox }: AgentHost): string {
  const { hostname, port } = new URL(url);
  const usersShell = shellQuote(env.SHELL || '/bin/sh');
  return `#!${sandbox?.bash ?? findExecutable('bash', env) ?? '/bin/bash'} -p
if [ "$2" != ${shellQuote(HOOK_COMMAND)} ]; then
  SHELL=${usersShell} exec ${sandbox ? `${shellQuote(sandbox.prefix)} "$2"` : `${usersShell} "$@"`}
fi
LC_ALL=C
payload=$(command -p cat) && exec 3<>/dev/tcp/${hostname}/${port} || exit 2
printf 'POST / HTTP/1.0\\r\\nAuthorization: Bearer ${token}\\r\\nContent-Length: %d\\r\\n\\r\\n%s' "\${#payload}" "$payload" >&3
while IFS= read -r line <&3; do :; done
[[ $line == {*} ]] || exit 2
printf %s "$line"
`;
}

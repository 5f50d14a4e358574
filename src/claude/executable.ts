import { execFile } from 'node:child_process';
import { delimiter, isAbsolute, join } from 'node:path';
import { SECOND } from '../core/duration.js';
import type { Environment } from '../core/layout.js';
import { isProgram } from '../system/program.js';
import { has, OLDEST_SUPPORTED } from './versions.js';

const INSTALL = 'npm install -g @anthropic-ai/claude-code@latest';

export interface Executable {
  path: string;
  version: string | undefined;
}

/** `name` is a path, or a name to look for on `PATH`. */
export function findExecutable(name: string, env: Environment): string | undefined {
  // A relative entry of PATH would find whatever the project holds.
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return (name.includes('/') ? [name] : folders.map((folder) => join(folder, name))).find(isProgram);
}

/** The Claude Code to run, or what is wrong and its cure. Without hooks, any version will do. */
export async function locateClaude(
  name: string | undefined,
  env: Environment,
  needsHooks: boolean,
): Promise<Executable | { problem: string }> {
  const path = findExecutable(name ?? 'claude', env);
  if (path === undefined) {
    const place = name?.includes('/') ? `at ${name}` : 'on PATH';
    return { problem: `Claude Code was not found ${place}. Install it with \`${INSTALL}\`, or name it with --claude.` };
  }
  const version = needsHooks ? await readVersion(path, env) : undefined;
  if (version === undefined || has(version, 'httpHooks')) return { path, version };
  return { problem: `Claude Code ${version} is too old: ${OLDEST_SUPPORTED} or newer is needed. Run \`${INSTALL}\`.` };
}

function readVersion(path: string, env: Environment): Promise<string | undefined> {
  return new Promise((resolve) => {
    const options = { env, timeout: 8 * SECOND, killSignal: 'SIGKILL' } as const;
    execFile(path, ['--version'], options, (_error, stdout) => resolve(/\d+\.\d+\.\d+/.exec(stdout)?.[0])).stdin?.end();
  });
}

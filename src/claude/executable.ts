import { realpathSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { SECOND } from '../core/duration.js';
import { asText } from '../core/fields.js';
import type { Environment } from '../core/layout.js';
import type { Obstacle } from '../core/obstacle.js';
import { isProgram } from '../system/program.js';
import { readFields } from '../system/read-fields.js';
import { isSupported, OLDEST_SUPPORTED } from './versions.js';

export const PACKAGE = '@anthropic-ai/claude-code';
const INSTALL = `npm install -g ${PACKAGE}@latest`;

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

/** The Claude Code to run, or why there is none. One that does not tell its version is not refused. */
export async function locateClaude(
  name: string | undefined,
  env: Environment,
  needsHooks: boolean,
  signal?: AbortSignal,
): Promise<Executable | Obstacle> {
  const path = findExecutable(name ?? 'claude', env);
  if (path === undefined) {
    const place = name?.includes('/') ? `at ${name}` : 'on PATH';
    return {
      cause: `Claude Code was not found ${place}.`,
      cure: `Install it with \`${INSTALL}\`, or name it with --claude.`,
    };
  }
  // Without hooks the program may be another one with plain prompts, which is not to be started just to ask.
  const version = installedVersion(path) ?? (needsHooks ? await askVersion(path, env, signal) : undefined);
  if (version === undefined || isSupported(version)) return { path, version };
  return {
    cause: `Claude Code ${version} is too old: ${OLDEST_SUPPORTED} or newer is needed.`,
    cure: `Run \`claude update\`, or \`${INSTALL}\`.`,
  };
}

/** Both ways of installing Claude Code leave its version on the disk, which is quicker to read than to ask for. */
function installedVersion(path: string): string | undefined {
  const file = realpathSync(path);
  const { name, version } = readFields(join(dirname(file), '../package.json'));
  return name === PACKAGE ? asText(version) : /\/claude\/versions\/(\d+\.\d+\.\d+)$/.exec(file)?.[1];
}

async function askVersion(path: string, env: Environment, signal?: AbortSignal): Promise<string | undefined> {
  const { runProgram } = await import('../process/program.js');
  const { stdout } = await runProgram(path, ['--version'], { env, signal, timeout: 8 * SECOND });
  return /\d+\.\d+\.\d+/.exec(stdout.toString())?.[0];
}

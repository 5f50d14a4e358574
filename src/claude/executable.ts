import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { askVersion } from '../agent/versions.js';
import { asText } from '../core/fields.js';
import type { Environment } from '../core/layout.js';
import type { Obstacle } from '../core/obstacle.js';
import { profileOf } from '../profiles/profiles.js';
import { findExecutable } from '../system/program.js';
import { readFields } from '../system/read-fields.js';
import { isSupported, OLDEST_SUPPORTED } from './versions.js';

export const PACKAGE = '@anthropic-ai/claude-code';
const INSTALL = profileOf('claude').install;

export interface Executable {
  path: string;
  version: string | undefined;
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

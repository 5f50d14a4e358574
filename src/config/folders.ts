import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment } from '../core/layout.js';

export function homeFolder(env: Environment): string {
  return env.HOME || homedir();
}

/** Where runs are kept. */
export function stateFolder(env: Environment): string {
  return resolve(env.CHAPERONE_HOME || join(env.XDG_STATE_HOME || join(homeFolder(env), '.local/state'), 'chaperone'));
}

export function userSettingsFile(env: Environment): string {
  return join(env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'), 'chaperone/config.yaml');
}

import { findSandboxConflict } from '../claude/sandbox/own-sandbox.js';
import { readUserSettings } from '../claude/settings/read.js';
import type { Environment } from '../core/layout.js';
import type { Obstacle } from '../core/obstacle.js';
import type { Settings } from '../core/settings.js';

type Wish = Pick<Settings, 'sandbox' | 'screenOnly' | 'claudeArg'>;

const NEEDS_HOOKS: Obstacle = {
  cause: 'The sandbox needs the hooks that --screen-only turns off.',
  cure: 'Leave that out, or use --no-sandbox.',
};

/** Why runs on these settings cannot have the sandbox that they ask for. */
export async function findSandboxObstacle(
  wish: Wish,
  env: Environment,
  project: string,
): Promise<Obstacle | undefined> {
  if (!wish.sandbox) return undefined;
  if (wish.screenOnly) return NEEDS_HOOKS;
  const start = { folder: project, env, args: wish.claudeArg };
  const conflict = wish.sandbox === 'auto' ? findSandboxConflict(readUserSettings(start), start) : undefined;
  return conflict ?? (await import('../sandbox/obstacle.js')).findObstacle(env, project);
}

/** A sandbox that is required is not tried here, since opening it tells. */
export async function usesSandbox(wish: Wish, env: Environment, project: string): Promise<boolean> {
  if (wish.sandbox !== 'auto') return wish.sandbox === true;
  return (await findSandboxObstacle(wish, env, project)) === undefined;
}

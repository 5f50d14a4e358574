import { adaptersOf } from '../agents/adapters.js';
import type { Environment } from '../core/layout.js';
import type { Obstacle } from '../core/obstacle.js';
import type { Settings } from '../core/settings.js';

const NEEDS_HOOKS: Obstacle = {
  cause: 'The sandbox needs the hooks that --screen-only turns off.',
  cure: 'Leave that out, or use --no-sandbox.',
};

/** Why runs on these settings cannot have the sandbox that they ask for. */
export async function findSandboxObstacle(
  settings: Settings,
  env: Environment,
  project: string,
): Promise<Obstacle | undefined> {
  if (!settings.sandbox) return undefined;
  if (settings.screenOnly) return NEEDS_HOOKS;
  const adapters = settings.sandbox === 'auto' ? await adaptersOf(settings) : [];
  const [conflict] = adapters.flatMap((adapter) => adapter.findSandboxConflict?.({ settings, project, env }) ?? []);
  return conflict ?? (await import('../sandbox/obstacle.js')).findObstacle(env, project);
}

/** A sandbox that is required is not tried here, since opening it tells. */
export async function usesSandbox(settings: Settings, env: Environment, project: string): Promise<boolean> {
  if (settings.sandbox !== 'auto') return settings.sandbox === true;
  return (await findSandboxObstacle(settings, env, project)) === undefined;
}

import type { Environment } from '../core/layout.js';
import type { Obstacle } from '../core/obstacle.js';
import type { Settings } from '../core/settings.js';

export interface SandboxChoice {
  isSandboxed: boolean;
  /** Why there is none, though nobody turned it off. */
  obstacle?: Obstacle;
}

const NEEDS_HOOKS: Obstacle = {
  cause: 'The sandbox needs the hooks that --screen-only turns off.',
  cure: 'Leave that out, or use --no-sandbox.',
};

/** Settles `auto` for this machine. A sandbox that is required is not tried here, since opening it tells. */
export async function chooseSandbox(
  { sandbox, screenOnly }: Pick<Settings, 'sandbox' | 'screenOnly'>,
  env: Environment,
  project: string,
): Promise<SandboxChoice> {
  if (sandbox !== 'auto') return { isSandboxed: sandbox === true };
  const obstacle = screenOnly ? NEEDS_HOOKS : await (await import('./obstacle.js')).findObstacle(env, project);
  return { isSandboxed: obstacle === undefined, obstacle };
}

import type { Environment } from '../core/layout.js';
import type { Obstacle } from '../core/obstacle.js';
import { startHolder } from './holder.js';
import { trustedPath } from './tools.js';
import { findTools, SandboxUnavailable } from './unavailable.js';

/** Starts a sandbox, enters it and closes it. Undefined if that works on this machine. It writes nothing. */
export async function findObstacle(env: Environment, project: string = process.cwd()): Promise<Obstacle | undefined> {
  try {
    const holder = await startHolder(findTools(trustedPath(env, project)));
    await holder.close();
    return undefined;
  } catch (error) {
    if (error instanceof SandboxUnavailable) return error.obstacle;
    throw error;
  }
}

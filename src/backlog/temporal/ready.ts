// What is tried before a backlog or a worker starts, so that a mistake shows at once and not in the night.
import type { Environment } from '../../core/layout.js';
import type { SettingsInput } from '../../core/settings.js';
import type { Task } from '../task.js';
import type { Fleet } from './fleet.js';
import { openRemote, refuseUnwritable } from './remote.js';
import { refuseUnreachable } from './server.js';

/** The settings that reach a worker, or that are about the backlog as a whole. */
const HONOURED = ['verify', 'maxCost', 'maxTokens', 'base', 'artifacts', 'worktree'];

export async function refuseUnready(fleet: Fleet, project: string, env: Environment): Promise<void> {
  const remote = await openRemote(project, fleet.remote, env);
  await refuseUnreachable(fleet, env);
  await refuseUnwritable(remote);
}

export function warnOfIgnored(flags: SettingsInput, tasks: Task[]): string[] {
  const given = [flags, ...tasks.map(({ settings }) => settings ?? {})].flatMap(Object.entries);
  const names = given.filter(([name, value]) => value !== undefined && !HONOURED.includes(name)).map(([name]) => name);
  if (names.length === 0) return [];
  return [
    `A worker uses its own settings, so these do not reach the agents: ${[...new Set(names)].join(', ')}. Give them to \`chaperone worker\`.`,
  ];
}

import { existsSync } from 'node:fs';
import type { Commission, ConfigureAgent } from '../agent/contract.js';
import { UsageError } from '../core/errors.js';
import { describeObstacle } from '../core/obstacle.js';
import { findSignIn } from './account.js';
import { createConversation } from './conversation.js';
import { listKeyVariables, withoutOuterSession, withoutProviderKeys } from './environment.js';
import { locateCodex, warnOfVersion } from './executable.js';
import { footprintOf } from './footprint.js';
import { codexHome, findHooked, readUserConfig, trustsProject } from './settings.js';

export const configureCodex: ConfigureAgent = async (commission) => {
  const { settings, project, env } = commission;
  const refusal = findRefusal(commission);
  if (refusal) throw new UsageError(refusal);
  const executable = await locateCodex(settings.codex, env);
  if ('cause' in executable) throw new UsageError(describeObstacle(executable));
  if (env.CODEX_HOME && !existsSync(codexHome(env))) {
    throw new UsageError(`CODEX_HOME names ${codexHome(env)}, which does not exist. Create the folder, or unset it.`);
  }
  const config = readUserConfig(env);
  const signIn = findSignIn(settings.auth, config, env);
  const installation = {
    program: executable.path,
    key: signIn.keyVariable && env[signIn.keyVariable],
    keyVariables: listKeyVariables(config),
    isProjectTrusted: trustsProject(config, project),
    stallTimeout: settings.stallTimeout,
  };
  return {
    payer: signIn.payer,
    // The answer to a stop starts a new turn, which has no limit.
    traits: { announcesCalls: true, blockableStops: Number.MAX_SAFE_INTEGER },
    hooked: findHooked(project, env),
    screenSize: { cols: 120, rows: 40 },
    inheritable: withoutOuterSession,
    withoutKeys: (given) => withoutProviderKeys(given, config),
    footprint: (place) => footprintOf(settings, place),
    locate: async () => ({
      warnings: warnOfVersion(executable),
      connect: (host) => createConversation(installation, host),
    }),
  };
};

export function findRefusal({
  settings,
  interactive,
}: Pick<Commission, 'settings' | 'interactive'>): string | undefined {
  if (interactive) return '-i does not go with Codex, which runs without a screen. `chaperone attach` shows its work.';
  if (settings.screenOnly) return '--screen-only does not go with Codex, which runs without a screen.';
  if (settings.maxCost !== undefined)
    return '--max-cost cannot be kept, since Codex reports no cost. Use --max-tokens.';
  return undefined;
}

import type { Agent, ConfigureAgent, LocatedAgent } from '../agent/contract.js';
import { UsageError } from '../core/errors.js';
import type { Ending } from '../core/events.js';
import { describeObstacle } from '../core/obstacle.js';
import type { Settings } from '../core/settings.js';
import { type Account, chooseAccount, findOverruledAuth } from './account.js';
import { checkClaudeArguments } from './command-line.js';
import { createConversation } from './conversation.js';
import { inheritable, withoutProviderKeys } from './environment.js';
import { locateClaude } from './executable.js';
import { findHooked } from './hooks/others.js';
import { footprintOf } from './sandbox/footprint.js';
import { findBudgetBlocker, findHooksTurnedOff } from './settings/obstacles.js';
import { readUserSettings } from './settings/read.js';
import { OLDEST_SUPPORTED } from './versions.js';

/** Claude Code lets a hook block this many stops in a row. */
const BLOCKABLE_STOPS = 8;

/** A prompt that wraps or scrolls cannot be judged, so a screen that has to be read gets more room. */
const SIZES = { usual: { cols: 120, rows: 40 }, screenOnly: { cols: 300, rows: 80 } };

const SCREEN_ONLY =
  'The run was supervised by its screen alone (--screen-only): calls that never prompt went unjudged.';

const UNKNOWN_VERSION = `Claude Code did not tell its version. Before ${OLDEST_SUPPORTED}, it lets a call run when its hook fails.`;

const SANDBOX_NEEDS_HOOKS =
  'the sandbox needs the hooks that --screen-only turns off. Leave that out, or add --no-sandbox.';

export const configureClaudeCode: ConfigureAgent = async ({ settings, project, env }) => {
  checkClaudeArguments(settings.claudeArg);
  const userSettings = readUserSettings({ folder: project, env, args: settings.claudeArg });
  const account = chooseAccount(settings.auth, userSettings);
  const budgetBlocker = settings.maxCost !== undefined && findBudgetBlocker(userSettings);
  if (budgetBlocker) throw new UsageError(describeObstacle(budgetBlocker));
  const { screenOnly } = settings;
  if (screenOnly && settings.sandbox === true) throw new UsageError(SANDBOX_NEEDS_HOOKS);
  return {
    payer: account.payer,
    traits: { announcesCalls: !screenOnly, blockableStops: screenOnly ? 0 : BLOCKABLE_STOPS },
    hooked: findHooked(userSettings),
    screenSize: screenOnly ? SIZES.screenOnly : SIZES.usual,
    inheritable,
    withoutKeys: (given) => withoutProviderKeys(given, userSettings.env),
    footprint: (place) => footprintOf(settings, place),
    locate: (place) => locate(settings, account, place),
  };
};

async function locate(
  settings: Settings,
  account: Account,
  { workspace, env, signal }: Parameters<Agent['locate']>[0],
): Promise<LocatedAgent | Ending> {
  const executable = await locateClaude(settings.claude, env, !settings.screenOnly, signal);
  if ('cause' in executable) {
    return { reason: 'claude_not_found', summary: describeObstacle(executable), trigger: settings.claude ?? 'claude' };
  }
  const connect: LocatedAgent['connect'] = (host) => createConversation({ executable, settings, account }, host);
  const warnings = [findOverruledAuth(settings.auth, account) ?? []].flat();
  if (settings.screenOnly) return { warnings: [...warnings, SCREEN_ONLY], connect };

  const [blocker] = findHooksTurnedOff(readUserSettings({ folder: workspace, env, args: settings.claudeArg }));
  if (blocker)
    return {
      reason: 'hooks_unavailable',
      summary: `Hooks are turned off. ${describeObstacle(blocker)}`,
      trigger: null,
    };
  return { warnings: executable.version === undefined ? [...warnings, UNKNOWN_VERSION] : warnings, connect };
}

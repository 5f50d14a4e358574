// Settings that a launch cannot overrule and that keep a run from working.
import { asList } from '../../core/fields.js';
import type { Obstacle } from '../../core/obstacle.js';
import { DISARMING, isOn } from '../environment.js';
import { sourceOf, type UserSettings, valueAt, variablesOf } from './read.js';

const ASK_ADMINISTRATOR = 'Ask its administrator, or use --screen-only.';
const ANY_LOOPBACK_URL = /^(\*|http:\/\/(\*|127\.0\.0\.1:?\*))(\/\*)?$/;
const ANY_LOOPBACK_PORT = /^(\*|127\.0\.0\.1)$/;

/** Managed settings that turn off all of Chaperone's hooks, so that none could hold the first prompt back. */
export function findHooksTurnedOff(settings: UserSettings): Obstacle[] {
  return hookSwitches(settings).map((key) => ({
    cause: `${sourceOf(settings, key)} sets ${key}.`,
    cure: ASK_ADMINISTRATOR,
  }));
}

/** All settings that keep Chaperone's HTTP hooks from arriving. */
export function findHookBlockers(settings: UserSettings): Obstacle[] {
  return [...findHooksTurnedOff(settings), ...findUrlFilter(settings), ...findSandboxFilter(settings)];
}

/** The cost comes through Chaperone's status line, which a managed one replaces and which is off when hooks are. */
export function findBudgetBlocker(settings: UserSettings): Obstacle | undefined {
  const key = settings.managed.statusLine ? 'statusLine' : hookSwitches(settings)[0];
  if (key === undefined) return undefined;
  return {
    cause: `--max-cost cannot be kept: ${sourceOf(settings, key)} sets ${key}, so no cost is reported.`,
    cure: 'Ask its administrator, or limit the run with --timeout instead.',
  };
}

function hookSwitches({ managed }: UserSettings): string[] {
  const variables = variablesOf(managed);
  return [
    ...['disableAllHooks', 'allowManagedHooksOnly'].filter((key) => managed[key] === true),
    ...DISARMING.filter((name) => isOn(variables[name])).map((name) => `env.${name}`),
  ];
}

function findUrlFilter(settings: UserSettings): Obstacle[] {
  const urls = settings.merged.allowedHttpHookUrls;
  if (!Array.isArray(urls) || lists(urls, ANY_LOOPBACK_URL)) return [];
  const cure = 'Add "http://127.0.0.1:*" to it, or use --screen-only.';
  return [{ cause: `allowedHttpHookUrls in ${sourceOf(settings, 'allowedHttpHookUrls')} leaves them out.`, cure }];
}

/** With its sandbox on, Claude Code sends HTTP hooks through the sandbox's network filter. */
function findSandboxFilter(settings: UserSettings): Obstacle[] {
  const { merged, managed, files } = settings;
  if (valueAt(merged, 'sandbox.enabled') !== true) return [];
  const [denied, managedOnly] = ['sandbox.network.deniedDomains', 'sandbox.network.allowManagedDomainsOnly'];
  const denier = files.find(({ fields }) => lists(valueAt(fields, denied), ANY_LOOPBACK_PORT));
  if (denier) {
    const cure = 'Run without that entry, or use --screen-only.';
    return [{ cause: `${denied} in ${denier.path} covers 127.0.0.1.`, cure }];
  }
  const isAllowed = lists(valueAt(managed, 'sandbox.network.allowedDomains'), ANY_LOOPBACK_PORT);
  if (valueAt(managed, managedOnly) !== true || isAllowed) return [];
  const cause = `${sourceOf(settings, managedOnly)} sets ${managedOnly} and leaves out 127.0.0.1.`;
  return [{ cause, cure: ASK_ADMINISTRATOR }];
}

function lists(entries: unknown, pattern: RegExp): boolean {
  return asList(entries).some((entry) => pattern.test(String(entry)));
}

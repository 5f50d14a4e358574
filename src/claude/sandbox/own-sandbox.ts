// Chaperone's sandbox takes the place of Claude Code's own, and must not show what the user has closed in that one.
import { dirname, join, resolve } from 'node:path';
import { homeFolder } from '../../config/folders.js';
import { asFields, asList, asText } from '../../core/fields.js';
import type { Obstacle } from '../../core/obstacle.js';
import { isWithin } from '../../system/within.js';
import type { SettingsFile, Start } from '../settings/files.js';
import { type UserSettings, valueAt, variablesOf } from '../settings/read.js';

type Place = Pick<Start, 'folder' | 'env'>;

const REQUIRE_IT = "Give --sandbox to use Chaperone's in its place, or --no-sandbox to keep it without this warning.";

/** The paths and variables that Claude Code's own sandbox would keep from commands. */
export function closedByOwnSandbox(user: UserSettings, place: Place): { paths: string[]; variables: string[] } {
  if (!hasOwnSandbox(user)) return { paths: [], variables: [] };
  const paths = user.files.flatMap((file) => closedPaths(file, place)).filter((path) => canBeHidden(path, place));
  const variables = asList(valueAt(user.merged, 'sandbox.credentials.envVars'));
  return { paths, variables: variables.flatMap((entry) => asText(asFields(entry).name) ?? []) };
}

/**
 * A confinement of the user's or their organisation's that Chaperone's cannot stand in for. A project's files do not
 * count, or a repository could turn the sandbox off.
 */
export function findSandboxConflict(user: UserSettings, place: Place): Obstacle | undefined {
  for (const file of user.files.filter(({ scope }) => scope === 'managed' || scope === 'user')) {
    const { path, scope, fields } = file;
    const cure = scope === 'managed' ? 'Ask its administrator, or use --no-sandbox.' : REQUIRE_IT;
    if (variablesOf(fields).CLAUDE_CODE_SHELL_PREFIX) return { cause: `${path} sets CLAUDE_CODE_SHELL_PREFIX.`, cure };
    const isEnforced = scope === 'managed' && valueAt(fields, 'sandbox.enabled') === true;
    if (isEnforced || (hasOwnSandbox(user) && !closedPaths(file, place).every((each) => canBeHidden(each, place)))) {
      return { cause: `Claude Code's own sandbox stays as ${path} sets it, and does not cover the checks.`, cure };
    }
  }
  return undefined;
}

function hasOwnSandbox({ merged }: UserSettings): boolean {
  return valueAt(merged, 'sandbox.enabled') === true;
}

function closedPaths({ path, scope, fields }: SettingsFile, { folder, env }: Place): string[] {
  const files = asList(valueAt(fields, 'sandbox.credentials.files')).map((entry) => asFields(entry).path);
  const start = scope === 'project' || scope === 'local' ? folder : dirname(path);
  return [...asList(valueAt(fields, 'sandbox.filesystem.denyRead')), ...files]
    .flatMap((entry) => asText(entry)?.replace(/\/\*\*$/, '/') ?? [])
    .map((entry) => resolve(start, /^~(\/|$)/.test(entry) ? join(homeFolder(env), entry.slice(1)) : entry));
}

/** Commands need the project and their home folder, and a mount takes no wildcard. */
function canBeHidden(path: string, { folder, env }: Place): boolean {
  return !/[*?[]/.test(path) && !isWithin(path, folder) && !isWithin(path, homeFolder(env));
}

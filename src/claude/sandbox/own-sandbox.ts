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

/** The globs and variables that Claude Code's own sandbox would keep from commands. */
export function closedByOwnSandbox(user: UserSettings, place: Place): Record<'read' | 'write' | 'variables', string[]> {
  const files = hasOwnSandbox(user) ? user.files : [];
  return {
    read: files.flatMap((file) => unreadableIn(file, place)).filter((path) => canBeHidden(path, place)),
    write: files.flatMap((file) => pathsOf(listAt(file, 'filesystem.denyWrite'), file, place)),
    variables: files
      .flatMap((file) => listAt(file, 'credentials.envVars'))
      .flatMap((entry) => asText(asFields(entry).name) ?? []),
  };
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
    if (isEnforced || (hasOwnSandbox(user) && !unreadableIn(file, place).every((each) => canBeHidden(each, place)))) {
      return { cause: `Claude Code's own sandbox stays as ${path} sets it, and does not cover the checks.`, cure };
    }
  }
  return undefined;
}

function hasOwnSandbox({ merged }: UserSettings): boolean {
  return valueAt(merged, 'sandbox.enabled') === true;
}

function listAt({ fields }: SettingsFile, key: string): unknown[] {
  return asList(valueAt(fields, `sandbox.${key}`));
}

function unreadableIn(file: SettingsFile, place: Place): string[] {
  const credentials = listAt(file, 'credentials.files').map((entry) => asFields(entry).path);
  return pathsOf([...listAt(file, 'filesystem.denyRead'), ...credentials], file, place);
}

function pathsOf(entries: unknown[], { path, scope }: SettingsFile, { folder, env }: Place): string[] {
  const start = scope === 'project' || scope === 'local' ? folder : dirname(path);
  return entries
    .flatMap((entry) => asText(entry)?.replace(/\/\*\*$/, '/') ?? [])
    .map((entry) => resolve(start, /^~(\/|$)/.test(entry) ? join(homeFolder(env), entry.slice(1)) : entry));
}

/** Commands need the project and their home folder. */
function canBeHidden(path: string, { folder, env }: Place): boolean {
  return !isWithin(path, folder) && !isWithin(path, homeFolder(env));
}

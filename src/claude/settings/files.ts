// Where Claude Code looks for its settings. They are only ever read.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { homeFolder } from '../../config/folders.js';
import type { Fields } from '../../core/fields.js';
import type { Environment } from '../../core/layout.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { readFields } from '../../system/read-fields.js';

export const LOCAL_SETTINGS = '.claude/settings.local.json';

const MANAGED_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

export interface SettingsFile {
  path: string;
  /** Only `managed` outranks the `--settings` file of a launch. */
  scope: 'managed' | 'local' | 'project' | 'user';
  fields: Fields;
}

/** How Claude Code is started. */
export interface Start {
  folder: string;
  env: Environment;
  /** The user's own arguments for it. */
  args: string[];
  managedFolder?: string;
}

export function configFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude');
}

/** The files that apply, the one that wins first. A missing or broken file has no fields. */
export function readSettingsFiles({ folder, env, args, managedFolder = MANAGED_FOLDER }: Start): SettingsFile[] {
  const paths: [SettingsFile['scope'], string[]][] = [
    ['managed', managedPaths(managedFolder)],
    ['local', localSettingsPaths(folder, env)],
    ['project', [join(folder, '.claude/settings.json')]],
    ['user', [join(configFolder(env), 'settings.json')]],
  ];
  const chosen = chosenScopes(args);
  return paths
    .filter(([scope]) => scope === 'managed' || (chosen?.includes(scope) ?? true))
    .flatMap(([scope, list]) => list.map((path) => ({ path, scope, fields: readFields(path) })));
}

/** Those of the repository's main checkout apply in all its folders and worktrees, and win over the folder's own. */
export function localSettingsPaths(folder: string, env: Environment): string[] {
  const checkout = findMainCheckout(folder);
  const folders = checkout === undefined || checkout === homeFolder(env) ? [folder] : [checkout, folder];
  return [...new Set(folders)].map((each) => join(each, LOCAL_SETTINGS));
}

/** The drop-in files are applied after the main file, in the order of their names. */
function managedPaths(folder: string): string[] {
  const dropIns = join(folder, 'managed-settings.d');
  const names = (tolerate(OUT_OF_REACH, () => readdirSync(dropIns)) ?? []).filter((name) =>
    /^[^.].*\.json$/.test(name),
  );
  return [join(folder, 'managed-settings.json'), ...names.sort().map((name) => join(dropIns, name))].reverse();
}

function chosenScopes(args: string[]): string[] | undefined {
  const words = args.flatMap((arg) => (arg.startsWith('--setting-sources=') ? arg.split('=') : [arg]));
  const flag = words.lastIndexOf('--setting-sources');
  return flag === -1 ? undefined : words[flag + 1]?.split(',').map((scope) => scope.trim());
}

/** Read from the disk, because starting git would delay every run. */
function findMainCheckout(folder: string): string | undefined {
  const entry = join(folder, '.git');
  if (!existsSync(entry)) return dirname(folder) === folder ? undefined : findMainCheckout(dirname(folder));
  if (statSync(entry).isDirectory()) return folder;
  const shared = tolerate(OUT_OF_REACH, () => {
    const own = resolve(folder, readFileSync(entry, 'utf8').replace('gitdir:', '').trim());
    return resolve(own, readFileSync(join(own, 'commondir'), 'utf8').trim());
  });
  // A submodule shares nothing, and a bare repository has no checkout.
  if (shared === undefined) return folder;
  return basename(shared) === '.git' ? dirname(shared) : shared;
}

// Pnpm picks a store that it can hard-link into the project, and refuses a `node_modules` from any other. Inside, every
// store is a mount of its own, so pnpm has to be told which one it would pick outside. It then copies from there.

import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../core/layout.js';
import { realFiles, realPath } from '../../shell/files.js';
import { NOT_WRITABLE, tolerate } from '../../system/expected-errors.js';
import { entriesOf } from '../../system/look-at.js';
import { readText } from '../../system/read-text.js';
import { expandFolder } from './caches.js';

const SIGNS = ['pnpm-lock.yaml', 'pnpm-workspace.yaml'];
const PROJECT_SETTINGS = ['.npmrc', 'pnpm-workspace.yaml'];
const USER_SETTINGS = ['$XDG_CONFIG_HOME/pnpm/config.yaml', '$XDG_CONFIG_HOME/pnpm/rc', '$HOME/.npmrc'];

/** Pnpm 11 and later read the first, and older ones the second. */
const VARIABLES = ['pnpm_config_store_dir', 'npm_config_store_dir'];

/** Here pnpm installs the version of itself that a project pins, beside the programs that the user has installed. */
const OWN_VERSIONS = ['global', 'package-manager-store', '.tools'];

/** As a line of an rc file, of YAML or of JSON. */
const SETTING = /^\s*"?store(?:-d|D)ir"?\s*[=:]\s*["']?(.+?)["']?,?\s*$/m;

export interface PnpmStore {
  writable: string[];
  variables: Record<string, string>;
}

const NONE: PnpmStore = { writable: [], variables: {} };

/** `files` are the project's manifests and lock files, the outermost first. */
export function preparePnpmStore(files: string[], env: Environment): PnpmStore {
  const roots = files.filter(usesPnpm).map(dirname);
  if (roots.length === 0) return NONE;
  const [installed] = roots.flatMap((root) => installedFrom(root) ?? []);
  if (installed) return { writable: [realPath(realFiles, installed)], variables: naming(dirname(installed)) };
  const projectSettings = roots.flatMap((root) => PROJECT_SETTINGS.map((name) => join(root, name)));
  const store = projectSettings.some(settingIn) ? undefined : usersStore(env);
  if (store === undefined) return NONE;
  tolerate(NOT_WRITABLE, () => mkdirSync(store, { recursive: true }));
  return { writable: [realPath(realFiles, store)], variables: naming(store) };
}

/** The folders in which commands need to write, and whose changes must not outlast the sandbox. */
export function pnpmProgramFolders(files: string[], env: Environment): string[] {
  const home = files.some(usesPnpm) ? pnpmHome(env) : undefined;
  return home === undefined ? [] : OWN_VERSIONS.map((name) => join(home, name));
}

function pnpmHome(env: Environment): string | undefined {
  return expandFolder('$PNPM_HOME', env) ?? expandFolder('$XDG_DATA_HOME/pnpm', env);
}

function usesPnpm(file: string): boolean {
  const name = basename(file);
  return SIGNS.includes(name) || (name === 'package.json' && /"packageManager": *"pnpm@/.test(readText(file)));
}

/** A command could have written this record, so it opens only a folder that is one of pnpm's stores already. */
function installedFrom(root: string): string | undefined {
  const named = settingIn(join(root, 'node_modules/.modules.yaml'));
  if (!named?.startsWith('/')) return undefined;
  const store = realPath(realFiles, named);
  const holdsHashes = entriesOf(join(store, 'files')).some(({ name }) => /^[\da-f]{2}$/.test(name));
  return /^v\d+$/.test(basename(store)) && holdsHashes ? named : undefined;
}

function usersStore(env: Environment): string | undefined {
  const inFiles = USER_SETTINGS.flatMap((template) => expandFolder(template, env) ?? []).flatMap(
    (file) => settingIn(file) ?? [],
  );
  const templates = [
    ...VARIABLES.map((name) => `$${name}`),
    ...inFiles.map((path) => path.replace(/^~(?=\/)/, '$HOME')).filter((path) => /^(?:\/|\$HOME\/)/.test(path)),
  ];
  const home = pnpmHome(env);
  return templates.map((template) => expandFolder(template, env)).find(Boolean) ?? (home && join(home, 'store'));
}

function settingIn(file: string): string | undefined {
  return SETTING.exec(readText(file))?.[1];
}

function naming(store: string): Record<string, string> {
  return Object.fromEntries(VARIABLES.map((name) => [name, store]));
}

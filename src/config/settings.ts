import { dirname, join, relative, resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import { type Environment, SETTINGS_FILE } from '../core/layout.js';
import { type FileReader, PRESETS, type Settings, type SettingsInput, type SourceFile } from '../core/settings.js';
import { forAgentsOf } from './agent-change.js';
import { defaultSettings } from './defaults.js';
import { readFromDisk } from './files.js';
import { homeFolder, userSettingsFile } from './folders.js';
import { nearestFolderWith } from './nearest.js';
import type { DestinationSetting } from './notify.js';
import { formatPath, type KeyPath } from './problem.js';
import { fileSchema, type Layer, overridesSchema } from './schema.js';
import { dashed, rowsOf, type ValueType } from './setting.js';
import { forSubfolder } from './subfolder.js';
import { SETTINGS, type SettingKey } from './table.js';
import { validate } from './validate.js';
import { conform, parseYaml } from './yaml.js';

export type { DestinationSetting } from './notify.js';

export interface SettingsRequest {
  project: string;
  env: Environment;
  /** A file to read in place of the project's. It must exist. */
  config?: string;
  read?: FileReader;
  overrides?: SettingsInput;
}

export interface LoadedSettings {
  settings: Settings;
  /** Apart from the settings, which are stored. */
  notify: DestinationSetting[];
  sources: SourceFile[];
  /** The folder of the project's file: the project, or the nearest folder above it that has one. */
  folder: string;
  /** The keys that a file or an override has set. The others have their defaults. */
  chosen: SettingKey[];
}

/** The overrides, over the project's file, over the user's file, over the defaults. */
export function loadSettings({
  project,
  env,
  config,
  read = readFromDisk,
  overrides,
}: SettingsRequest): LoadedSettings {
  const folder = (config === undefined && nearestFolderWith(SETTINGS_FILE, project, read)) || project;
  const projectFile = config === undefined ? join(folder, SETTINGS_FILE) : resolvePath(config, project, env);
  const layers: Layer[] = [];
  const sources: SourceFile[] = [];
  let notify: DestinationSetting[] = [];
  for (const path of new Set([userSettingsFile(env), projectFile])) {
    const bytes = read(path);
    if (!bytes && config !== undefined && path === projectFile) throw new UsageError(`no such settings file: ${path}`);
    if (!bytes) continue;
    const parsed = parseYaml(path, bytes);
    const { value, text } = conform(path, parsed, fileSchema(env, parsed.value));
    const { notify: destinations, ...layer } = value ?? {};
    const own = resolvePaths(layer, dirname(path), env);
    layers.push(path === projectFile && folder !== project ? forSubfolder(own, relative(folder, project)) : own);
    sources.push({ path, text });
    notify = destinations ?? notify;
  }
  if (overrides) layers.push(readOverrides(overrides, project, env));
  const chosen = rowsOf(SETTINGS).flatMap(([key]) => (layers.some((layer) => isGiven(layer[key])) ? [key] : []));
  return { settings: layers.reduce(merge, defaultSettings()), notify, sources, folder, chosen };
}

export function applyOverrides(
  settings: Settings,
  overrides: SettingsInput,
  project: string,
  env: Environment = {},
): Settings {
  return merge(settings, readOverrides(overrides, project, env));
}

/** Checks flags, and makes their paths absolute. */
export function readOverrides(overrides: SettingsInput, project: string, env: Environment): Layer {
  const layer = validate({ ...overrides }, overridesSchema(overrides), (path, cause) => {
    throw new UsageError(`${flagOf(path)}: ${cause}`);
  });
  return resolvePaths(layer, project, env);
}

function flagOf(path: KeyPath): string {
  return typeof path[1] === 'string' ? formatPath(path) : `--${dashed(String(path[0]))}`;
}

function isGiven(value: unknown): boolean {
  return value !== undefined && value !== null;
}

function merge(settings: Settings, { guardian, watchdog, ...rest }: Layer): Settings {
  return {
    ...overlay({ fallbackModel: [], ...forAgentsOf(rest, settings) } as Settings, rest),
    guardian: overlay(settings.guardian, guardian),
    watchdog: { stages: overlay(settings.watchdog.stages, watchdog?.stages) },
  };
}

function overlay<T extends object>(base: T, layer: { [Key in keyof T]?: T[Key] | null } | null | undefined): T {
  const given = Object.entries(layer ?? {}).filter(([, value]) => isGiven(value));
  return { ...base, ...Object.fromEntries(given) };
}

function resolvePaths(layer: Layer, folder: string, env: Environment): Layer {
  const asPath = (text: string): string => resolvePath(text, folder, env);
  const resolvers: Partial<Record<ValueType, (text: string) => string>> = {
    path: asPath,
    paths: asPath,
    policy: (text) => (PRESETS.includes(text.toLowerCase()) ? text.toLowerCase() : asPath(text)),
    program: (text) => (text.includes('/') ? asPath(text) : text),
  };
  const resolved = rowsOf(SETTINGS).flatMap(([key, { type }]) => {
    const [value, resolver] = [layer[key], resolvers[type]];
    if (!resolver || !value) return [];
    return [[key, Array.isArray(value) ? value.map(String).map(resolver) : resolver(String(value))]];
  });
  return { ...layer, ...Object.fromEntries(resolved) };
}

function resolvePath(path: string, folder: string, env: Environment): string {
  return /^~(\/|$)/.test(path) ? join(homeFolder(env), path.slice(1)) : resolve(folder, path);
}

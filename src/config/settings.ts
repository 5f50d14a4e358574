import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import { type Environment, SETTINGS_FILE } from '../core/layout.js';
import type { DestinationSetting, FileReader, Settings, SettingsInput, SourceFile } from '../core/settings.js';
import { defaultSettings } from './defaults.js';
import type { KeyPath } from './document.js';
import { homeFolder, userSettingsFile } from './folders.js';
import { explainIssues, formatKeyPath } from './mistakes.js';
import { respell } from './respell.js';
import { type Layer, layerSchema } from './schema.js';
import { readFromDisk, readYaml } from './yaml.js';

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
  /** Kept apart from the settings, which are stored, because it may hold secrets. */
  notify: DestinationSetting[];
  /** The files that were read, the user's first. */
  sources: SourceFile[];
}

const PRESETS = ['strict', 'balanced', 'trusting'];
const FLAGLESS_KEYS = ['guardian', 'watchdog', 'notify'];

/** The overrides, over the project's file, over the user's file, over the defaults. */
export function loadSettings({
  project,
  env,
  config,
  read = readFromDisk,
  overrides,
}: SettingsRequest): LoadedSettings {
  const projectFile = resolvePath(config ?? SETTINGS_FILE, project, env);
  const layers: Layer[] = [];
  const sources: SourceFile[] = [];
  for (const path of new Set([resolve(userSettingsFile(env)), projectFile])) {
    const bytes = read(path);
    if (bytes) {
      const { value, text } = readYaml(path, bytes, layerSchema('file', env).nullable());
      layers.push(resolvePaths(value ?? {}, dirname(path), env));
      sources.push({ path, text });
    } else if (path === projectFile && config !== undefined) {
      throw new UsageError(`--config: no such file: ${path}`);
    }
  }
  if (overrides) layers.push(readOverrides(overrides, project, env));
  const notify = layers.findLast((layer) => layer.notify)?.notify ?? [];
  return { settings: layers.reduce(applyLayer, defaultSettings()), notify, sources };
}

/** Stored settings with new flags over them. */
export function applyOverrides(
  settings: Settings,
  overrides: SettingsInput,
  project: string,
  env: Environment = process.env,
): Settings {
  return applyLayer(settings, readOverrides(overrides, project, env));
}

function readOverrides(overrides: SettingsInput, project: string, env: Environment): Layer {
  const schema = layerSchema('code', env);
  const data = respell(overrides, schema, (_keyPath, cause) => {
    throw new UsageError(cause);
  });
  const parsed = schema.safeParse(data);
  if (parsed.success) return resolvePaths(parsed.data, project, env);
  const { keyPath, cause } = explainIssues(parsed.error.issues, data);
  throw new UsageError(`${nameFlag(keyPath)}: ${cause}`);
}

function nameFlag(keyPath: KeyPath): string {
  const [key] = keyPath;
  if (typeof key !== 'string') return 'settings';
  if (FLAGLESS_KEYS.includes(key)) return formatKeyPath(keyPath);
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

function resolvePath(path: string, folder: string, env: Environment): string {
  return resolve(folder, /^~(\/|$)/.test(path) ? join(homeFolder(env), path.slice(1)) : path);
}

function resolvePaths(layer: Layer, folder: string, env: Environment): Layer {
  const locate = (path: string): string => resolvePath(path, folder, env);
  const locateProgram = (name: string): string => (name.includes('/') ? locate(name) : name);
  const { policy, claude, artifacts, notify } = layer;
  return {
    ...layer,
    policy: policy && (PRESETS.find((name) => name === policy.toLowerCase()) ?? locate(policy)),
    claude: claude && locateProgram(claude),
    artifacts: artifacts && locate(artifacts),
    // The watchdog runs the same command from another folder.
    notify: notify?.map((entry) => {
      const [program, ...args] = entry.command ?? [];
      return !program || program.startsWith('${') ? entry : { ...entry, command: [locateProgram(program), ...args] };
    }),
  };
}

function applyLayer(settings: Settings, { guardian, watchdog, protect = [], notify: _, ...plain }: Layer): Settings {
  return {
    ...overlay(settings, plain),
    // One more protected file must not lift the protection of the others.
    protect: [...new Set([...settings.protect, ...protect])],
    guardian: overlay(settings.guardian, guardian),
    watchdog: { stages: overlay(settings.watchdog.stages, watchdog?.stages) },
  };
}

function overlay<T extends object>(base: T, changes: Partial<T> = {}): T {
  return { ...base, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}

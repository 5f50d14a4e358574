import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { readFromDisk } from '../config/files.js';
import { isMapping, type KeyPath } from '../config/problem.js';
import { nearest } from '../config/spelling.js';
import { conform, parseYaml, type YamlFile } from '../config/yaml.js';
import { UsageError } from '../core/errors.js';
import { type FileReader, PRESETS, type SourceFile } from '../core/settings.js';
import { oneLine } from '../core/text.js';
import type { Layer, PolicyFile } from './forms/layer.js';
import { readOrdered } from './forms/ordered.js';
import { readRules } from './forms/rules.js';
import type { Policy } from './policy.js';
import { readPreset } from './presets.js';
import { orderedSchema, rulesSchema, TRUST_LEVELS, wrappedSchema } from './schema.js';

const MAX_CHAIN = 32;

export interface LoadOptions {
  /** Where a relative path starts. */
  cwd?: string;
  /** Serves the user's files. Presets are part of the package. */
  read?: FileReader;
  /** For a file whose paths start at a folder above the project: the project's path from there. */
  subfolderOf?(path: string): string | undefined;
}

interface Request {
  cwd: string;
  read: FileReader;
  subfolderOf?: LoadOptions['subfolderOf'];
  /** That of the file which led here. A file that it extends speaks of the same folder. */
  subfolder?: string;
  /** The files that led here. */
  chain: string[];
  reject(cause: string): never;
}

const presets = new Map<string, Policy>();

/** Loads a preset by its name, or a file in any of the three forms. A fault in it is a `UsageError`. */
export function loadPolicy(
  nameOrPath: string,
  { cwd = '.', read = readFromDisk, subfolderOf }: LoadOptions = {},
): Policy {
  const reject = (cause: string): never => {
    throw new UsageError(cause);
  };
  return load(nameOrPath, { cwd, read, subfolderOf, chain: [], reject });
}

/** Loads a policy again as it was stored, by default from its stored text. */
export function reloadPolicy({ name, sources }: Pick<Policy, 'name' | 'sources'>, read?: FileReader): Policy {
  const sourceAt = (path: string): SourceFile | undefined => sources.find((source) => source.path === path);
  const readStored: FileReader = (path) => {
    const source = sourceAt(path);
    return source && Buffer.from(source.text);
  };
  return loadPolicy(name, { read: read ?? readStored, subfolderOf: (path) => sourceAt(path)?.subfolder });
}

function load(name: string, request: Request): Policy {
  const preset = name.trim().toLowerCase();
  if (PRESETS.includes(preset)) return loadPreset(preset, request);
  const path = resolve(request.cwd, name.replace(/^~(?=\/)/, homedir));
  const chain = [...request.chain, path];
  if (request.chain.includes(path) || chain.length > MAX_CHAIN) {
    request.reject(`extends goes in a circle: ${chain.map((file) => basename(file)).join(' → ')}`);
  }
  const bytes = request.read(path) ?? request.reject(describeMissing(name, path));
  const subfolder = request.subfolderOf?.(path) ?? request.subfolder;
  const { layer, text } = readFile(path, bytes, { ...request, chain, subfolder });
  return { ...layer, name: path, sources: [{ path, text, ...(subfolder && { subfolder }) }, ...layer.sources] };
}

function loadPreset(name: string, request: Request): Policy {
  const known = presets.get(name);
  if (known) return known;
  const { data, lines } = readPreset(name);
  const layer = readRules(data, {
    isPreset: true,
    reject: (_at, cause) => request.reject(`the preset ${name} is broken: ${cause}`),
    originOf: (at) => `${name}.yaml:${lines[at.join()]}`,
    extend: (parent) => loadPreset(parent, request),
  });
  const policy = { ...layer, name };
  presets.set(name, policy);
  return policy;
}

function describeMissing(name: string, path: string): string {
  const guess = name.includes('/') ? undefined : nearestPreset(name.replace(/\.ya?ml$/i, '').toLowerCase());
  const hint = guess ? `did you mean "${guess}"?` : `the presets are ${PRESETS.join(', ')}`;
  return `no policy "${oneLine(name)}": there is no file ${oneLine(path, 500)}; ${hint}`;
}

/** A slip of the keys, the start of a preset's name, or its name in the older form. */
function nearestPreset(name: string): string | undefined {
  const byLevel = Object.entries(TRUST_LEVELS).find(([level]) => nearest(name, [level]))?.[1];
  return nearest(name, PRESETS) ?? byLevel ?? PRESETS.find((preset) => name.length > 2 && preset.startsWith(name));
}

function readFile(path: string, bytes: Uint8Array, request: Request): { layer: Layer; text: string } {
  const parsed = parseYaml(path, bytes);
  const data = parsed.value;
  const keys = isMapping(data) ? Object.keys(data) : [];
  if (data === null || (isMapping(data) && keys.length === 0)) throw new UsageError(`${path}:1: the file is empty`);
  const hasKey = (...names: string[]): boolean => keys.some((key) => nearest(key, names) !== undefined);
  const fileOf = ({ lineOf }: YamlFile<unknown>, root: KeyPath = []): PolicyFile => {
    const reject = (at: KeyPath, cause: string): never => {
      throw new UsageError(`${path}:${lineOf([...root, ...at])}: ${cause}`);
    };
    return {
      isPreset: false,
      subfolder: request.subfolder,
      reject,
      originOf: (at) => `${basename(path)}:${lineOf([...root, ...at])}`,
      extend(name, at) {
        const base = load(name, { ...request, cwd: dirname(path), reject: (cause) => reject(at, cause) });
        return base.groups ? reject(at, 'a file of ordered regexes cannot be extended') : base;
      },
    };
  };

  if (hasKey('classification', 'extract_patterns', 'circuit_breaker')) {
    const yaml = conform(path, parsed, orderedSchema);
    return { layer: readOrdered(yaml.value, fileOf(yaml)), text: yaml.text };
  }
  if (hasKey('POLICIES')) {
    const yaml = conform(path, parsed, wrappedSchema);
    return { layer: readRules(yaml.value.POLICIES, fileOf(yaml, ['POLICIES'])), text: yaml.text };
  }
  const yaml = conform(path, parsed, rulesSchema);
  return { layer: readRules(yaml.value, fileOf(yaml)), text: yaml.text };
}

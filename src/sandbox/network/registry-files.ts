import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Environment } from '../../core/layout.js';
import { decodeForeignText } from '../../system/decode-text.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { readBytes } from '../../system/read-text.js';
import { parseToml, stringsIn } from '../../system/toml.js';
import { expandFolder } from '../files/caches.js';
import { isLoopback, targetOf } from './addresses.js';
import { DEFAULT_SIGNS, defaultRegistries, downloadHostsOf } from './registry-defaults.js';

const LARGEST_FILE = 64 * 1024 * 1024;

interface Source {
  /** Names of files in the project. */
  project: string[];
  /** The user's and the machine's own files. */
  user?: string[];
  /** What stands before the address of a registry. Such files hold other addresses too, such as an author's page. */
  before?: RegExp;
  /** In place of `before`, for TOML that people write: the dotted keys that name a registry. */
  tomlKey?: RegExp;
  /** A lock file says where packages came from once. A port of this machine is opened only for a setting. */
  isLock?: boolean;
}

const SOURCES: Source[] = [
  {
    project: ['package-lock.json', 'npm-shrinkwrap.json', 'yarn.lock', 'pnpm-lock.yaml'],
    before: /(?:resolved"?:?|tarball:) "?/,
    isLock: true,
  },
  { project: ['uv.lock', 'poetry.lock', 'pdm.lock', 'pylock.toml'], before: /(?:registry|url) = "/, isLock: true },
  { project: ['Pipfile.lock'], before: /"url": "/, isLock: true },
  { project: ['Cargo.lock'], before: /source = "sparse\+/, isLock: true },
  { project: ['Gemfile.lock'], before: /^GEM\r?\n +remote: /, isLock: true },
  { project: ['composer.lock'], before: /"dist": \{[^}]{0,200}?"url": "|"notification-url": "/, isLock: true },
  {
    project: ['.npmrc', '.yarnrc', '.yarnrc.yml', 'pnpm-workspace.yaml'],
    user: [
      '$npm_config_userconfig',
      '$npm_config_globalconfig',
      '/etc/npmrc',
      '$HOME/.npmrc',
      '$HOME/.yarnrc',
      '$HOME/.yarnrc.yml',
      '$XDG_CONFIG_HOME/pnpm/rc',
      '$XDG_CONFIG_HOME/pnpm/config.yaml',
    ],
    before: /registry(?:Server)?[ =:"']{1,5}/,
  },
  {
    project: ['bunfig.toml'],
    user: ['$HOME/.bunfig.toml'],
    tomlKey: /^install\.(?:registry|scopes\.[^.]+)(?:\.url)?$/,
  },
  {
    project: ['requirements.txt', 'pip.conf'],
    user: [
      '$PIP_CONFIG_FILE',
      '$XDG_CONFIG_HOME/pip/pip.conf',
      '$HOME/.pip/pip.conf',
      '/etc/pip.conf',
      '/etc/xdg/pip/pip.conf',
    ],
    // A setting may list several addresses, on one line or on many.
    before:
      /(?=https?:)(?<=(?:index[-_]url|find[-_]links|^-i)[ =:"'[]{1,5}(?:\s*https?:\S+[ \t]*(?:\r?\n[ \t]|[ \t])){0,9}\s{0,80})/,
  },
  {
    project: ['uv.toml', 'pyproject.toml', 'Pipfile'],
    user: ['$UV_CONFIG_FILE', '$XDG_CONFIG_HOME/uv/uv.toml', '/etc/uv/uv.toml'],
    tomlKey: /(?:index-url|find-links|(?:index|source)\.url)$/,
  },
  {
    project: ['config.toml'],
    user: ['$CARGO_HOME/config.toml', '$CARGO_HOME/config'],
    tomlKey: /(?:^|\.)(?:registry|index)$/,
  },
  {
    project: ['pom.xml', 'settings.xml'],
    user: ['$HOME/.m2/settings.xml'],
    before:
      /<(?:mirror|repository|pluginRepository)>(?:(?!<\/(?:mirror|repository|pluginRepository)>)[\s\S]){0,600}?<url>\s*/,
  },
  {
    project: ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
    before: /maven ?[{(][^}]{0,200}?["']/,
  },
  { project: ['gradle-wrapper.properties', 'maven-wrapper.properties'], before: /^(?:distribution|wrapper)Url=/ },
  { project: ['Gemfile'], before: /^ *source ["']/ },
  { project: [], user: ['$HOME/.bundle/config'], before: /^BUNDLE_MIRROR__\S+: "?/ },
  { project: [], user: ['$GOENV', '$XDG_CONFIG_HOME/go/env'], before: /(?=https?:)(?<=^GOPROXY=(?:\S*[,|])?)/ },
  {
    project: ['composer.json'],
    user: ['$COMPOSER_HOME/config.json', '$XDG_CONFIG_HOME/composer/config.json', '$HOME/.composer/config.json'],
    before: /"type": *"composer",\s*"url": *"/,
  },
  {
    project: ['nuget.config', 'NuGet.config', 'NuGet.Config'],
    user: ['$HOME/.nuget/NuGet/NuGet.Config'],
    before: /<add key="(?!https?_proxy)[^"]*" value="/,
  },
];

const VARIABLES =
  /^(?:npm_config_registry|pnpm_config_registry|corepack_npm_registry|yarn_(?:npm_)?registry(?:_server)?|(?:pip|uv)_(?:extra_|default_)?index(?:_url)?|goproxy|cargo_registries_\w+_index|bundle_mirror__\w+)$/i;

/** Cargo names its own registry by the repository of the index, whose name is the registry's domain. */
const CARGO_INDEX = /registry(?:\+| `)https:\/\/[^"`]*\/([\w.]+)-index["`]/;

const ADDRESS = String.raw`https?\\?://[^\s"'<>,|]+`;

export const REGISTRY_FILES = [...SOURCES.flatMap(({ project }) => project), ...DEFAULT_SIGNS];

/** The registries that the project's `files` and the user's settings name, each as `host:port`. */
export function readRegistries(files: string[], env: Environment): string[] {
  const named = SOURCES.flatMap(({ project, user = [], before, tomlKey, isLock }) => {
    const own = user.flatMap((template) => expandFolder(template, env) ?? []);
    const texts = [...files.filter((path) => project.includes(basename(path))), ...own].map(readSettings);
    const found = texts.flatMap((text) =>
      tomlKey ? registriesInToml(text, tomlKey) : registriesIn(withoutComments(text), before),
    );
    const ofCargo = isLock ? texts.flatMap(cargoRegistryIn) : [];
    const isLocal = (registry: string): boolean => isLoopback(registry.replace(/:\d+$/, ''));
    return [...found.filter((registry) => !(isLock && isLocal(registry))), ...ofCargo];
  });
  const values = Object.keys(env)
    .filter((name) => VARIABLES.test(name))
    .map((name) => env[name]);
  const all = [...named, ...registriesIn(values.join('\n')), ...defaultRegistries(files.map((path) => basename(path)))];
  return [...new Set([...all, ...downloadHostsOf(all)])].sort();
}

/** For a lock file, or for what Cargo says of its registry. */
export function cargoRegistryIn(text: string): string[] {
  const domain = CARGO_INDEX.exec(text)?.[1];
  return domain === undefined ? [] : [`*.${domain}:443`];
}

export function registriesIn(text: string, before: RegExp = /(?:)/): string[] {
  const matches = text.matchAll(new RegExp(`(?:${before.source})(${ADDRESS})`, 'gm'));
  const origins = new Set(Array.from(matches, ([, address = '']) => address.replace('\\', '').split('/', 3).join('/')));
  return [...origins].flatMap((origin) => targetOf(origin) ?? []).map(({ host, port }) => `${host}:${port}`);
}

/** A string may also hold a command line of pip's. */
function registriesInToml(text: string, key: RegExp): string[] {
  return stringsIn(parseToml(text)).flatMap(([name, value]) =>
    registriesIn(value, key.test(name) ? undefined : /--(?:extra-)?index-url[ =]/),
  );
}

function withoutComments(text: string): string {
  return text.replace(/^[ \t]*[#;].*$/gm, '');
}

function readSettings(path: string): string {
  const stats = tolerate(OUT_OF_REACH, () => statSync(path));
  return stats?.isFile() && stats.size <= LARGEST_FILE ? decodeForeignText(readBytes(path)) : '';
}

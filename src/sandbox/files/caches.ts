import { existsSync, mkdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../../core/layout.js';
import { bestEffort } from '../../system/best-effort.js';
import { findProgram, foldersOnPath } from '../tools.js';

interface Caches {
  /** Any of these files in the project says that it will need the caches, which are then made if they are absent. */
  signs: string[];
  /** So does this program, if it is installed and the project has no sign of any toolchain. */
  program: string;
  /** `$NAME` is a variable, or else its row in `DEFAULTS`. */
  folders: string[];
}

const PYTHON = ['pyproject.toml', 'requirements.txt', 'setup.py', 'Pipfile'];
const GRADLE = ['caches', 'wrapper', 'daemon', 'native', 'notifications', 'workers', 'jdks', '.tmp'];

/** Only downloads and build results. Settings and installed programs lie beside them, and stay read-only. */
const CACHES: Caches[] = [
  {
    program: 'npm',
    signs: ['package.json'],
    folders: ['$npm_config_cache', '$XDG_CACHE_HOME/node-gyp', '$XDG_CACHE_HOME/node'],
  },
  { program: 'pnpm', signs: ['pnpm-lock.yaml'], folders: ['$XDG_DATA_HOME/pnpm/store', '$XDG_CACHE_HOME/pnpm'] },
  {
    program: 'yarn',
    signs: ['yarn.lock'],
    folders: ['$YARN_CACHE_FOLDER', '$YARN_PREFERRED_CACHE_FOLDER', '$HOME/.yarn/berry'],
  },
  { program: 'bun', signs: ['bun.lock', 'bun.lockb'], folders: ['$HOME/.bun/install/cache'] },
  { program: 'deno', signs: ['deno.json'], folders: ['$DENO_DIR'] },
  { program: 'pip', signs: PYTHON, folders: ['$PIP_CACHE_DIR'] },
  { program: 'uv', signs: ['uv.lock'], folders: ['$UV_CACHE_DIR'] },
  { program: 'poetry', signs: ['poetry.lock'], folders: ['$XDG_CACHE_HOME/pypoetry'] },
  { program: 'pre-commit', signs: ['.pre-commit-config.yaml'], folders: ['$XDG_CACHE_HOME/pre-commit'] },
  {
    program: 'cargo',
    signs: ['Cargo.toml'],
    folders: ['$CARGO_HOME/registry', '$CARGO_HOME/git', '$CARGO_TARGET_DIR'],
  },
  {
    program: 'go',
    signs: ['go.mod', 'go.work'],
    folders: ['$GOCACHE', '$GOPATH/pkg', '$GOMODCACHE', '$XDG_CACHE_HOME/golangci-lint', '$XDG_CACHE_HOME/staticcheck'],
  },
  { program: 'mvn', signs: ['pom.xml'], folders: ['$HOME/.m2/repository', '$HOME/.m2/wrapper'] },
  {
    program: 'gradle',
    signs: ['gradlew', 'build.gradle', 'build.gradle.kts'],
    folders: GRADLE.map((name) => `$GRADLE_USER_HOME/${name}`),
  },
  { program: 'bundle', signs: ['Gemfile'], folders: ['$HOME/.bundle/cache'] },
  { program: 'composer', signs: ['composer.json'], folders: ['$XDG_CACHE_HOME/composer'] },
  { program: 'dotnet', signs: ['global.json'], folders: ['$HOME/.nuget/packages', '$XDG_DATA_HOME/NuGet'] },
];

const DEFAULTS: Record<string, string> = {
  XDG_CACHE_HOME: '$HOME/.cache',
  XDG_DATA_HOME: '$HOME/.local/share',
  XDG_CONFIG_HOME: '$HOME/.config',
  npm_config_cache: '$HOME/.npm',
  YARN_CACHE_FOLDER: '$XDG_CACHE_HOME/yarn',
  DENO_DIR: '$XDG_CACHE_HOME/deno',
  PIP_CACHE_DIR: '$XDG_CACHE_HOME/pip',
  UV_CACHE_DIR: '$XDG_CACHE_HOME/uv',
  CARGO_HOME: '$HOME/.cargo',
  GOCACHE: '$XDG_CACHE_HOME/go-build',
  GOPATH: '$HOME/go',
  GRADLE_USER_HOME: '$HOME/.gradle',
};

/** The package managers' caches that exist, or that the project needs. `names` are those of its manifests. */
export function prepareCaches(names: Set<string>, env: Environment): string[] {
  const used = CACHES.filter(({ signs }) => signs.some((sign) => names.has(sign)));
  const needed = used.length > 0 ? used : CACHES.filter(({ program }) => findProgram(program, foldersOnPath(env)));
  const foldersOf = ({ folders }: Caches): string[] => folders.flatMap((folder) => expandFolder(folder, env) ?? []);
  for (const folder of needed.flatMap(foldersOf)) bestEffort(() => mkdirSync(folder, { recursive: true }));
  return CACHES.flatMap(foldersOf).filter(existsSync);
}

export const CACHE_SIGNS = CACHES.flatMap(({ signs }) => signs);

/** Undefined where the variable that it starts with names no folder. */
export function expandFolder(template: string, env: Environment): string | undefined {
  const [, name = '', rest = ''] = /^\$(\w+)(.*)$/.exec(template) ?? [];
  if (name === '') return template;
  const fallback = DEFAULTS[name];
  const start = env[name] || env[name.toUpperCase()] || (fallback && expandFolder(fallback, env));
  return start && isAbsolute(start) ? join(start, rest) : undefined;
}

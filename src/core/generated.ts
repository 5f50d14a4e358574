// What an install, a build or a test run makes again. A name alone never proves that: `src/build` may be source code.
// So a path is generated only if it is named here and git ignores it. Every other ignored file is the user's data.

const TABLE = {
  /** What a package manager installs. */
  packages: `node_modules site-packages dist-packages vendor Pods`,
  /** What holds installed packages, and may hold settings or keys of the user's beside them. */
  environment: `.venv venv .bundle bower_components .pnpm-store`,
  /** What a tool keeps for itself, and writes whenever it runs. */
  cache: `.cache .turbo .gradle .tox __pycache__ .pytest_cache .mypy_cache .ruff_cache .eslintcache .DS_Store`,
  /** What a build or a test run leaves. */
  output: `dist build target obj _build .next .nuxt .svelte-kit CMakeFiles coverage .coverage .nyc_output htmlcov`,
  /** Ordinary work overwrites these too. But people also keep things under such names, so they are never thrown away. */
  scratch: `jspm_packages .yarn .npm .output .astro .angular .docusaurus .expo .nx .vite .swc storybook-static
    playwright-report test-results .nox .eggs __pypackages__ .hypothesis .pixi .ipynb_checkpoints out bin gen generated
    __generated__ .build _site deps .kotlin .dart_tool .stack-work dist-newstyle zig-out DerivedData .terraform .direnv
    tmp temp .tmp log logs .git .hg .svn .claude .codex`,
};

export type GeneratedKind = keyof typeof TABLE;

const KINDS = new Map(
  Object.entries(TABLE).flatMap(([kind, names]) => names.split(/\s+/).map((name) => [name, kind as GeneratedKind])),
);
const OUTPUT_ENDING = /\.(?:pyc|o|class|tsbuildinfo|egg-info)$/;
const SCRATCH_FOLDER = /(^|[._-])caches?$|\.dSYM$|^(cmake-build|build|dist|bazel|\.?venv)[-_]/i;
const SCRATCH_FILES = [
  /\.(log|pid|tmp|swp|a|d|so|dylib|dll|exe|gc(da|no)|prof(raw|data)?|lcov|(js|css|ts)\.map)$/,
  /cache$|^(Thumbs\.db|\.?coverage\..*|cover\.out|junit\.xml|nohup\.out|\.claude_signal)$/,
];

/** These names are also given to source folders. */
const AMBIGUOUS = /^(?:vendor|Pods|dist|build|target|obj|_build|coverage|htmlcov)$/;

/** The ignore rules for a project that is in no repository, where git cannot say what is generated. */
export const IGNORED_WITHOUT_GIT = [
  ...[...KINDS].filter(([name, kind]) => kind !== 'scratch' && !AMBIGUOUS.test(name)).map(([name]) => name),
  '/target/',
  '*.egg-info/',
  '.terraform/',
  '.hg/',
  '.svn/',
];

export function kindOfName(name: string): GeneratedKind | undefined {
  return KINDS.get(name) ?? (OUTPUT_ENDING.test(name) ? 'output' : undefined);
}

/** Whether an ignored path, from the project's folder, may be thrown away because a tool makes it again. */
export function isDisposable(path: string): boolean {
  return path.split('/').some((name) => (kindOfName(name) ?? 'scratch') !== 'scratch');
}

/** Whether the names alone show that a path is generated, for where git cannot be asked. */
export function isSurelyGenerated(path: string): boolean {
  return path.split('/').some((name) => isDisposable(name) && !AMBIGUOUS.test(name));
}

/** Whether a package manager installs into a folder of this name. */
export function holdsDependencies(name: string): boolean {
  return kindOfName(name) === 'packages' || kindOfName(name) === 'environment';
}

/** Whether an ignored folder of this name holds no data of the user's. */
export function isGeneratedFolder(name: string): boolean {
  return kindOfName(name) !== undefined || SCRATCH_FOLDER.test(name);
}

/** Whether programs write logs and temporary files into an ignored folder of this name. */
export function holdsLogsOrTemporaries(name: string): boolean {
  return /^(logs?|\.?tmp|temp)$/.test(name);
}

/** Whether an ignored file of this name is no data of the user's. */
export function isGeneratedFile(name: string): boolean {
  return isDisposable(name) || SCRATCH_FILES.some((shape) => shape.test(name));
}

/** Whether merely running the checks writes to what has this name, in any project. */
export function isVolatile(name: string): boolean {
  return name === 'node_modules' || (kindOfName(name) === 'cache' && name !== '.cache');
}

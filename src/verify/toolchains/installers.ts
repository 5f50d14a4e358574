// How each toolchain installs a project's dependencies. No command here changes a manifest or a lock file.

import { asFields, parseObject } from '../../core/fields.js';
import { shellQuote } from '../../core/text.js';
import { parseToml } from '../../system/toml.js';
import type { ProjectView } from './project.js';

export interface Installer {
  /** Matches the paths of the files that say what is installed. */
  manifests: RegExp;
  /** A folder with one of these is installed on its own. One without belongs to the project above it. */
  lockFiles: string[];
  /** The part of a manifest that bears on the install, so that a new script or version number starts none. */
  essenceOf(path: string, text: string): unknown;
  /** The project's own folder of installed packages, if it has one. */
  findInstalled(project: ProjectView): string | undefined;
  /** The files that an install writes last, as far as they exist. */
  listMarks(project: ProjectView): string[];
  /** Whether the project cannot do without such a folder. */
  needsInstall(project: ProjectView): boolean;
  /** `tool` is the toolchain's name. Undefined where an install would write outside the project. */
  command(project: ProjectView, tool: string): string | undefined;
}

const PACKAGE_LISTS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies', 'workspaces'];
const PACKAGE_FIELDS = [...PACKAGE_LISTS, 'name', 'bin', 'overrides', 'resolutions', 'pnpm'];

const JAVASCRIPT_MARKS = [
  ...['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'].map(
    (name) => `node_modules/${name}`,
  ),
  '.pnp.cjs',
];

export const JAVASCRIPT_INSTALLER: Installer = {
  manifests: /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?)$/,
  lockFiles: ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'],
  essenceOf(path, text): unknown {
    if (!path.endsWith('package.json')) return text;
    const manifest = parseObject(text) ?? {};
    const isListing = PACKAGE_LISTS.some((field) => hasEntries(manifest[field]));
    // Only in a workspace, where it lies below the root, is a package without dependencies installed itself.
    return isListing || path.includes('/') ? PACKAGE_FIELDS.map((field) => manifest[field]) : undefined;
  },
  findInstalled: ({ has }) => ['node_modules', '.pnp.cjs'].find((path) => has(path)),
  listMarks: ({ has }) => JAVASCRIPT_MARKS.filter((path) => has(path)),
  needsInstall({ has, read }): boolean {
    const manifest = parseObject(read('package.json')) ?? {};
    return has('pnpm-workspace.yaml') || PACKAGE_LISTS.some((field) => hasEntries(manifest[field]));
  },
  command(project, tool): string {
    if (tool === 'pnpm') {
      const lock = project.has('pnpm-lock.yaml') ? '--frozen-lockfile' : '--no-lockfile';
      return `pnpm install ${lock} --config.confirmModulesPurge=false`;
    }
    if (tool === 'yarn') {
      return isClassicYarn(project) ? 'yarn install --frozen-lockfile --non-interactive' : 'yarn install --immutable';
    }
    return tool === 'bun' ? 'bun install --frozen-lockfile' : 'npm install --no-save --no-audit --no-fund';
  },
};

export const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv', 'env'];
const REQUIREMENTS = /^(requirements([-_](dev|tests?|testing))?|(dev|tests?)[-_]requirements)\.txt$/;
const EXTRAS_FOR_TESTS = ['test', 'tests', 'testing', 'dev'];

export const PYTHON_INSTALLER: Installer = {
  manifests: /(^|\/)(pyproject\.toml|setup\.(py|cfg)|(uv|poetry)\.lock|[\w-]*requirements[\w-]*\.txt)$/,
  lockFiles: ['uv.lock', 'poetry.lock', ...VIRTUAL_ENVIRONMENTS.map((folder) => `${folder}/pyvenv.cfg`)],
  essenceOf(path, text): unknown {
    if (!path.endsWith('pyproject.toml')) return text;
    const { project, tool, ...others } = parseToml(text) ?? {};
    const { dependencies, scripts, ...rest } = asFields(project);
    const { uv, poetry } = asFields(tool);
    const groups = [rest['optional-dependencies'], others['dependency-groups']];
    return [dependencies, ...groups, scripts, rest['entry-points'], uv, poetry];
  },
  findInstalled: findVirtualEnvironment,
  listMarks(project): string[] {
    const below = (folder: string): string[] => project.list(folder).map((name) => `${folder}/${name}`);
    const venv = findVirtualEnvironment(project);
    const packages =
      venv === undefined ? [] : below(`${venv}/lib`).flatMap((python) => below(`${python}/site-packages`));
    return packages.flatMap((path) => (path.endsWith('.dist-info') ? [`${path}/INSTALLER`] : []));
  },
  needsInstall: ({ has }) => has('uv.lock', 'poetry.lock'),
  command(project, tool): string | undefined {
    const {
      project: manifest,
      tool: tools,
      'dependency-groups': groups,
    } = parseToml(project.read('pyproject.toml')) ?? {};
    const poetry = asFields(asFields(tools).poetry);
    const extras = forTests({ ...asFields(asFields(manifest)['optional-dependencies']), ...asFields(poetry.extras) });
    const flags = (flag: string, names: string[]): string => names.map((name) => ` ${flag} ${name}`).join('');
    // Without `--inexact`, uv would remove the other extras that the user has installed.
    if (tool === 'uv')
      return `uv sync --inexact${project.has('uv.lock') ? ' --frozen' : ''}${flags('--extra', extras)}${flags('--group', forTests(groups))}`;
    if (tool === 'Poetry')
      return `poetry install --no-interaction${flags('--extras', extras)}${flags('--with', forTests(poetry.group))}`;
    return pipCommand(project, extras, asFields(manifest).name !== undefined);
  },
};

export const RUBY_INSTALLER: Installer = {
  manifests: /(^|\/)Gemfile(\.lock)?$/,
  lockFiles: ['Gemfile.lock'],
  essenceOf: (_path, text) => text,
  // Bundler keeps the gems outside the project, where every copy finds them.
  findInstalled: () => undefined,
  listMarks: () => [],
  needsInstall: () => false,
  command: () => 'BUNDLE_FROZEN=true bundle install',
};

export function isClassicYarn({ has, read }: ProjectView): boolean {
  return !has('.yarnrc.yml') && !read('yarn.lock').includes('__metadata:');
}

function hasEntries(value: unknown): boolean {
  return Object.keys(value ?? {}).length > 0;
}

function forTests(table: unknown): string[] {
  return EXTRAS_FOR_TESTS.filter((name) => name in asFields(table));
}

/** It can have any name. */
export function findVirtualEnvironment({ has, list }: ProjectView): string | undefined {
  const usual = VIRTUAL_ENVIRONMENTS.find((folder) => has(`${folder}/pyvenv.cfg`, `${folder}/bin/python`));
  return usual ?? list('.').find((folder) => has(`${folder}/pyvenv.cfg`));
}

function pipCommand(project: ProjectView, extras: string[], isPackage: boolean): string | undefined {
  const { has, list } = project;
  const venv = findVirtualEnvironment(project);
  const itself = extras.length > 0 ? `-e '.[${extras.join(',')}]'` : '-e .';
  const targets = [
    ...list('.').flatMap((name) => (REQUIREMENTS.test(name) ? [`-r ${name}`] : [])),
    ...(has('setup.py') || isPackage ? [itself] : []),
  ];
  if (venv === undefined || targets.length === 0) return undefined;
  // An environment that uv made has no pip.
  const pip = has(`${venv}/bin/pip`)
    ? `${shellQuote(`${venv}/bin/python`)} -m pip install`
    : `uv pip install --python ${shellQuote(venv)}`;
  return `${pip} ${targets.join(' ')}`;
}

// The Pythons outside a project that its checks may use.

import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { homeFolder } from '../config/folders.js';
import { runProgram } from '../process/program.js';
import { realPathOf } from '../system/look-at.js';
import { readText } from '../system/read-text.js';
import { isWithin } from '../system/within.js';
import { VIRTUAL_ENVIRONMENTS } from '../verify/toolchains/installers.js';
import type { ProjectView } from '../verify/toolchains/project.js';
import { git, gitIfInRepository, rethrowUnlessNo } from '../workspace/git.js';
import { fullPathsIn } from './aliases.js';
import type { Usage } from './copy.js';
import { listEditables, sitePackagesOf } from './editable.js';

/** With these, Poetry installs into the project's own `.venv`. */
export const POETRY_IN_PROJECT = { POETRY_VIRTUALENVS_CREATE: 'true', POETRY_VIRTUALENVS_IN_PROJECT: 'true' };

const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'Pipfile'];
const LIST_SITE_PACKAGES = 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")';

/** The project that is copied. `root` is that of its repository. */
export type Original = Usage & ProjectView & { project: string; root: string };

/** The virtual environments outside the repository that the checks use, and that can be copied. */
export async function findEnvironments(original: Original): Promise<string[]> {
  const { env, has, root, checks } = original;
  const onPath = (env.PATH ?? '').split(delimiter).find((folder) => existsSync(join(folder, 'python3')));
  const named = [env.UV_PROJECT_ENVIRONMENT, ...prefixesIn(checks.join('\n'), original)];
  const active = [env.VIRTUAL_ENV, onPath && dirname(onPath)];
  const hasOwn = VIRTUAL_ENVIRONMENTS.some((name) => has(`${name}/pyvenv.cfg`));
  // Poetry prefers an active environment to the project's own.
  const usesActive = usesPoetry(original) || (!hasOwn && has(...MANIFESTS));
  const isUsed = (venv: string): boolean =>
    named.includes(venv) || usesActive || importsFrom(root, sitePackagesOf(venv)).length > 0;
  const found = [...named, ...active].filter(isEnvironment).filter(isUsed);
  if (found.length === 0 && !hasOwn) found.push(...[await askManager(original)].filter(isEnvironment));
  return [...new Set(found)].filter((venv) => !isWithin(root, realPathOf(venv) ?? venv));
}

/**
 * The folders of the repository that are installed as editable in a Python that cannot be copied, or not be pointed at its
 * copy: the system's, conda's, or one that a committed script names.
 */
export async function findSharedImports(original: Original): Promise<string[]> {
  const { root, env, checks, signal } = original;
  const options = { cwd: root, signal };
  const hasTrackedPython = (await gitIfInRepository(['ls-files', '--', '*.py'], options)).length > 0;
  if (!hasTrackedPython && !original.has(...MANIFESTS)) return [];
  const search = ['grep', '-h', '-I', '-E', '/bin/(activate|python|pytest)'];
  const scripts = hasTrackedPython ? await git(search, options).catch(rethrowUnlessNo) : undefined;
  const ofConda = readText(join(homeFolder(env), '.conda/environments.txt'))
    .split('\n')
    .filter(isAbsolute);
  const prefixes = new Set([...prefixesIn(scripts?.toString() ?? '', original), ...ofConda]);
  const pythons = new Set(['python3', ...prefixesIn(checks.join('\n'), original).map((each) => `${each}/bin/python3`)]);
  const sites = await Promise.all(
    [...pythons].map((python) => ask(original, python, ['-I', '-c', LIST_SITE_PACKAGES])),
  );
  const shared = [...sites.flat(), ...[...prefixes].flatMap(sitePackagesOf)].filter(
    (site) => isAbsolute(site) && !isWithin(root, realPathOf(site) ?? site),
  );
  return [...new Set(importsFrom(root, shared))];
}

/** Makes an environment that sees the packages of the user's Python, and takes all new ones itself. */
export async function makeEnvironmentOver(original: Original, folder: string): Promise<void> {
  await ask(original, 'python3', ['-I', '-m', 'venv', '--without-pip', '--system-site-packages', folder]);
}

export function usesPoetry({ has, read }: ProjectView): boolean {
  return has('poetry.lock') || /^\[tool\.poetry\b/m.test(read('pyproject.toml'));
}

export function isEnvironment(folder: string | undefined): folder is string {
  return folder !== undefined && isAbsolute(folder) && existsSync(join(folder, 'pyvenv.cfg'));
}

/** Poetry and Pipenv name an environment after the project's path, so a copy would not find it. */
async function askManager(original: Original): Promise<string | undefined> {
  if (usesPoetry(original)) return (await ask(original, 'poetry', ['env', 'info', '--path']))[0];
  return original.has('Pipfile') ? (await ask(original, 'pipenv', ['--venv']))[0] : undefined;
}

function importsFrom(root: string, sitePackages: string[]): string[] {
  const folders = sitePackages.flatMap(listEditables).map(({ folder }) => realPathOf(folder) ?? folder);
  return folders.filter((folder) => isWithin(root, folder));
}

/** The folders that hold the `bin` of each program that a text names by its full path. */
function prefixesIn(text: string, { env }: Usage): string[] {
  const programs = fullPathsIn(text, env).filter((path) => dirname(path).endsWith('/bin'));
  return [...new Set(programs.map((program) => join(program, '../..')))];
}

/** The lines that a program prints. There are none where it is not installed, or has no answer. */
async function ask({ project, env, signal }: Original, program: string, args: string[]): Promise<string[]> {
  const { stdout, failure } = await runProgram(program, args, { cwd: project, env, signal });
  return failure ? [] : stdout.toString().trim().split('\n');
}

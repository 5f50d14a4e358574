// What a project keeps outside its folder, and a copy must not share with it.

import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { homeFolder } from '../config/folders.js';
import type { Environment } from '../core/layout.js';
import { runProgram } from '../process/program.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { readText } from '../system/read-text.js';
import { isWithin } from '../system/within.js';
import { type ProjectView, viewProject } from '../verify/toolchains/project.js';
import { statsAt, toGitPath } from '../workspace/paths.js';
import { type Copy, type Move, redirector } from './copy.js';
import { copyFiles, entriesOf, hideFromGit } from './copy-files.js';
import { listEditables, sitePackagesOf } from './editable.js';

const PYTHON_MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'Pipfile'];
const ENVIRONMENT_NAMES = ['.venv', 'venv', 'env'];
const LIST_SITE_PACKAGES = 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")';

/** How the checks are run in the original. */
export interface Usage {
  checks: string[];
  env: Environment;
  signal?: AbortSignal;
}

type Original = Usage & ProjectView & { project: string };

/** Gives the copy dependencies and a build folder of its own. Of what it has adopted already, only what is gone is copied again. */
export async function adoptOutside(copy: Copy, usage: Usage): Promise<Copy> {
  const project = join(copy.original, relative(copy.root, copy.workspace));
  const original = { ...usage, ...viewProject(project), project };
  const adopted = [...copy.adopted, ...takeOutLinks(copy)];
  for (const from of await findEnvironments(copy, original)) {
    if (adopted.some((move) => move.from === from)) continue;
    const isFree = (to: string): boolean => !existsSync(to) && !adopted.some((move) => move.to === to);
    const to = [join(copy.workspace, '.venv'), join(copy.workspace, `.venv-${adopted.length + 1}`)].find(isFree);
    if (to !== undefined) adopted.push({ from, to });
  }
  for (const { from, to } of adopted.filter((move) => !existsSync(move.to))) {
    await copyFiles({ from, to, paths: entriesOf(from).map(({ name }) => name), signal: usage.signal });
    hideFromGit(to);
  }
  const hasEnvironment = ENVIRONMENT_NAMES.some((name) => isEnvironment(join(copy.workspace, name)));
  const variables = {
    ...(hasEnvironment ? {} : await importPathFor(copy, original)),
    // Otherwise Poetry makes a new, empty environment in its cache for each copy.
    ...(usesPoetry(original) && { POETRY_VIRTUALENVS_IN_PROJECT: 'true' }),
    ...ownCargoTarget(copy, original),
  };
  return { ...copy, adopted, variables };
}

/** Removes each link that stands for a folder of dependencies elsewhere, so that the folder can be copied in its place. */
function takeOutLinks({ original, root, workspace }: Copy): Move[] {
  const places = [...new Set([root, workspace])].flatMap((folder) =>
    ['node_modules', ...ENVIRONMENT_NAMES].map((name) => relative(root, join(folder, name))),
  );
  return places.flatMap((path) => {
    const isLink = statsAt(root, toGitPath(path))?.isSymbolicLink();
    const from = isLink ? realPathOf(join(original, path)) : undefined;
    if (from === undefined || isWithin(original, from)) return [];
    if (!path.endsWith('node_modules') && !isEnvironment(from)) return [];
    rmSync(join(root, path));
    return [{ from, to: join(root, path) }];
  });
}

/** The virtual environments outside the repository that the checks may use. */
async function findEnvironments(copy: Copy, original: Original): Promise<string[]> {
  const { env, has } = original;
  const onPath = (env.PATH ?? '').split(delimiter).find((folder) => existsSync(join(folder, 'python3')));
  const named = [env.UV_PROJECT_ENVIRONMENT, ...programsIn(original).map((program) => join(program, '../..'))];
  const active = [env.VIRTUAL_ENV, onPath && dirname(onPath)];
  const hasOwn = ENVIRONMENT_NAMES.some((name) => has(`${name}/pyvenv.cfg`));
  const isUsed = (venv: string): boolean =>
    named.includes(venv) ||
    (!hasOwn && has(...PYTHON_MANIFESTS)) ||
    importsFrom(copy.original, sitePackagesOf(venv)).length > 0;
  const found = [...named, ...active].filter(isEnvironment).filter(isUsed);
  if (found.length === 0 && !hasOwn) found.push(...[await askManager(original)].filter(isEnvironment));
  return [...new Set(found)].filter((venv) => !isWithin(copy.original, realPathOf(venv) ?? venv));
}

/** Poetry and Pipenv name an environment after the project's path, so a copy would not find it. */
async function askManager(original: Original): Promise<string | undefined> {
  if (usesPoetry(original)) return (await ask(original, 'poetry', ['env', 'info', '--path']))[0];
  return original.has('Pipfile') ? (await ask(original, 'pipenv', ['--venv']))[0] : undefined;
}

/** The system's Python, or conda's, cannot be copied. PYTHONPATH comes before an editable install in it. */
async function importPathFor(copy: Copy, original: Original): Promise<Record<string, string>> {
  if (!original.has(...PYTHON_MANIFESTS)) return {};
  const pythons = new Set(['python3', ...programsIn(original).map((program) => join(program, '../python3'))]);
  const sites = await Promise.all(
    [...pythons].map((python) => ask(original, python, ['-I', '-c', LIST_SITE_PACKAGES])),
  );
  const folders = importsFrom(copy.original, sites.flat());
  if (folders.length === 0) return {};
  const path = [...new Set([original.env.PYTHONPATH, ...folders])].filter(Boolean).join(delimiter);
  return { PYTHONPATH: redirector([{ from: copy.original, to: copy.root }])(path) };
}

/** In a shared folder, Cargo would take what it built from one copy for the build of another. */
function ownCargoTarget({ workspace }: Copy, { has, env }: Original): Record<string, string> {
  if (!has('Cargo.toml')) return {};
  const settings = readText(join(env.CARGO_HOME ?? join(homeFolder(env), '.cargo'), 'config.toml'));
  if (!(env.CARGO_TARGET_DIR || env.CARGO_BUILD_TARGET_DIR || settings.includes('target-dir'))) return {};
  const target = join(workspace, 'target');
  mkdirSync(target, { recursive: true });
  hideFromGit(target);
  return { CARGO_TARGET_DIR: target };
}

function importsFrom(root: string, sitePackages: string[]): string[] {
  return sitePackages.flatMap(listEditables).flatMap(({ folder }) => (isWithin(root, folder) ? [folder] : []));
}

/** The programs that the checks name by a full path in a `bin` folder. */
function programsIn({ checks, env }: Original): string[] {
  const words = checks.flatMap((check) => check.split(/[\s"'=;&|()]+/));
  const paths = words.map((word) => word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => homeFolder(env)));
  return paths.filter((path) => isAbsolute(path) && dirname(path).endsWith('/bin'));
}

/** The lines that a program prints. There are none where it is not installed, or has no answer. */
async function ask({ project, env, signal }: Original, program: string, args: string[]): Promise<string[]> {
  const { stdout, failure } = await runProgram(program, args, { cwd: project, env, signal });
  return failure ? [] : stdout.toString().trim().split('\n');
}

function usesPoetry({ has, read }: ProjectView): boolean {
  return has('poetry.lock') || /^\[tool\.poetry\b/m.test(read('pyproject.toml'));
}

function isEnvironment(folder: string | undefined): folder is string {
  return folder !== undefined && isAbsolute(folder) && existsSync(join(folder, 'pyvenv.cfg'));
}

function realPathOf(path: string): string | undefined {
  return tolerate(OUT_OF_REACH, () => realpathSync(path));
}

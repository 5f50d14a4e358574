// What a project keeps outside its folder, and a copy must not share with it.

import { mkdirSync, rmSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { homeFolder } from '../config/folders.js';
import { entriesOf, realPathOf } from '../system/look-at.js';
import { readText } from '../system/read-text.js';
import { isWithin } from '../system/within.js';
import { VIRTUAL_ENVIRONMENTS } from '../verify/toolchains/installers.js';
import { viewProject } from '../verify/toolchains/project.js';
import { statsAt, toGitPath } from '../workspace/paths.js';
import { findAliases } from './aliases.js';
import { type Copy, type Move, movesOf, redirector, type Usage } from './copy.js';
import { copyFiles, hasRoomFor, hideFromGit } from './copy-files.js';
import {
  findEnvironments,
  findSharedImports,
  isEnvironment,
  makeEnvironmentOver,
  type Original,
  POETRY_IN_PROJECT,
  usesPoetry,
} from './python.js';

type Variables = Copy['variables'];

/** Gives the copy dependencies and a build folder of its own. Of what it has adopted already, only what is gone is copied again. */
export async function adoptOutside(bare: Copy, usage: Usage): Promise<Copy> {
  const { root, workspace } = bare;
  const project = join(bare.original, relative(root, workspace));
  const original = { ...usage, ...viewProject(project), project, root: bare.original };
  const adopted = [...bare.adopted, ...takeOutLinks(bare)];
  const [environments, imports] = await Promise.all([findEnvironments(original), findSharedImports(original)]);
  for (const from of environments) {
    if (adopted.some((move) => move.from === from)) continue;
    const isFree = (to: string): boolean => hasRoomAt(bare, to) && !adopted.some((move) => move.to === to);
    const to = [join(workspace, '.venv'), join(workspace, `.venv-${adopted.length + 1}`)].find(isFree);
    if (to !== undefined) adopted.push({ from, to });
  }
  for (const { from, to } of adopted.filter((move) => hasRoomAt(bare, move.to))) {
    await copyFiles({ from, to, paths: entriesOf(from).map(({ name }) => name), signal: usage.signal });
    hideFromGit(to);
  }
  const copy = { ...bare, adopted, aliases: findAliases(bare.original, usage) };
  const variables = {
    ...importPathFor(copy, original, imports),
    ...(await ownPoetryEnvironment(copy, original, imports.length > 0)),
    ...ownUvEnvironment(copy, original),
    ...ownCargoTarget(copy, original),
    ...withoutHardLinks(copy),
  };
  return { ...copy, variables };
}

function hasRoomAt({ root }: Copy, path: string): boolean {
  return hasRoomFor(root, relative(root, path));
}

/** Removes each link that stands for a folder of dependencies elsewhere, so that the folder can be copied in its place. */
function takeOutLinks({ original, root, workspace }: Copy): Move[] {
  const places = [...new Set([root, workspace])].flatMap((folder) =>
    ['node_modules', ...VIRTUAL_ENVIRONMENTS].map((name) => relative(root, join(folder, name))),
  );
  return places.flatMap((path) => {
    const isLink = statsAt(root, toGitPath(path))?.isSymbolicLink();
    const from = isLink ? realPathOf(join(original, path)) : undefined;
    if (from === undefined || isWithin(original, from)) return [];
    // With a link in place of the project's folder, this would be the user's own link.
    if (realPathOf(join(root, path, '..')) !== join(realPathOf(root) ?? root, path, '..')) return [];
    if (!path.endsWith('node_modules') && !isEnvironment(from)) return [];
    rmSync(join(root, path));
    return [{ from, to: join(root, path) }];
  });
}

/** PYTHONPATH comes before an editable install. */
function importPathFor(copy: Copy, { env }: Original, imports: string[]): Variables {
  if (imports.length === 0) return {};
  const folders = [...(env.PYTHONPATH?.split(delimiter) ?? []), ...imports].map(redirector(movesOf(copy)));
  return { PYTHONPATH: [...new Set(folders)].filter(Boolean).join(delimiter) };
}

/** Poetry would make an empty environment in its cache for each copy, or install the copy into conda's in place of the checkout. */
async function ownPoetryEnvironment(copy: Copy, original: Original, isShared: boolean): Promise<Variables> {
  if (!usesPoetry(original)) return {};
  const own = join(copy.workspace, '.venv');
  const { CONDA_PREFIX, CONDA_DEFAULT_ENV, VIRTUAL_ENV } = original.env;
  const isInConda = Boolean(CONDA_PREFIX) && CONDA_DEFAULT_ENV !== 'base';
  if ((isShared || isInConda) && !VIRTUAL_ENV && hasRoomAt(copy, own)) {
    await makeEnvironmentOver(original, own);
    hideFromGit(own);
  }
  return {
    ...POETRY_IN_PROJECT,
    ...(isInConda && !VIRTUAL_ENV && isEnvironment(own) && { VIRTUAL_ENV: own }),
  };
}

/** `uv run` installs the project into this folder by itself. */
function ownUvEnvironment(copy: Copy, { env: { UV_PROJECT_ENVIRONMENT: folder } }: Original): Variables {
  const staysOutside = folder?.startsWith('/') && redirector(movesOf(copy))(folder) === folder;
  return staysOutside ? { UV_PROJECT_ENVIRONMENT: '.venv' } : {};
}

/** In a shared folder, Cargo would take what it built from one copy for the build of another. */
function ownCargoTarget(copy: Copy, { has, env }: Original): Variables {
  if (!has('Cargo.toml')) return {};
  const settings = readText(join(env.CARGO_HOME ?? join(homeFolder(env), '.cargo'), 'config.toml'));
  if (!(env.CARGO_TARGET_DIR || env.CARGO_BUILD_TARGET_DIR || settings.includes('target-dir'))) return {};
  const target = join(copy.workspace, 'target');
  if (hasRoomAt(copy, target)) {
    mkdirSync(target, { recursive: true });
    hideFromGit(target);
  }
  return { CARGO_TARGET_DIR: target };
}

/** pnpm and uv would install hard links to the same files as the user has, and an edit would reach those. */
function withoutHardLinks({ root, workspace }: Copy): Variables {
  const usesPnpm = [root, workspace].some((folder) => viewProject(folder).has('pnpm-lock.yaml'));
  return {
    UV_LINK_MODE: 'copy',
    pnpm_config_package_import_method: 'clone-or-copy',
    // Older releases of pnpm read only this one, of which npm warns.
    ...(usesPnpm && { npm_config_package_import_method: 'clone-or-copy' }),
  };
}

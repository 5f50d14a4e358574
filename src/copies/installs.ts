// Dependencies follow the tree: a copy is installed again where its manifests are not those that it was installed from.

import { join, posix, resolve } from 'node:path';
import { type Environment, omit } from '../core/layout.js';
import { decodeForeignText } from '../system/decode-text.js';
import { sha256 } from '../system/hash.js';
import { readBytes } from '../system/read-text.js';
import { unlessUsageError } from '../system/unless-usage-error.js';
import { isWithin } from '../system/within.js';
import type { Installer } from '../verify/toolchains/installers.js';
import { viewProject } from '../verify/toolchains/project.js';
import { findToolchains, TOOLCHAINS } from '../verify/toolchains/toolchains.js';
import { fieldsOf, git } from '../workspace/git.js';
import { foldersAbove } from '../workspace/paths.js';
import { hideFromGit } from './copy-files.js';
import { POETRY_IN_PROJECT } from './python.js';

/** A digest of what each manifest asks for, by its path from the repository's root. */
export type Manifests = Record<string, string>;

export interface Install {
  /** Absolute. */
  folder: string;
  command: string;
  /** Nothing was installed there, so the user's own checks may well do without it. */
  isFirst: boolean;
  /** What the copy is installed from once the command has passed. */
  manifests: Manifests;
  installer: Installer;
}

/** All worktrees share the repository's hooks, so an install in a copy must not set them up. */
const WITHOUT_HOOKS = { CI: 'true', HUSKY: '0', SKIP_INSTALL_SIMPLE_GIT_HOOKS: '1', LEFTHOOK: '0' };
const ENVIRONMENT_VARIABLES = ['VIRTUAL_ENV', 'CONDA_PREFIX', 'UV_PROJECT_ENVIRONMENT'];

const ROWS = TOOLCHAINS.flatMap(({ installer, ...row }) => (installer ? [{ ...row, installer }] : []));

type Row = (typeof ROWS)[number];

export async function readManifests(root: string, signal?: AbortSignal): Promise<Manifests> {
  const listing = await git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root, signal });
  const digests = fieldsOf(listing)
    .filter(installerOf)
    .map((path) => [path, digestOf(path, readBytes(join(root, path)))]);
  return Object.fromEntries(digests.filter(([, digest]) => digest !== undefined));
}

/** Undefined for a file that is no manifest. */
export function installerOf(path: string): Installer | undefined {
  return /(^|\/)node_modules\//.test(path)
    ? undefined
    : ROWS.find(({ installer }) => installer.manifests.test(path))?.installer;
}

/** Undefined for a manifest that asks for nothing. */
export function digestOf(path: string, bytes: Buffer): string | undefined {
  // Git may hold a file with other line ends than the disk does.
  const text = decodeForeignText(bytes).replaceAll('\r\n', '\n');
  const essence = text === '' ? undefined : installerOf(path)?.essenceOf(path, text);
  return essence === undefined ? undefined : sha256(JSON.stringify(essence, withBigIntegers));
}

/** The variables for an install in the copy at `root`, with which it can write to no environment outside. */
export function installEnvironment(root: string, env: Environment): Environment {
  const isOutside = (name: string): boolean =>
    ENVIRONMENT_VARIABLES.includes(name) && !isWithin(root, resolve(root, env[name] ?? ''));
  return {
    ...omit(env, isOutside),
    ...WITHOUT_HOOKS,
    ...POETRY_IN_PROJECT,
  };
}

/** `prefix` is the project's folder from `root`. The outermost install comes first. */
export function planInstalls(root: string, prefix: string, now: Manifests, installedFrom: Manifests): Install[] {
  const findLeading = (): string | undefined =>
    unlessUsageError(() => findToolchains(viewProject(join(root, prefix))))?.[0]?.name;
  return ROWS.flatMap((row) => {
    const { installer } = row;
    const paths = Object.keys(now).filter((path) => installer.manifests.test(path));
    const changed = paths.filter((path) => now[path] !== installedFrom[path]);
    const ofProject = findInstallFolder(root, prefix, row);
    const folderOf = new Map(changed.map((path) => [path, findInstallFolder(root, path, row)]));
    const folders = [...new Set([ofProject, ...folderOf.values()])].filter((folder) => folder !== undefined).sort();

    return folders.flatMap((folder): Install[] => {
      const view = viewProject(join(root, folder));
      const nameIn = (path: string): string | undefined =>
        unlessUsageError(() => row.describe(viewProject(join(root, path))))?.name;
      const isFirst = installer.findInstalled(view) === undefined;
      const manifests = changed.filter((path) => folderOf.get(path) === folder).map((path) => [path, now[path]]);
      // This comes first, since describing a toolchain may read all of the project's tests.
      if (manifests.length === 0 && !(isFirst && installer.needsInstall(view))) return [];
      // An example or the documentation's site that the user never installed is none of the checks' business.
      if (isFirst && !(folder === ofProject && nameIn(prefix) === findLeading())) return [];
      const tool = nameIn(folder);
      const command = tool === undefined ? undefined : installer.command(view, tool);
      if (command === undefined) return [];
      return [{ folder: join(root, folder), command, isFirst, manifests: Object.fromEntries(manifests), installer }];
    });
  });
}

/** Not every project ignores its installed packages, and they are no part of the work. */
export function hideInstalled({ folder, installer }: Install): void {
  const installed = installer.findInstalled(viewProject(folder));
  if (installed !== undefined) hideFromGit(join(folder, installed));
}

/** The nearest folder above a path that has a lock file, else the outermost that is installed, else the nearest. */
function findInstallFolder(root: string, path: string, { files, installer }: Row): string | undefined {
  const folders = ['.', ...foldersAbove(path)]
    .reverse()
    .map((folder) => ({ folder, view: viewProject(posix.join(root, folder)) }))
    .filter(({ view }) => view.has(...files));
  const found =
    folders.find(({ view }) => view.has(...installer.lockFiles)) ??
    folders.findLast(({ view }) => installer.findInstalled(view) !== undefined) ??
    folders[0];
  return found?.folder;
}

function withBigIntegers(_key: string, value: unknown): unknown {
  return typeof value === 'bigint' ? String(value) : value;
}

// A git repository of Chaperone's own over the user's work tree. It reads the user's objects, and has its own index and
// settings, so the user's are never written and never obeyed.

import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { IGNORED_WITHOUT_GIT } from '../../core/generated.js';
import type { GitOptions } from '../git.js';
import type { GitPath } from '../paths.js';
import { readablePath, toGitPath } from '../paths.js';
import type { Repository } from '../repository.js';
import { rootOf } from '../repository.js';
import { borrowObjects } from './alternates.js';

/** Where a project's snapshots are kept. */
export interface StoreLocation {
  folder: string;
  /** The project's real path. */
  project: string;
  signal?: AbortSignal;
}

/** Git runs at the repository's root, or in the store once that root is gone. */
export interface Shadow extends GitOptions, StoreLocation {
  gitDir: string;
  indexFile: string;
  /** The project's folder from the repository's root: empty, or ending in a slash. */
  prefix: string;
}

/** Snapshots hold files byte for byte as they lie on the disk, whatever .gitattributes says. */
const NO_CONVERSION = '* !diff -filter -text -ident !working-tree-encoding\n';

const OWN_SETTINGS = [
  'repositoryFormatVersion = 1',
  'looseCompression = 1',
  'safecrlf = false',
  'fsync = none',
  'splitIndex = false',
  'untrackedCache = false',
];

export function openShadow({ folder, project, signal }: StoreLocation, prefix: string): Shadow {
  const gitDir = resolve(folder, 'git');
  const indexFile = join(gitDir, 'index');
  const root = rootOf(project, prefix);
  const cwd = existsSync(root) ? root : folder;
  const env = {
    GIT_DIR: gitDir,
    GIT_INDEX_FILE: indexFile,
    GIT_WORK_TREE: cwd,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_COUNT: undefined,
    GIT_CONFIG_PARAMETERS: undefined,
    HOME: gitDir,
    XDG_CONFIG_HOME: gitDir,
  };
  return { folder, project, signal, cwd, env, gitDir, indexFile, prefix };
}

/** Lays the repository out by hand, which saves a process. Its index starts as a copy of the user's. */
export function createShadow({ gitDir, indexFile }: Shadow, repository: Repository | undefined): void {
  rmSync(gitDir, { recursive: true, force: true });
  for (const folder of ['objects/info', 'objects/pack', 'refs', 'info']) {
    mkdirSync(join(gitDir, folder), { recursive: true, mode: 0o700 });
  }
  writeFileSync(join(gitDir, 'HEAD'), 'ref: refs/heads/main\n');
  writeFileSync(join(gitDir, 'config'), configFor(repository));
  writeFileSync(join(gitDir, 'info/exclude'), repository?.excludes ?? IGNORED_WITHOUT_GIT.join('\n'), 'latin1');
  writeFileSync(join(gitDir, 'info/attributes'), NO_CONVERSION);
  borrowObjects(gitDir, repository?.objectFolders ?? []);
  if (!repository || !existsSync(repository.indexFile)) return;
  copyIndex(repository.indexFile, indexFile);
  // A split index keeps most of its entries in a second file.
  const beside = dirname(repository.indexFile);
  for (const name of readdirSync(beside).filter((each) => each.startsWith('sharedindex.'))) {
    copyFileSync(join(beside, name), join(gitDir, name));
  }
}

/** Works on a copy of the baseline's index, so that work which is killed halfway leaves nothing in the way of the next. */
export async function withOwnIndex<Value>(shadow: Shadow, work: (indexed: Shadow) => Promise<Value>): Promise<Value> {
  const indexFile = join(shadow.gitDir, `index-${randomUUID()}`);
  copyIndex(shadow.indexFile, indexFile);
  try {
    return await work({ ...shadow, indexFile, env: { ...shadow.env, GIT_INDEX_FILE: indexFile } });
  } finally {
    rmSync(indexFile, { force: true });
  }
}

/** The options that ask the user's own repository, in the project's folder. */
export function userOf({ project, signal }: StoreLocation): GitOptions {
  return { cwd: project, signal };
}

/** A path as people know it: from the project's folder. */
export function toProjectPath({ prefix }: Shadow, path: GitPath): string {
  return readablePath(path).slice(prefix.length);
}

export function fromProjectPath({ prefix }: Shadow, path: string): GitPath {
  return toGitPath(prefix + path);
}

/** For what git lists in the project's folder, where the user's repository may not be the one of the baseline. */
export function withPrefix({ prefix }: Shadow, listed: GitPath): GitPath {
  return (toGitPath(prefix) + listed) as GitPath;
}

/** Git distrusts entries that are as young as their index, so the copy must not look younger than it is. */
function copyIndex(from: string, to: string): void {
  const seconds = Math.floor(statSync(from).mtimeMs / 1000);
  copyFileSync(from, to);
  utimesSync(to, seconds, seconds);
}

function configFor(repository: Repository | undefined): string {
  const core = (repository?.core ?? []).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  const format = repository?.objectFormat === 'sha256' ? ['[extensions]', 'objectFormat = sha256'] : [];
  return `${['[core]', ...OWN_SETTINGS, ...core, ...format].join('\n')}\n`;
}

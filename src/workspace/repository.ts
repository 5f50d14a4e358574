// What the user's repository knows of the project. It is only ever read.

import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Changes } from '../core/result.js';
import { oneLine } from '../core/text.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import type { GitOptions } from './git.js';
import { git, gitIfInRepository, gitText, readConfig, rethrowUnlessNo, rethrowUnlessOutsideRepository } from './git.js';
import type { GitPath } from './paths.js';
import { pathOfListed, pathsIn, readablePath } from './paths.js';
import { isSubmodule } from './trees.js';

const MAX_COMMITS = 1000;
const CORE_SETTINGS = '^core\\.(excludesfile|filemode|symlinks|precomposeunicode)$';

export interface Repository {
  /** The project's folder from the repository's root: empty, or ending in a slash. */
  prefix: string;
  indexFile: string;
  /** The repository's own, and those of its submodules. */
  objectFolders: string[];
  objectFormat: string;
  /** The ignore rules that lie outside the work tree. */
  excludes: string;
  /** The `core` settings that say how files are read from this disk. */
  core: [name: string, value: string][];
  tracked: TrackedFile[];
  /** Undefined before the first commit. */
  head: string | undefined;
  /** Every commit that a ref names. What they lead to is older than the run. */
  tips: string[];
}

export interface TrackedFile {
  path: GitPath;
  /** Its mode and its blob in the user's index. */
  entry: string;
  /** A `marked` file is in conflict, or git is told to overlook its changes. */
  kind: 'plain' | 'marked' | 'submodule';
}

/** Undefined where there is no repository, or where the one around the project ignores it. */
export async function readRepository(user: GitOptions): Promise<Repository | undefined> {
  const project = user.cwd;
  const gitPaths = ['index', 'objects', 'info/exclude'].flatMap((name) => ['--git-path', name]);
  const question = ['rev-parse', '--is-inside-work-tree', '--show-prefix', '--show-object-format', ...gitPaths];
  const answer = (await gitIfInRepository(question, user)).toString();
  const [isInside, prefix = '', objectFormat = '', index = '', objects = '', exclude = ''] = answer.split('\n');
  if (isInside !== 'true') return undefined;

  const [tracked, config, refs = ''] = await Promise.all([
    listTracked(user),
    readConfig(user, CORE_SETTINGS),
    gitText(['show-ref', '--head'], user).catch(rethrowUnlessNo),
  ]);
  const mayBeIgnored = prefix !== '' && tracked.length === 0;
  if (mayBeIgnored && (await git(['check-ignore', '.'], user).catch(rethrowUnlessNo))) return undefined;

  const core = new Map(config.map(([name, value]) => [name.slice('core.'.length), value]));
  const globalExcludes =
    core.get('excludesfile')?.replace(/^~(?=\/)/, homedir()) ??
    join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  core.delete('excludesfile');
  return {
    prefix,
    objectFormat,
    indexFile: resolve(project, index),
    objectFolders: [resolve(project, objects), ...(await findSubmoduleObjects(user, prefix, tracked))],
    excludes: [globalExcludes, exclude].map((file) => readRules(resolve(project, file))).join('\n'),
    core: [...core],
    tracked,
    head: /^(\w+) HEAD$/m.exec(refs)?.[1],
    tips: [...new Set(refs.match(/^\w+/gm))],
  };
}

/** The folder that holds the project at `prefix`. */
export function rootOf(project: string, prefix: string): string {
  return resolve(project, prefix.replace(/[^/]+/g, '..'));
}

/** The commits on the current branch that none of the tips leads to, oldest first. */
export async function commitsSince(user: GitOptions, tips: string[]): Promise<Changes['commits']> {
  const args = ['rev-list', '--ignore-missing', '--reverse', `--max-count=${MAX_COMMITS}`, '--format=%x00%H %s'];
  const input = tips.map((tip) => `^${tip}\n`).join('');
  const log = (await gitIfInRepository([...args, '--stdin', 'HEAD', '--'], { ...user, input })).toString();
  return [...log.matchAll(/^\0(\w+) (.*)/gm)].map(([, id = '', subject = '']) => ({ id, subject: oneLine(subject) }));
}

async function listTracked(user: GitOptions): Promise<TrackedFile[]> {
  return pathsIn(await git(['ls-files', '-z', '-v', '--stage', '--full-name'], user)).map((line) => {
    const [tag, mode, blob = ''] = line.split(' ', 3);
    const kind = isSubmodule(mode) ? 'submodule' : tag === 'H' ? 'plain' : 'marked';
    return { path: pathOfListed(line), entry: `${mode} ${blob}`, kind };
  });
}

async function findSubmoduleObjects(user: GitOptions, prefix: string, tracked: TrackedFile[]): Promise<string[]> {
  const folders: string[] = [];
  for (const { path } of tracked.filter(({ kind }) => kind === 'submodule')) {
    const cwd = join(rootOf(user.cwd, prefix), readablePath(path));
    if (!existsSync(join(cwd, '.git'))) continue;
    const objects = await gitText(['rev-parse', '--git-path', 'objects'], { ...user, cwd }).catch(
      rethrowUnlessOutsideRepository,
    );
    if (objects) folders.push(resolve(cwd, objects));
  }
  return folders;
}

/** The bytes go to git as they are, so they are not decoded. Git too passes over a file that it cannot read. */
function readRules(file: string): string {
  return tolerate([...OUT_OF_REACH, 'EISDIR'], () => readFileSync(file, 'latin1')) ?? '';
}

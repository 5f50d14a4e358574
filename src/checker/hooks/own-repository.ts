// A linked worktree shares the user's stash, branches and settings, and hooks such as lint-staged write to those.
// So the hooks' worktree is made a repository of its own, which only reads the user's objects.

import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Copy } from '../../copies/copy.js';
import { hasRoomFor } from '../../copies/copy-files.js';
import { listOthers } from '../../copies/ignored.js';
import { relocate } from '../../copies/relocate.js';
import { escapeGlob } from '../../shell/globs.js';
import { realPathOf } from '../../system/look-at.js';
import { readText } from '../../system/read-text.js';
import { fieldsOf, type GitOptions, git, gitText, readConfig } from '../../workspace/git.js';
import { type Hooks, scriptsFolder } from './find.js';

export interface OwnRepository {
  /** For git outside the sandbox. It has this repository's index and objects, and obeys no settings that a hook can write. */
  outside: GitOptions;
  gitFolder: string;
  hooksFolder: string;
  /** What a sandbox must open of the user's. */
  reads: string[];
  writes: string[];
}

interface Request {
  repository: GitOptions;
  hooks: Hooks;
  copy: Copy;
  /** HEAD is this branch, at `parent`. The index stays as it is, so all that differs from `parent` is staged. */
  branch: string;
  parent: string;
}

export async function makeOwnRepository(request: Request): Promise<OwnRepository> {
  const { repository, hooks, copy } = request;
  const { commonFolder, inTree, folder } = hooks;
  const worktree = { ...repository, cwd: copy.root };
  const linked = await gitText(['rev-parse', '--absolute-git-dir'], worktree);
  const gitFolder = join(copy.root, '.git');
  if (inTree !== undefined) await copyUntracked(repository, scriptsFolder(inTree), copy.root);
  await git(['update-index', '--no-split-index'], worktree);
  const untracked = await listOthers(worktree);

  rmSync(gitFolder);
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(gitFolder, path)), { recursive: true });
    writeFileSync(join(gitFolder, path), text);
  };
  write('objects/info/alternates', `${join(commonFolder, 'objects')}\n`);
  write('HEAD', `ref: refs/heads/${request.branch}\n`);
  write(`refs/heads/${request.branch}`, `${request.parent}\n`);
  write('packed-refs', await listRefs(repository));
  copyEntries(commonFolder, gitFolder, ['config', 'shallow', 'info', 'hooks']);
  copyEntries(linked, gitFolder, ['index', 'info']);
  // What the worktree was lent must not get into the commit through a hook's `git add -A`.
  const lent = untracked.map((path) => `/${escapeGlob(path)}`);
  write('info/exclude', [readText(join(commonFolder, 'info/exclude')), ...lent, ''].join('\n'));
  // Installers write the checkout's path into a hook, such as that of its Python.
  relocate(copy, ['.git/hooks'], () => true);
  const keys = share(commonFolder, gitFolder, 'git-crypt');
  const largeFiles = share(commonFolder, gitFolder, 'lfs');

  const isDefault = folder === realPathOf(join(commonFolder, 'hooks'));
  const hooksFolder = inTree === undefined ? (isDefault ? join(gitFolder, 'hooks') : folder) : join(copy.root, inTree);
  const located = { GIT_DIR: linked, GIT_WORK_TREE: copy.root };
  await settle(
    { ...worktree, env: { ...repository.env, ...located } },
    gitFolder,
    inTree ?? (isDefault ? undefined : folder),
  );
  const own = { GIT_INDEX_FILE: join(gitFolder, 'index'), GIT_OBJECT_DIRECTORY: join(gitFolder, 'objects') };
  return {
    outside: { ...worktree, env: { ...repository.env, ...located, ...own } },
    gitFolder,
    hooksFolder,
    reads: [join(commonFolder, 'objects'), linked, ...keys, ...(hooksFolder === folder ? [folder] : [])],
    writes: largeFiles,
  };
}

/** Brings into the user's repository what `tree` has beyond `known`, which is there already. */
export async function importTree(
  repository: GitOptions,
  own: OwnRepository,
  tree: string,
  known: string,
): Promise<void> {
  if (tree === known) return;
  const input = `${tree}\n^${known}\n`;
  const pack = await git(['pack-objects', '--quiet', '--revs', '--stdout'], { ...own.outside, input });
  await git(['unpack-objects', '-q', '--strict'], { ...repository, input: pack });
}

/** Generated hooks, such as husky's, are in no commit. */
async function copyUntracked(repository: GitOptions, folder: string, root: string): Promise<void> {
  if (folder === '.') return;
  const listing = await git(['--literal-pathspecs', 'ls-files', '-z', '--others', '--', folder], repository);
  const missing = fieldsOf(listing).filter((path) => hasRoomFor(root, path));
  copyEntries(repository.cwd, root, missing);
}

function copyEntries(from: string, to: string, paths: string[]): void {
  for (const path of paths) {
    const source = realPathOf(join(from, path));
    if (source !== undefined) cpSync(source, join(to, path), { recursive: true, verbatimSymlinks: true });
  }
}

/** Filters keep their data beside the objects. Gives the user's folder, if there is one. */
function share(commonFolder: string, gitFolder: string, name: string): string[] {
  if (!existsSync(join(commonFolder, name))) return [];
  symlinkSync(join(commonFolder, name), join(gitFolder, name));
  return [join(commonFolder, name)];
}

/** Hooks compare with branches and tags. */
async function listRefs(repository: GitOptions): Promise<string> {
  const args = ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes', 'refs/tags'];
  return (await git(args, repository)).toString();
}

/** Fits the copy of the user's settings to its new place. Who they are may depend on the folder, through `includeIf`. */
async function settle(worktree: GitOptions, gitFolder: string, hooksPath: string | undefined): Promise<void> {
  const kept = new Map(
    await readConfig(worktree, '^(user\\.(name|email)|core\\.sparsecheckout(cone)?|index\\.sparse)$'),
  );
  const hasRefStorage = /refstorage/i.test(readText(join(gitFolder, 'config')));
  const settings = Object.entries({
    ...Object.fromEntries(kept),
    'core.bare': 'false',
    'core.worktree': '..',
    ...(hooksPath !== undefined && { 'core.hooksPath': hooksPath }),
    ...(hasRefStorage && { 'extensions.refStorage': 'files' }),
  });
  for (const [name, value] of settings) {
    await git(['config', '--file', join(gitFolder, 'config'), '--replace-all', '--', name, value], worktree);
  }
}

// A copy of a workspace as it lies on the disk, ignored files included, for one trial.

import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { entriesOf } from '../system/look-at.js';
import { findCommit } from '../workspace/branches.js';
import { fieldsOf, git, gitIfInRepository } from '../workspace/git.js';
import { fileAt, foldersAbove, type GitPath, pathList, statsAt } from '../workspace/paths.js';
import { removeFile, writtenPaths } from '../workspace/place-files.js';
import { rootOf } from '../workspace/repository.js';
import type { Store } from '../workspace/store/store.js';
import { listTreeChanges, withIndexOf, withWorkTree } from '../workspace/trees.js';
import type { Copy, Usage } from './copy.js';
import { copyFiles } from './copy-files.js';
import { adoptOutside } from './outside.js';
import { relocate, relocateLinks } from './relocate.js';

export interface TrialRequest extends Usage {
  workspace: string;
  /** The workspace from the repository's root: empty, or ending in a slash. */
  prefix: string;
  /** The copy is made in this folder. */
  folder: string;
  /** Chaperone's state folder, which is left out should it lie in the project. */
  state: string;
  /** A sandbox shows the copy at the workspace's own path, so no path in it has to change. */
  isMounted: boolean;
}

export async function copyForTrial(request: TrialRequest): Promise<Copy> {
  const { prefix, signal } = request;
  const original = rootOf(request.workspace, prefix);
  // Some tools take a project's name from its folder.
  const root = join(request.folder, basename(original));
  const bare: Copy = { original, aliases: [], root, workspace: resolve(root, prefix), adopted: [], variables: {} };
  mkdirSync(root, { recursive: true, mode: 0o700 });
  if (existsSync(join(original, '.git'))) await borrowRepository(original, root, signal);
  const paths = entriesOf(original).flatMap(({ name }) => (name === '.git' ? [] : [name]));
  await copyFiles({ from: original, to: root, paths, leftOut: [request.state], signal });
  if (request.isMounted) {
    relocateLinks(bare, ['.']);
    return bare;
  }
  const [copy, ignored] = await Promise.all([adoptOutside(bare, request), listIgnored(original, signal)]);
  relocate(copy, ['.'], (path) => [path, ...foldersAbove(path)].some((each) => ignored.has(each)));
  return copy;
}

async function listIgnored(cwd: string, signal?: AbortSignal): Promise<Set<string>> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  return new Set(fieldsOf(await gitIfInRepository(args, { cwd, signal })).map((path) => path.replace(/\/$/, '')));
}

/** Tests may ask git about the project. The copy reads the user's objects, and has refs and an index of its own. */
async function borrowRepository(root: string, target: string, signal?: AbortSignal): Promise<void> {
  const options = { cwd: target, signal, env: { GIT_ALLOW_PROTOCOL: 'file' } };
  await git(
    ['clone', '--quiet', '--shared', '--no-checkout', '--template=', '--origin=origin', '--', root, '.'],
    options,
  );
  await git(['config', '--remove-section', 'remote.origin'], options);
  if (await findCommit(options, 'HEAD')) await git(['read-tree', 'HEAD'], options);
}

/** Turns a copy that holds the tree `from` into one that holds `to`. */
export async function switchTree(store: Store, { root: target }: Copy, from: string, to: string): Promise<void> {
  const changes = await listTreeChanges(store, from, to);
  for (const { path } of changes.filter(({ after }) => after === undefined)) removeFile(target, path);
  for (const { path } of changes) dropBytecode(target, path);
  const input = pathList(writtenPaths(changes));
  if (input.length === 0) return;
  await withIndexOf(withWorkTree(store, target), to, (inCopy) =>
    git(['checkout-index', '--force', '-z', '--stdin'], { ...inCopy, input }),
  );
}

/** Python goes on using a module's bytecode if the source has the same size and was written in the same second. */
function dropBytecode(target: string, path: GitPath): void {
  if (!path.endsWith('.py') || foldersAbove(path).some((folder) => statsAt(target, folder)?.isSymbolicLink())) return;
  const cache = path.replace(/[^/]*$/, '__pycache__') as GitPath;
  if (statsAt(target, cache)?.isDirectory()) rmSync(fileAt(target, cache), { recursive: true });
}

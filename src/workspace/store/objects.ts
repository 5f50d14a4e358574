// The store borrows committed content from the user's repository, where `git gc` may remove it at any time. Hard links
// hold all of it while a run is live. When the run ends, the store copies the little that it still needs.
import { existsSync, rmSync } from 'node:fs';
import { link, mkdir, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MISSING, rethrowUnless } from '../../system/expected-errors.js';
import { git, gitText } from '../git.js';
import type { GitPath } from '../paths.js';
import { pathOfListed, pathsIn, toGitPath } from '../paths.js';
import type { Entry } from '../trees.js';
import { isSubmodule, objectOf } from '../trees.js';
import { listLenders, pinnedFolder } from './alternates.js';
import type { Shadow } from './shadow.js';

const OBJECT_FOLDER = /^(?:[\da-f]{2}|pack)$/;
/** The store is on another file system, or on one that has no hard links for this user. */
const CANNOT_LINK = ['EXDEV', 'EPERM', 'EACCES', 'EMLINK', 'ENOTSUP', 'ENOSYS'];

const looseFile = ({ gitDir }: Shadow, id: string): string => join(gitDir, 'objects', id.slice(0, 2), id.slice(2));

/** Links take no room on the disk. Where none can be made, the run depends on the user's objects until it ends. */
export async function pinObjects(shadow: Shadow): Promise<void> {
  async function linkFolder(from: string, to: string): Promise<void> {
    await mkdir(to, { recursive: true });
    for (const name of (await readdir(from).catch(rethrowUnless(MISSING))) ?? []) {
      shadow.signal?.throwIfAborted();
      await link(join(from, name), join(to, name)).catch(rethrowUnless([...MISSING, 'EEXIST']));
    }
  }
  for (const lender of listLenders(shadow)) {
    const names = ((await readdir(lender).catch(rethrowUnless(MISSING))) ?? []).filter((name) =>
      OBJECT_FOLDER.test(name),
    );
    const linking = names.map((name) => linkFolder(join(lender, name), join(pinnedFolder(shadow.gitDir), name)));
    await Promise.all(linking.map((links) => links.catch(rethrowUnless(CANNOT_LINK))));
  }
}

/** The folder stays, since git complains of a missing one. */
export async function unpinObjects({ gitDir }: Shadow): Promise<void> {
  await rm(pinnedFolder(gitDir), { recursive: true, force: true });
  await mkdir(pinnedFolder(gitDir));
}

/** Whether the path is the folder of a store's links, which a copy of that store must leave out. */
export function isPinnedObject(store: string, path: string): boolean {
  return dirname(path) === pinnedFolder(join(store, 'git'));
}

/** Copies into the store what it only borrows of these entries, and of the folders of these trees. */
export async function keepObjects(shadow: Shadow, entries: Entry[], trees: string[] = []): Promise<void> {
  if (listLenders(shadow).length === 0) return;
  const listFolders = ['rev-list', '--objects', '--no-object-names', '--filter=blob:none', ...trees];
  const folders = trees.length === 0 ? [] : (await gitText(listFolders, shadow)).split('\n');
  const files = entries.flatMap((entry) => (entry === undefined || isSubmodule(entry) ? [] : objectOf(entry)));
  const isOwn = (id: string): boolean => existsSync(looseFile(shadow, id));
  const borrowed = [...new Set([...folders, ...files])].filter((id) => !isOwn(id));
  if (borrowed.length === 0) return;
  const pack = ['pack-objects', '--quiet', '--window=0', join(shadow.gitDir, 'objects/pack/pack')];
  await git(pack, { ...shadow, input: `${borrowed.join('\n')}\n` });
}

export function dropObjects(shadow: Shadow, ids: string[]): void {
  for (const id of ids) rmSync(looseFile(shadow, id), { force: true });
}

/** The files of the baseline's index, each with its blob. */
export async function listBlobs(shadow: Shadow): Promise<Map<GitPath, string>> {
  const lines = pathsIn(await git(['ls-files', '-z', '--stage'], shadow)).filter((line) => !isSubmodule(line));
  return new Map(lines.map((line) => [pathOfListed(line), line.split(' ', 2)[1] ?? '']));
}

/** The project's files of which neither the store nor the user's repository has the content any more. */
export async function listLostFiles(shadow: Shadow): Promise<GitPath[]> {
  const files = [...(await listBlobs(shadow))].filter(([path]) => path.startsWith(toGitPath(shadow.prefix)));
  const input = files.map(([, blob]) => `${blob}\n`).join('');
  const answers = (await gitText(['cat-file', '--buffer', '--batch-check'], { ...shadow, input })).split('\n');
  return files.filter((_file, at) => answers[at]?.endsWith(' missing')).map(([path]) => path);
}

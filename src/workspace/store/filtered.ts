// The baseline holds a large file under a filter as git stores it: as an LFS pointer, or encrypted.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import type { Environment } from '../../core/layout.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { sha256 } from '../../system/hash.js';
import { openRepository } from '../branches.js';
import { git } from '../git.js';
import type { GitPath } from '../paths.js';
import { fileAt, pathList, readablePath, statsAt } from '../paths.js';
import type { TreeChange } from '../trees.js';
import {
  exportFiles,
  pathsOf,
  reversed,
  treeWithFiles,
  updateIndex,
  withIndexOf,
  withScratchFolder,
  withWorkTree,
} from '../trees.js';
import type { Store } from './store.js';

const SAMPLE_BYTES = 4096;

/** The size and a hash of the first bytes: enough to tell a file from its stored form, without reading all of it. */
export function markOf(root: string, path: GitPath): string {
  const file = tolerate(OUT_OF_REACH, () => openSync(fileAt(root, path), 'r'));
  if (file === undefined) return 'unreadable';
  try {
    const sample = Buffer.alloc(SAMPLE_BYTES);
    readSync(file, sample);
    return `${fstatSync(file).size}:${sha256(sample.toString('latin1'))}`;
  } finally {
    closeSync(file);
  }
}

/**
 * The baseline's tree, in which each changed file is as it lay on the disk. The user's filters make that content
 * again. Throws if one cannot, such as when LFS lacks the object.
 */
export async function baselineWithRealContent(store: Store, changes: TreeChange[], env: Environment): Promise<string> {
  const { tree } = store.baseline;
  const marks = store.record.largeFiltered;
  const marked = changes.filter(({ path, before }) => before !== undefined && Object.hasOwn(marks, path));
  if (marked.length === 0) return tree;
  return withScratchFolder(async (folder) => {
    const lacksContent = ({ path }: TreeChange): boolean =>
      !statsAt(folder, path) || markOf(folder, path) !== marks[path];
    // A file with uncommitted changes was read from the disk after all.
    await exportFiles(store, tree, pathsOf(marked), folder);
    const inStoredForm = marked.filter(lacksContent);
    if (inStoredForm.length === 0) return tree;
    const cause = await checkOut(store, inStoredForm, folder, env).catch((error: unknown) => error);
    const missing = pathsOf(inStoredForm.filter(lacksContent)).map(readablePath);
    if (missing.length > 0) {
      throw new UsageError(
        `nothing was done, because the run kept only git's stored form of ${missing.join(', ')}, and git's filter did not give the content back. With LFS, run \`git lfs fetch\` and try again.`,
        { cause },
      );
    }
    return treeWithFiles(withWorkTree(store, folder), tree, pathsOf(inStoredForm));
  });
}

/** Has the user's git write the old versions into `folder`. It reads them from the store, which `git gc` leaves alone. */
async function checkOut(store: Store, changes: TreeChange[], folder: string, env: Environment): Promise<void> {
  const repository = await openRepository(store.cwd, env);
  const withStore = {
    ...repository.env,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(store.gitDir, 'objects')),
  };
  await withIndexOf({ ...repository, env: withStore }, 'HEAD', async (indexed) => {
    await updateIndex(indexed, reversed(changes));
    const input = pathList(pathsOf(changes));
    await git(['checkout-index', '--force', `--prefix=${folder}/`, '-z', '--stdin'], { ...indexed, input });
  });
}

import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';

/** For a folder in a linked worktree, the same folder in the repository's main checkout. It starts no git. */
export function inMainCheckout(folder: string): string | undefined {
  // In a main checkout `.git` is a folder, and a submodule has no `commondir`.
  return tolerate([...OUT_OF_REACH, 'EISDIR'], () => {
    let root = folder;
    while (!statSync(join(root, '.git'), { throwIfNoEntry: false }) && root !== dirname(root)) root = dirname(root);
    const pointer = readFileSync(join(root, '.git'), 'utf8').replace(/^gitdir: |\n$/g, '');
    const gitDir = resolve(root, pointer);
    const common = realpathSync(resolve(gitDir, readFileSync(join(gitDir, 'commondir'), 'utf8').trim()));
    return basename(common) === '.git' ? join(dirname(common), relative(root, folder)) : undefined;
  });
}

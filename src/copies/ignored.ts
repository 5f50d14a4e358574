// Which of the files that git does not track a worktree gets, so that the checks work in it as they do in the checkout.

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { holdsLogsOrTemporaries } from '../core/generated.js';
import { fieldsOf, type GitOptions, git, rethrowUnlessNo } from '../workspace/git.js';
import { isOwnOutput } from '../workspace/only-copy.js';
import { statsAt, toGitPath } from '../workspace/paths.js';
import { withoutPartlyIgnored } from '../workspace/store/scan.js';
import { isDependencyFolder, walk } from './walk.js';

export const INCLUDE_FILE = '.worktreeinclude';
export const DATA_LIMIT_GB = 2;

/** Each file counts as this much at least, since many small files take as long to copy as a few large ones. */
const LEAST_FILE_BYTES = 16 * 1024;
/** These describe the checkout's own files, and a tool could take them for the copy's. */
const STALE = /^(__pycache__|\.pytest_cache|\.eslintcache|\.DS_Store)$|\.(pyc|log|pid|swp)$/;

/** Paths from the repository's root. */
export interface IgnoredFiles {
  dependencies: string[];
  /** Settings, generated code, build output and data. */
  others: string[];
  /** Programs expect these folders, and not what an earlier run left in them. */
  scratch: string[];
  /** What does not fit in the limit on the others. */
  tooLarge: string[];
}

export async function chooseIgnored(checkout: GitOptions, isOwn: (path: string) => boolean): Promise<IgnoredFiles> {
  const root = checkout.cwd;
  const [ignored, untracked, included] = await Promise.all([
    listOthers(checkout, '--ignored'),
    listOthers(checkout),
    listIncluded(checkout),
  ]);
  // Not every project ignores its installed packages. `vendor` and its like may be new source code.
  const unignored = untracked.filter(
    (path) => basename(path) === 'node_modules' || existsSync(join(root, path, 'pyvenv.cfg')),
  );
  const isInUnignored = (path: string): boolean => unignored.some((folder) => `${path}/`.startsWith(`${folder}/`));
  const wanted = [...unignored, ...ignored.filter((path) => !isInUnignored(path))].filter(
    (path) => !isOwn(path) && !isOwnOutput(path) && !STALE.test(basename(path)),
  );
  const dependencies = wanted.filter((path) => isDependencyFolder(join(root, path)));
  const scratch = wanted.filter(
    (path) => holdsLogsOrTemporaries(basename(path)) && statsAt(root, toGitPath(path))?.isDirectory(),
  );
  const taken = new Set([...dependencies, ...scratch]);
  const { fitting, tooLarge } = fitIntoLimit(
    root,
    wanted.filter((path) => !taken.has(path)),
  );
  const whole = [...dependencies, ...fitting];
  const named = included.filter((path) => !whole.some((folder) => `${path}/`.startsWith(`${folder}/`)));
  const isNamed = (folder: string): boolean => named.some((path) => `${path}/`.startsWith(`${folder}/`));
  return { dependencies, others: [...fitting, ...named], scratch, tooLarge: tooLarge.filter((path) => !isNamed(path)) };
}

/** A folder stands for all that is in it. */
export async function listOthers(checkout: GitOptions, ...flags: string[]): Promise<string[]> {
  const listing = await git(['ls-files', '-z', '--others', '--exclude-standard', '--directory', ...flags], checkout);
  return withoutPartlyIgnored(fieldsOf(listing)).map((path) => path.replace(/\/$/, ''));
}

/** As in an agent's own worktrees, a file is included if it matches a pattern and git ignores it. */
async function listIncluded(checkout: GitOptions): Promise<string[]> {
  if (!existsSync(join(checkout.cwd, INCLUDE_FILE))) return [];
  const named = await git(['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`], checkout);
  // It exits 1 if none is ignored.
  const ignored = await git(['check-ignore', '-z', '--stdin'], { ...checkout, input: named }).catch(rethrowUnlessNo);
  return (ignored ? fieldsOf(ignored) : []).map((path) => path.replace(/\/$/, ''));
}

/** The smallest go first, so that one large folder does not keep out the settings. */
function fitIntoLimit(root: string, paths: string[]): { fitting: string[]; tooLarge: string[] } {
  let room = DATA_LIMIT_GB * 1024 ** 3;
  const sized = paths.map((path) => ({ path, bytes: sizeOf(root, path, room) })).sort((a, b) => a.bytes - b.bytes);
  const [fitting, tooLarge]: [string[], string[]] = [[], []];
  for (const { path, bytes } of sized) {
    room -= bytes;
    (room >= 0 ? fitting : tooLarge).push(path);
  }
  return { fitting, tooLarge };
}

/** It stops counting above `most`. */
function sizeOf(root: string, path: string, most: number): number {
  let bytes = 0;
  for (const found of walk(root, [path])) {
    bytes += Math.max(LEAST_FILE_BYTES, statsAt(root, toGitPath(found.path))?.size ?? 0);
    if (bytes > most) break;
  }
  return bytes;
}

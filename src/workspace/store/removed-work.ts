import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange } from '../../core/result.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import type { GitOptions } from '../git.js';
import { gitText } from '../git.js';
import { readBlobs } from './diff.js';
import { toProjectPath, userOf } from './shadow.js';
import type { Store } from './store.js';

/** A larger file counts only once it is gone, or has shrunk below this. */
const LARGEST_READ = 2 * 1024 * 1024;
/** What a commit holds in place of a file that is under a filter. */
const STAND_IN = /^(version https:\/\/git-lfs|\0GITCRYPT)/;

/** The changed files that held uncommitted work when the run began, and have lost most of it. Moved work is not lost. */
export async function findRemovedWork(store: Store, files: FileChange[]): Promise<string[]> {
  const { head, uncommitted } = store.record.repository ?? {};
  const hadWork = uncommitted && new Set(uncommitted.map((path) => toProjectPath(store, path)));
  const paths = files
    .filter(({ status, path }) => status !== 'added' && !path.includes('\n') && (hadWork?.has(path) ?? true))
    .map(({ path }) => path);
  if (head === undefined || paths.length === 0) return [];

  const readIn = (repository: GitOptions, tree: string): Promise<(string | undefined)[]> =>
    readSmallBlobs(
      repository,
      paths.map((path) => `${tree}:${store.prefix}${path}`),
    );
  const [before, committed] = await Promise.all([
    readIn(store, store.baseline.tree),
    readIn(uncommitted ? store : userOf(store), head),
  ]);
  const onDisk = (path: string): string | undefined => readSmall(join(store.project, path));
  const moved = new Set(files.flatMap(({ status, path }) => (status === 'added' ? linesOf(onDisk(path)) : [])));
  return paths.filter(
    (path, at) => !STAND_IN.test(committed[at] ?? '') && hasLostWork(committed[at], before[at], onDisk(path), moved),
  );
}

function hasLostWork(
  committed: string | undefined,
  before: string | undefined,
  now: string | undefined,
  moved: Set<string>,
): boolean {
  if (before === undefined) return now === undefined;
  const old = new Set(linesOf(committed));
  const present = new Set(linesOf(now));
  const work = linesOf(before).filter((line) => !old.has(line));
  // The user only took lines away or moved them, and the committed text is back.
  const textOf = (text: string | undefined): string => linesOf(text).join('\n');
  if (work.length === 0) return textOf(now) === textOf(committed) && textOf(before) !== textOf(committed);
  return work.filter((line) => !present.has(line) && !moved.has(line)).length > work.length / 2;
}

/** Without their white space, which formatters and line ends change. */
function linesOf(text = ''): string[] {
  return text
    .split('\n')
    .map((line) => line.replace(/\s+/g, ''))
    .filter(Boolean);
}

function readSmall(path: string): string | undefined {
  const stats = tolerate(OUT_OF_REACH, () => lstatSync(path));
  if (stats?.isSymbolicLink()) return readlinkSync(path, 'latin1');
  return stats?.isFile() && stats.size <= LARGEST_READ
    ? tolerate(OUT_OF_REACH, () => readFileSync(path, 'latin1'))
    : undefined;
}

/** Undefined for a file that is missing or too large. */
async function readSmallBlobs(repository: GitOptions, names: string[]): Promise<(string | undefined)[]> {
  const input = `${names.join('\n')}\n`;
  const lines = (await gitText(['cat-file', '--batch-check'], { ...repository, input })).split('\n');
  const ids = lines.map((line) => {
    const [, id, size] = /^([\da-f]+) blob (\d+)$/.exec(line) ?? [];
    return Number(size) <= LARGEST_READ ? id : undefined;
  });
  const small = ids.filter((id) => id !== undefined);
  const contents = await readBlobs(repository, small);
  const texts = new Map(small.map((id, at) => [id, contents[at]?.toString('latin1')]));
  return ids.map((id) => id && texts.get(id));
}

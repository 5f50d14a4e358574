import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { readFromDisk } from '../config/files.js';
import { messageOf, UsageError } from '../core/errors.js';
import type { FileReader } from '../core/settings.js';
import { oneLine } from '../core/text.js';
import { gitSync, rethrowUnlessNo } from './git.js';

/** Reads the repository's files as they are at a ref, whatever lies on the disk. Other files come from the disk. */
export function readerAtRef(project: string, ref: string): FileReader {
  const root = findRoot(project);
  const commit = resolveCommit(root, ref);
  return (file) => {
    const path = resolve(project, file);
    const inside = pathInside(root, path);
    return inside === undefined ? readFromDisk(path) : readFromCommit(root, commit, inside);
  };
}

function ask(cwd: string, ...args: string[]): string {
  return gitSync(args, { cwd }).toString().replace(/\n$/, '');
}

function findRoot(project: string): string {
  try {
    return realpathSync(ask(project, 'rev-parse', '--show-toplevel'));
  } catch (error) {
    throw new UsageError(`--config-ref needs a git repository: ${messageOf(error)}`, { cause: error });
  }
}

function resolveCommit(root: string, ref: string): string {
  if (ref.startsWith('-')) throw new UsageError(`--config-ref: "${oneLine(ref)}" is not the name of a git ref`);
  try {
    return ask(root, 'rev-parse', '--verify', '--quiet', `${ref}^{commit}`);
  } catch (error) {
    rethrowUnlessNo(error);
    const isShallow = ask(root, 'rev-parse', '--is-shallow-repository') === 'true';
    const hint = isShallow
      ? 'This clone is shallow: fetch the ref first, or set fetch-depth: 0 in actions/checkout.'
      : 'Fetch it first: a shallow or single-branch clone lacks other branches, and a fetched one is named origin/BRANCH.';
    throw new UsageError(`--config-ref: unknown git ref "${oneLine(ref)}". ${hint}`);
  }
}

/** Links above the root are followed. Those below it are not: the untrusted checkout may have made them. */
function pathInside(root: string, path: string): string | undefined {
  const folders: string[] = [];
  for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) folders.unshift(folder);
  for (const folder of ['/', ...folders]) {
    if (!existsSync(folder)) return undefined;
    const inside = relative(root, realpathSync(folder));
    if (inside !== '..' && !inside.startsWith('../')) return join(inside, relative(folder, path));
  }
  return undefined;
}

function readFromCommit(root: string, commit: string, path: string): Uint8Array | undefined {
  if (path.includes('\n')) return undefined;
  // A partial clone fetches the file when it is first read.
  const env = { GIT_ALLOW_PROTOCOL: process.env.GIT_ALLOW_PROTOCOL };
  const output = gitSync(['cat-file', '--batch', '--follow-symlinks'], {
    cwd: root,
    env,
    input: `${commit}:${path}\n`,
  });
  const start = output.indexOf('\n') + 1;
  const header = output.toString('utf8', 0, start - 1);
  if (/^\w+ blob \d+$/.test(header)) return output.subarray(start, -1);
  if (/^symlink \d+$/.test(header)) throw new UsageError(`--config-ref: ${path} is a link that leaves the repository`);
  return undefined;
}

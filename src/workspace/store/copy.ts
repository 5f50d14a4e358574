// A copy of the project for a trial: real files and no hard links, so that nothing a test writes reaches the user's own.

import { existsSync, mkdirSync, readdirSync, readlinkSync, rmSync, statfsSync, symlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { runProgram } from '../../process/program.js';
import { ifExists } from '../../system/expected-errors.js';
import { findCommit } from '../branches.js';
import { fieldsOf, git } from '../git.js';
import type { GitPath } from '../paths.js';
import { fileAt, foldersAbove, pathList, statsAt } from '../paths.js';
import { removeFile, writtenPaths } from '../place-files.js';
import { rootOf } from '../repository.js';
import { listTreeChanges, withIndexOf, withWorkTree } from '../trees.js';
import type { Store } from './store.js';

/** File systems that can share blocks between files make the copy nearly free. */
const COPY_OPTIONS = process.platform === 'linux' ? ['-a', '--reflink=auto'] : ['-pPR'];
const PARALLEL_COPIES = 4;
const NAMES_PER_COPY = 200;
const LEAST_FREE_BYTES = 256 * 1024 * 1024;

interface CopyRequest {
  /** A folder that does not exist yet. It stands for the root of the repository. */
  target: string;
  /** The snapshot that lies on the disk, and the tree that the copy is to hold in its place. */
  from: string;
  to: string;
  /** A folder to leave out, should it lie in the project. */
  leftOut: string;
}

/** Copies the whole repository, ignored files included. Gives the project's folder in the copy. */
export async function copyProject(store: Store, request: CopyRequest): Promise<string> {
  const { project, prefix, signal } = store;
  const { target } = request;
  const root = rootOf(project, prefix);
  mkdirSync(target, { recursive: true, mode: 0o700 });
  if (store.record.repository && existsSync(join(root, '.git'))) await borrowRepository(root, target, signal);
  await whileThereIsRoom(target, signal, (either) => copyFiles(root, target, request.leftOut, either));
  await redirectLinks(root, target, signal);
  await switchTree(store, request);
  return resolve(target, prefix);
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

async function whileThereIsRoom(
  folder: string,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const full = new AbortController();
  const watch = setInterval(() => {
    const disk = ifExists(() => statfsSync(folder));
    if (disk && disk.bavail * disk.bsize < LEAST_FREE_BYTES) full.abort(new Error('the disk has no room for a copy'));
  }, 100);
  try {
    await work(signal ? AbortSignal.any([signal, full.signal]) : full.signal);
  } finally {
    clearInterval(watch);
  }
}

/** A file that cannot be read is passed over. If the checks need it, the copy fails its control. */
async function copyFiles(root: string, target: string, leftOut: string, signal: AbortSignal): Promise<void> {
  const batches = planBatches(root, leftOut);
  const options = { env: { PATH: process.env.PATH }, signal, timeout: 0 };
  async function copyBatches(): Promise<void> {
    for (let batch = batches.pop(); batch; batch = batches.pop()) {
      const into = join(target, relative(root, batch.folder));
      mkdirSync(into, { recursive: true });
      await runProgram('cp', [...COPY_OPTIONS, '--', ...batch.names, into], { ...options, cwd: batch.folder });
    }
  }
  // Each has to end before the caller may remove the copy.
  const ends = await Promise.allSettled(Array.from({ length: PARALLEL_COPIES }, copyBatches));
  for (const end of ends) if (end.status === 'rejected') throw end.reason;
}

/** Most of a project's files are in node_modules, so that folder is shared out among the copying processes too. */
function planBatches(folder: string, leftOut: string, isRoot = true): { folder: string; names: string[] }[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !(isRoot && name === '.git') && join(folder, name) !== leftOut,
  );
  const entered = entries.filter(
    (entry) =>
      entry.isDirectory() &&
      (['node_modules', '.pnpm'].includes(entry.name) || leftOut.startsWith(`${join(folder, entry.name)}/`)),
  );
  const names = entries.filter((entry) => !entered.includes(entry)).map(({ name }) => name);
  const size = Math.min(NAMES_PER_COPY, Math.ceil(names.length / PARALLEL_COPIES));
  const own = Array.from({ length: Math.ceil(names.length / size) || 0 }, (_, at) => ({
    folder,
    names: names.slice(at * size, (at + 1) * size),
  }));
  return [...own, ...entered.flatMap(({ name }) => planBatches(join(folder, name), leftOut, false))];
}

/** A link into the project must lead into the copy, and one that leaves the project must still lead where it did. */
async function redirectLinks(root: string, target: string, signal?: AbortSignal): Promise<void> {
  const { stdout } = await runProgram('find', [target, '-type', 'l', '-print0'], {
    env: { PATH: process.env.PATH },
    signal,
  });
  for (const link of fieldsOf(stdout)) {
    const text = ifExists(() => readlinkSync(link));
    if (text === undefined) continue;
    const original = resolve(root, relative(target, dirname(link)), text);
    const isInside = `${original}/`.startsWith(`${root}/`);
    if (isInside !== isAbsolute(text)) continue;
    rmSync(link);
    symlinkSync(isInside ? relative(dirname(link), join(target, relative(root, original))) || '.' : original, link);
  }
}

async function switchTree(store: Store, { target, from, to }: CopyRequest): Promise<void> {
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

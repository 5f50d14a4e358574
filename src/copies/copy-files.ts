// Makes real files and no hard links, so that nothing that is written in a copy reaches the user's own files.

import { lstatSync, mkdirSync, statfsSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { runProgram } from '../process/program.js';
import { ifExists, NOT_WRITABLE, OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { entriesOf } from '../system/look-at.js';
import { foldersAbove, statsAt, toGitPath } from '../workspace/paths.js';
import type { Move } from './copy.js';
import { chooseCopyOptions } from './copy-options.js';

const PARALLEL_COPIES = 4;
const NAMES_PER_COPY = 200;
const LEAST_FREE_BYTES = 256 * 1024 * 1024;
const NO_ROOM = 'the disk has no room for a copy of the project';

/** Most of a project's files are in these, so their entries are shared out among the copying processes. */
const CROWDED = /(^|\/)(node_modules|\.pnpm|\.?venv(\/lib(\/python[\d.]+(\/site-packages)?)?)?)$/;

export interface Copying extends Move {
  /** From the two folders. None of them is at `to` yet. */
  paths: string[];
  /** Absolute paths below those that are not copied. */
  leftOut?: string[];
  signal?: AbortSignal;
}

/** A file that cannot be read, or that vanishes meanwhile, is passed over. If the checks need it, they say so. */
export async function copyFiles(copying: Copying): Promise<void> {
  const { from, to } = copying;
  const batches = planBatches(copying.paths.flatMap((path) => shareOut(path, copying)));
  mkdirSync(to, { recursive: true });
  const copyOptions = await chooseCopyOptions(copying);
  await whileThereIsRoom(to, copying.signal, async (signal) => {
    async function copyBatches(): Promise<void> {
      for (let batch = batches.pop(); batch; batch = batches.pop()) {
        const into = join(to, batch.folder);
        mkdirSync(into, { recursive: true });
        const options = { cwd: join(from, batch.folder), env: { PATH: process.env.PATH, LC_ALL: 'C' }, timeout: 0 };
        const { failure, stderr } = await runProgram('cp', [...copyOptions, '--', ...batch.names, into], {
          ...options,
          signal,
        });
        if (/No space left|quota exceeded/.test(stderr.toString())) throw new Error(NO_ROOM);
        if (failure && failure.exitCode === undefined) throw new Error(`cannot copy ${from}: ${failure.message}`);
      }
    }
    // Each has to end before the caller may remove the copy.
    const ends = await Promise.allSettled(Array.from({ length: PARALLEL_COPIES }, copyBatches));
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
  });
}

/** Nothing is at the path, and no file or link stands where a folder above it has to be. */
export function hasRoomFor(root: string, path: string): boolean {
  const isFolderOrAbsent = (folder: string): boolean => statsAt(root, toGitPath(folder))?.isDirectory() ?? true;
  return statsAt(root, toGitPath(path)) === undefined && foldersAbove(path).every(isFolderOrAbsent);
}

/** Git then ignores the folder, whatever the project's own rules say. */
export function hideFromGit(folder: string): void {
  if (!tolerate(OUT_OF_REACH, () => lstatSync(folder))?.isDirectory()) return;
  tolerate([...NOT_WRITABLE, 'EEXIST'], () => writeFileSync(join(folder, '.gitignore'), '*\n', { flag: 'wx' }));
}

/** The path itself, or what lies in it where that is copied piece by piece. */
function shareOut(path: string, copying: Copying): string[] {
  const { from, leftOut = [] } = copying;
  const source = join(from, path);
  if (leftOut.includes(source)) return [];
  const holdsLeftOut = leftOut.some((other) => other.startsWith(`${source}/`));
  if (!(holdsLeftOut || CROWDED.test(path)) || !statsAt(from, toGitPath(path))?.isDirectory()) return [path];
  const entries = entriesOf(source);
  return entries.length === 0 ? [path] : entries.flatMap(({ name }) => shareOut(join(path, name), copying));
}

function planBatches(paths: string[]): { folder: string; names: string[] }[] {
  const byFolder = new Map<string, string[]>();
  for (const path of paths) {
    const names = byFolder.get(dirname(path)) ?? [];
    names.push(basename(path));
    byFolder.set(dirname(path), names);
  }
  const size = Math.min(NAMES_PER_COPY, Math.ceil(paths.length / (4 * PARALLEL_COPIES)));
  return [...byFolder].flatMap(([folder, names]) =>
    Array.from({ length: Math.ceil(names.length / size) }, (_, at) => ({
      folder,
      names: names.slice(at * size, (at + 1) * size),
    })),
  );
}

async function whileThereIsRoom(
  folder: string,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const full = new AbortController();
  const watch = setInterval(() => {
    const disk = ifExists(() => statfsSync(folder));
    if (disk && disk.bavail * disk.bsize < LEAST_FREE_BYTES) full.abort(new Error(NO_ROOM));
  }, 100);
  try {
    await work(signal ? AbortSignal.any([signal, full.signal]) : full.signal);
  } finally {
    clearInterval(watch);
  }
}

import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, renameSync, rmdirSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../../src/core/errors.js';

const UNSHARE = ['--map-root-user', '--mount'];
const MOUNT = ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs'];
const TMPFS_BYTES = 4 * 1024 * 1024;

const succeeds = (file: string, args: string[]): boolean => spawnSync(file, args, { stdio: 'ignore' }).status === 0;

/** Mounts are made only in a namespace of the soak's own, so that none can outlive it. */
const hasOwnMounts = process.env.SOAK_OWN_MOUNTS === '1';

export const FILLING = hasOwnMounts ? 'tmpfs' : succeeds('prlimit', ['--version']) ? 'limit' : 'none';

export const FILLING_NOTE = {
  tmpfs: 'A full state folder is a tmpfs of 4 MB, filled to its last byte.',
  limit: "Mounting is not permitted here, so a full state folder is a limit on the size of the supervisor's files.",
  none: 'This machine has neither mount namespaces nor prlimit, so no state folder was filled.',
}[FILLING];

/** Runs this program again where it may mount, and gives its exit code. Undefined if there is no need, or no way. */
export function rerunWithOwnMounts(): number | undefined {
  if (hasOwnMounts || !succeeds('unshare', [...UNSHARE, 'mount', ...MOUNT, tmpdir()])) return undefined;
  const env = { ...process.env, SOAK_OWN_MOUNTS: '1' };
  return spawnSync('unshare', [...UNSHARE, ...process.argv], { env, stdio: 'inherit' }).status ?? 1;
}

/** Returns the function that makes an ordinary folder of it again, with the same content. */
export function makeFillable(state: string): () => void {
  if (FILLING !== 'tmpfs') return () => {};
  mkdirSync(state);
  execFileSync('mount', [...MOUNT, state]);
  return () => {
    cpSync(state, `${state}-copy`, { recursive: true, filter: (path) => !statSync(path).isSocket() });
    execFileSync('umount', ['--lazy', state]);
    rmdirSync(state);
    renameSync(`${state}-copy`, state);
  };
}

export function fill(state: string, journal: string, supervisor: number): void {
  if (FILLING === 'limit') {
    spawnSync('prlimit', [`--pid=${supervisor}`, `--fsize=${statSync(journal).size}`]);
    return;
  }
  try {
    writeFileSync(join(state, 'filler'), Buffer.alloc(TMPFS_BYTES));
  } catch (error) {
    if (codeOf(error) !== 'ENOSPC') throw error;
  }
}

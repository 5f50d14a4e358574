// Tools expect to write `~/.cache`, and some keep programs there that the user runs later. So commands get a layer over
// it: they read what is there, and what they write ends with the sandbox.

import { mkdirSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../core/layout.js';
import { runProgram } from '../../process/program.js';
import { realFiles, realPath } from '../../shell/files.js';
import { NOT_WRITABLE, OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { entriesOf } from '../../system/look-at.js';
import { expandFolder } from './caches.js';
import type { MountSpec } from './mounts.js';

/** Some tools ignore `XDG_CACHE_HOME`. A folder that is absent is made, since only one that exists can be covered. */
export function prepareCacheFolders(env: Environment, more: string[]): string[] {
  const folders = ['$XDG_CACHE_HOME', '$HOME/.cache', ...more].flatMap((template) => expandFolder(template, env) ?? []);
  return [...new Set(folders.map((folder) => realPath(realFiles, folder)))].filter((folder) => {
    tolerate([...NOT_WRITABLE, 'EEXIST'], () => mkdirSync(folder, { recursive: true }));
    return tolerate(OUT_OF_REACH, () => statSync(folder).isDirectory());
  });
}

/**
 * Lays a private layer over `folder`, and keeps it in the new folder `store`. `mount` is the start of a command line
 * that mounts where only the sandbox's commands see it.
 */
export async function layOverCache(folder: string, store: string, mount: string[] | undefined): Promise<MountSpec[]> {
  for (const name of ['upper', 'work', 'merged']) mkdirSync(join(store, name), { recursive: true });
  // The options of a mount cannot hold every path, so they name a link.
  symlinkSync(folder, join(store, 'lower'));
  const [program, ...args] = mount ?? [];
  const options = `lowerdir=${store}/lower,upperdir=${store}/upper,workdir=${store}/work,userxattr`;
  const overlay = [...args, '-t', 'overlay', '-o', options, 'overlay', join(store, 'merged')];
  const isLaid =
    program !== undefined && !/[,:\\"]/.test(store) && !(await runProgram(program, overlay, { env: {} })).failure;
  return isLaid ? [{ path: folder, access: 'layer', source: join(store, 'merged') }] : besideEntries(folder, store);
}

/** Kernels before 5.11 and some file systems refuse the layer. New entries can then be made beside read-only old ones. */
function besideEntries(folder: string, store: string): MountSpec[] {
  const source = join(store, 'merged');
  const entries = entriesOf(folder);
  for (const { name } of entries.filter((entry) => entry.isSymbolicLink())) {
    tolerate(OUT_OF_REACH, () => symlinkSync(readlinkSync(join(folder, name)), join(source, name)));
  }
  const shown = entries.filter((entry) => entry.isDirectory() || entry.isFile());
  return [
    { path: folder, access: 'layer', source },
    ...shown.map(({ name }): MountSpec => ({ path: join(folder, name), access: 'read' })),
  ];
}

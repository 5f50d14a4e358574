import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../core/layout.js';
import { OUT_OF_REACH, tolerate } from './expected-errors.js';

/** A file that this user may run. */
export function isProgram(path: string): boolean {
  const stats = tolerate(OUT_OF_REACH, () => {
    accessSync(path, constants.X_OK);
    return statSync(path);
  });
  return stats?.isFile() === true;
}

/** `name` is a path, or a name to look for on `PATH`. */
export function findExecutable(name: string, env: Environment): string | undefined {
  // A relative entry of PATH would find whatever the project holds.
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return (name.includes('/') ? [name] : folders.map((folder) => join(folder, name))).find(isProgram);
}

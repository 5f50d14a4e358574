// Questions about paths that someone else chose, where nothing may be, or nothing that this user can look at.

import { type Dirent, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { OUT_OF_REACH, tolerate } from './expected-errors.js';

/** Empty for a folder that cannot be read. */
export function entriesOf(folder: string): Dirent[] {
  return tolerate(OUT_OF_REACH, () => readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function isLink(path: string): boolean {
  return tolerate(OUT_OF_REACH, () => lstatSync(path).isSymbolicLink()) ?? false;
}

export function realPathOf(path: string): string | undefined {
  return tolerate(OUT_OF_REACH, () => realpathSync(path));
}

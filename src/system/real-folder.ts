import { isUtf8 } from 'node:buffer';
import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import { OUT_OF_REACH, tolerate } from './expected-errors.js';

/** The real path of a folder that the user named. */
export function realFolder(path: string): string {
  // Node puts U+FFFD in place of such bytes, in arguments too, and the path then leads nowhere.
  const real = tolerate(OUT_OF_REACH, () => realpathSync.native(path, 'buffer'));
  if (real ? !isUtf8(real) : path.includes('\ufffd')) {
    throw new UsageError(
      `the path ${real ?? resolve(path)} is not valid UTF-8. Rename the folder, or move the project.`,
    );
  }
  if (!real || !statSync(real).isDirectory()) throw new UsageError(`no such folder: ${resolve(path)}`);
  return realpathSync(path);
}

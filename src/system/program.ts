import { accessSync, constants, statSync } from 'node:fs';
import { OUT_OF_REACH, tolerate } from './expected-errors.js';

/** A file that this user may run. */
export function isProgram(path: string): boolean {
  const stats = tolerate(OUT_OF_REACH, () => {
    accessSync(path, constants.X_OK);
    return statSync(path);
  });
  return stats?.isFile() === true;
}

import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../core/errors.js';
import { WRAPPER } from '../core/layout.js';

/** The user's checks, else the wrapper where it exists. Empty means that the user chose to have none. */
export function resolveChecks(verify: string[] | undefined, project: string): string[] | undefined {
  const wrapper = join(project, WRAPPER);
  if (verify !== undefined || !existsSync(wrapper)) return verify;
  // The agent could not mend a lost run bit, since the wrapper is protected.
  return [isExecutable(wrapper) ? `./${WRAPPER} test` : `bash ${WRAPPER} test`];
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EACCES') return false;
    throw error;
  }
}

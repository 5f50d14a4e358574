import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import { attempt } from './attempt.js';

/** The real path of a folder that the user named. */
export function realFolder(path: string): string {
  if (!attempt(() => statSync(path).isDirectory())) throw new UsageError(`no such folder: ${resolve(path)}`);
  return realpathSync(path);
}

import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../core/layout.js';
import { isProgram } from '../system/program.js';
import { isWithin } from '../system/within.js';

/** The programs that a sandbox is made of. */
export interface Tools {
  bwrap: string;
  nsenter: string;
  bash: string;
}

export function foldersOnPath(env: Environment): string[] {
  return (env.PATH ?? '').split(delimiter).filter(isAbsolute);
}

/** Programs that run outside the sandbox are never taken from the workspace, which commands can write. */
export function trustedPath(env: Environment, workspace: string): string[] {
  return foldersOnPath(env).filter((folder) => !isWithin(workspace, folder));
}

export function findProgram(name: string, folders: string[]): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

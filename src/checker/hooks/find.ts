// Which of the hooks that can refuse a commit a project has, and where git would look for them.

import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { HOOK_NAMES } from '../../core/hook-refusal.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { realPathOf } from '../../system/look-at.js';
import { readText } from '../../system/read-text.js';
import { isWithin } from '../../system/within.js';
import { fieldsOf, type GitOptions, git, gitText } from '../../workspace/git.js';

export type HookName = (typeof HOOK_NAMES)[number];

/** Husky 9 writes this for every hook, whether or not the project has a script for it. */
const HUSKY_STUB = /^\. "[^\n]*\/h"\s*$/m;

export interface Hooks {
  names: HookName[];
  /** The commit whose hooks these are. */
  base: string;
  /** Where they lie for the user's checkout. */
  folder: string;
  /** The same from the repository's root, if they are among the project's files. */
  inTree?: string;
  /** The git folder that all checkouts of the repository share. */
  commonFolder: string;
}

/** Undefined if no hook would run. */
export async function findHooks(repository: GitOptions, base: string): Promise<Hooks | undefined> {
  const [common, settings] = await Promise.all([
    gitText(['rev-parse', '--git-common-dir'], repository),
    git(['config', '-z', '--type=path', '--get-all', 'core.hooksPath'], repository),
  ]);
  const real = (path: string): string => realPathOf(resolve(repository.cwd, path)) ?? resolve(repository.cwd, path);
  const [root, commonFolder] = [real('.'), real(common)];
  // The last value is the one with which Chaperone keeps hooks out of its own calls of git.
  const folder = real(fieldsOf(settings).at(-2) ?? join(commonFolder, 'hooks'));
  const isInTree = isWithin(root, folder) && !isWithin(commonFolder, folder);
  const inTree = isInTree ? relative(root, folder) || '.' : undefined;

  const names: HookName[] = [];
  for (const name of HOOK_NAMES) {
    const runs =
      inTree === undefined ? isProgram(join(folder, name)) : await runsAt(repository, base, join(inTree, name));
    if (runs) names.push(name);
  }
  return names.length === 0 ? undefined : { names, base, folder, inTree, commonFolder };
}

/** The folder that holds the project's own scripts. Husky 9 has git look into a generated one below it. */
export function scriptsFolder(folder: string): string {
  return basename(folder) === '_' ? dirname(folder) : folder;
}

async function runsAt(repository: GitOptions, base: string, hook: string): Promise<boolean> {
  const mode = await modeAt(repository, base, hook);
  if (mode === undefined || mode === '100644') return false;
  if (!HUSKY_STUB.test(readText(join(repository.cwd, hook)))) return true;
  return (await modeAt(repository, base, join(scriptsFolder(dirname(hook)), basename(hook)))) !== undefined;
}

/** A file that git does not track, such as a generated one, counts as it lies in the checkout. */
async function modeAt(repository: GitOptions, base: string, path: string): Promise<string | undefined> {
  const listed = await gitText(['--literal-pathspecs', 'ls-tree', base, '--', path], repository);
  if (listed !== '') return listed.split(' ', 1)[0];
  const file = join(repository.cwd, path);
  if (!existsSync(file) || (await gitText(['--literal-pathspecs', 'ls-files', '--', path], repository)))
    return undefined;
  return isProgram(file) ? '100755' : '100644';
}

export function isProgram(file: string): boolean {
  const isExecutable = tolerate(OUT_OF_REACH, () => {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  });
  return isExecutable === true;
}

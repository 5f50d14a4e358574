import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../../core/text.js';
import { gitIfInRepository } from '../git.js';
import { foldersAbove, pathOfListed, pathsIn, readablePath } from '../paths.js';
import { isSubmodule } from '../trees.js';
import { writeDiff } from './diff.js';
import { ConversionFailed, toPatchForm } from './patch-form.js';
import { userOf } from './shadow.js';
import type { Store } from './store.js';

const MOST_NAMED = 10;

/** Writes a patch that `git apply` takes, with or without `--index`. The warnings name the changes that it lacks. */
export async function writePatch(store: Store, snapshot: string, path: string): Promise<string[]> {
  const form = await toPatchForm(store, snapshot).catch((error: unknown) => {
    if (error instanceof ConversionFailed) return error;
    throw error;
  });
  if (form instanceof ConversionFailed) {
    await writeDiff(store, store.baseline.tree, snapshot, path);
    return [`The patch may not apply, because git could not convert a changed file: ${form.message}`];
  }
  await writeDiff(store, form.from, form.to, path);
  return [...new Set(form.filtered.map(({ filter }) => filter))].map((name) => {
    const files = nameSome(form.filtered.filter(({ filter }) => filter === name).map((file) => file.path));
    return `The patch lacks what git stores through its ${oneLine(name)} filter. Copy these from where the agent worked: ${files}.`;
  });
}

/** A submodule's files are in an index of its own. */
export async function warnOfSubmodules(store: Store, paths: string[]): Promise<string[]> {
  const nested = [...new Set(paths.flatMap(foldersAbove))].filter((folder) =>
    existsSync(join(store.project, folder, '.git')),
  );
  if (nested.length === 0) return [];
  const listing = await gitIfInRepository(
    ['--literal-pathspecs', 'ls-files', '-z', '--stage', '--', ...nested],
    userOf(store),
  );
  const submodules = pathsIn(listing).filter(isSubmodule).map(pathOfListed).map(readablePath);
  const inside = paths.filter((path) => submodules.some((folder) => path.startsWith(`${folder}/`)));
  if (inside.length === 0) return [];
  return [
    `Files in a submodule changed, and must be committed there. Apply the patch without --index: ${nameSome(inside)}.`,
  ];
}

export function nameSome(paths: string[]): string {
  const named = paths.slice(0, MOST_NAMED).map((path) => oneLine(path));
  return named.join(', ') + (paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : '');
}

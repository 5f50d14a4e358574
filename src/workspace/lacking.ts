// A worktree holds only what is committed, so checks that work in the project may fail in it whatever the agent does.

import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { holdsDependencies } from '../core/generated.js';
import { oneLine } from '../core/text.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { fieldsOf, gitIfInRepository } from './git.js';
import { INCLUDE_FILE } from './prepare-worktree.js';

interface Need {
  project: string;
  checks: string[];
  /** Undefined for a worktree that is yet to be made. */
  worktree?: string;
  /** `--setup` or the include file is yet to bring ignored files. */
  getsIgnored?: boolean;
}

/** Warnings about what the checks are likely to need, and the worktree lacks. */
export async function warnOfLacking({ project, checks, worktree, getsIgnored }: Need): Promise<string[]> {
  if (checks.length === 0) return [];
  const words = checks.flatMap((check) => check.split(/[\s"'=;&|()]+/)).map((word) => word.replace(/^\.\//, ''));
  const liesIn = (word: string, path: string): boolean => `${word}/`.startsWith(`${path}/`);
  const isLacking = (path: string): boolean => worktree === undefined || !isThere(worktree, path);
  const [ignored, untracked] = await Promise.all([
    getsIgnored ? [] : listOthers(project, '--ignored'),
    listOthers(project),
  ]);

  const uninstalled = ignored
    .filter(
      (path) =>
        holdsDependencies(basename(path)) || basename(path) === 'deps' || words.some((word) => liesIn(word, path)),
    )
    .filter(isLacking);
  const uncommitted = [...new Set(words)]
    .filter((word) => untracked.some((path) => liesIn(word, path)) && isThere(project, word))
    .filter(isLacking);

  const lacks = (paths: string[]): string =>
    `${worktree === undefined ? "The tasks' worktrees will lack" : 'The worktree lacks'} ${oneLine(paths.join(', '))}`;
  return [
    uninstalled.length > 0 &&
      `${lacks(uninstalled)}, which git ignores and the checks may need. Install it with --setup, or name it in ${INCLUDE_FILE} to have it copied.`,
    uncommitted.length > 0 &&
      `${lacks(uncommitted)}, which the checks name and which is not committed. Commit it first.`,
  ].filter((warning) => warning !== false);
}

async function listOthers(project: string, ...flags: string[]): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--exclude-standard', '--directory', ...flags];
  const listing = await gitIfInRepository(args, { cwd: project });
  return fieldsOf(listing).map((path) => path.replace(/\/$/, ''));
}

function isThere(folder: string, path: string): boolean {
  return tolerate(OUT_OF_REACH, () => lstatSync(join(folder, path))) !== undefined;
}

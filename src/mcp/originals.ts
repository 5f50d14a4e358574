// A run gets its settings and policy from the server, but it executes the checks' scripts and tasks from the disk.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { LOCAL_SETTINGS } from '../agents/leftovers.js';
import { readFromDisk } from '../config/files.js';
import { UsageError } from '../core/errors.js';
import type { FileReader } from '../core/settings.js';
import { compileGlob } from '../system/glob.js';
import { readFields } from '../system/read-fields.js';
import { findTampering, snapshotProtected } from '../verify/protected-state.js';
import { findChangedTasks, holdsTasks } from '../verify/test-scripts.js';
import { fieldsOf, GitError, gitSync, isGitMissing, isOutsideRepository, rethrowUnlessNo } from '../workspace/git.js';
import { readerAtRef } from '../workspace/git-ref.js';

/** The files that decide what a run may do and whether it passes, as they were when the server started. */
export interface Originals {
  project: string;
  patterns: string[];
  checks: string[];
  fingerprints: Record<string, string>;
  /** The text of `package.json`, `Makefile` and their like, of which only the test tasks must stay. */
  taskFiles: Map<string, string | undefined>;
  localSettings: unknown;
  head: string | undefined;
}

export function commitOf(project: string, ref: string): string {
  return gitSync(['rev-parse', '--verify', '--quiet', `${ref}^{commit}`], { cwd: project })
    .toString()
    .trim();
}

/** Undefined without git, outside a repository, and before the first commit. */
export function headOf(project: string): string | undefined {
  try {
    return commitOf(project, 'HEAD');
  } catch (error) {
    if (isGitMissing(error) || isOutsideRepository(error)) return undefined;
    if (error instanceof GitError && error.exitCode !== 1) {
      throw new UsageError(`cannot open the git repository of ${project}: ${error.message}`, { cause: error });
    }
    return rethrowUnlessNo(error);
  }
}

export function rememberOriginals(project: string, patterns: string[], checks: string[]): Originals {
  const taskFiles = readdirSync(project).filter(holdsTasks);
  return {
    project,
    patterns,
    checks,
    fingerprints: snapshotProtected(project, patterns),
    taskFiles: new Map(taskFiles.map((path) => [path, textOf(readFromDisk, project, path)])),
    localSettings: readLocalSettings(project),
    head: headOf(project),
  };
}

/** What is no longer as it was, on the disk and in the commit that a worktree starts from. */
export function findReplaced(originals: Originals, base?: string): string[] {
  const replaced = [...replacedOnDisk(originals), ...(base === undefined ? [] : replacedInCommit(originals, base))];
  return [...new Set(replaced)];
}

function replacedOnDisk(originals: Originals): string[] {
  const { project, patterns, checks, fingerprints, taskFiles, localSettings } = originals;
  const files = findTampering(project, patterns, fingerprints).filter(
    (path) => path !== LOCAL_SETTINGS || !isDeepStrictEqual(localSettings, readLocalSettings(project)),
  );
  const tasks = [...taskFiles].flatMap(([path, before]) =>
    findChangedTasks({ path, before, after: textOf(readFromDisk, project, path) }, checks).map(
      (task) => `"${task}" in ${path}`,
    ),
  );
  return [...files, ...tasks];
}

/** A file may be as it was committed or as it lay on the disk: to commit the original is no change. */
function replacedInCommit({ project, patterns, checks, taskFiles, head }: Originals, commit: string): string[] {
  if (commit === head) return [];
  const listing = head
    ? ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--relative', head, commit]
    : ['ls-tree', '-r', '-z', '--name-only', commit];
  const globs = patterns.flatMap((pattern) => [pattern, `${pattern}/**`]).map((pattern) => compileGlob(pattern));
  const read = readerAtRef(project, commit);

  function isReplaced(path: string): boolean {
    if (globs.some((glob) => glob.match(path))) {
      return textOf(read, project, path) !== textOf(readFromDisk, project, path);
    }
    if (!taskFiles.has(path)) return false;
    const after = textOf(read, project, path);
    const committed = head && textOf(readerAtRef(project, head), project, path);
    return [taskFiles.get(path), committed ?? taskFiles.get(path)].every(
      (before) => findChangedTasks({ path, before, after }, checks).length > 0,
    );
  }
  const paths = fieldsOf(gitSync(listing, { cwd: project }));
  return paths.filter(isReplaced).map((path) => `${path} (as committed)`);
}

/** An outer agent saves its person's answers in this file, so only what can act on a run counts. */
function readLocalSettings(project: string): unknown {
  const { hooks, env } = readFields(join(project, LOCAL_SETTINGS));
  return { hooks, env };
}

/** Where a folder or a stray link stands in a file's place, the complaint is the text, so that it differs from any file. */
function textOf(read: FileReader, project: string, path: string): string | undefined {
  try {
    const bytes = read(join(project, path));
    return bytes && Buffer.from(bytes).toString();
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}

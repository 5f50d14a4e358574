import { existsSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDisposable } from '../../core/generated.js';
import { decodeForeignText } from '../../system/decode-text.js';
import { ifExists } from '../../system/expected-errors.js';
import { GitError, gitSync, isGitMissing, isOutsideRepository } from '../../workspace/git.js';

export const TASKS = ['smoke', 'test', 'lint', 'typecheck', 'format', 'build', 'e2e', 'integration'] as const;

export type Task = (typeof TASKS)[number];

/** Shell commands, to which further arguments can be appended. */
export type Tasks = Partial<Record<Task, string>>;

export interface Toolchain {
  name: string;
  tasks: Tasks;
  /** The tasks whose commands mend what they find, and so cannot be checks. */
  rewriting?: Task[];
}

/** What a toolchain is recognised by. Paths start at the project's root. */
export interface ProjectView {
  has: (...paths: string[]) => boolean;
  /** The text of those files that exist. */
  read: (...paths: string[]) => string;
  list: (folder: string) => string[];
  /** Whether git ignores the path, which need not exist. */
  ignores: (path: string) => boolean;
}

/** Whether a normalised path from the project's root stays in the project. */
export function isInside(path: string): boolean {
  return !/^(?:\/|\.\.(?:\/|$))/.test(path);
}

export function viewProject(project: string): ProjectView {
  const statOf = (path: string): Stats | undefined => ifExists(() => statSync(join(project, path)));
  return {
    has: (...paths) => paths.some((path) => existsSync(join(project, path))),
    read: (...paths) =>
      paths
        .filter((path) => statOf(path)?.isFile())
        .map((path) => decodeForeignText(readFileSync(join(project, path))))
        .join('\n'),
    list: (folder) => (statOf(folder)?.isDirectory() ? readdirSync(join(project, folder)) : []),
    ignores: (path) => isIgnored(project, path),
  };
}

function isIgnored(project: string, path: string): boolean {
  try {
    gitSync(['check-ignore', '--quiet', '--', path], { cwd: project });
    return true;
  } catch (error) {
    if (isOutsideRepository(error) || isGitMissing(error)) return isDisposable(path);
    // Git does not answer for a path that lies behind a link or in a submodule.
    const isElsewhere = error instanceof GitError && /beyond a symbolic link|is in submodule/.test(error.stderr);
    if (isElsewhere || (error instanceof GitError && error.exitCode === 1)) return false;
    throw error;
  }
}

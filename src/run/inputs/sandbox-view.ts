import { join, relative } from 'node:path';
import { isSurelyGenerated } from '../../core/generated.js';
import type { SandboxSettings } from '../../core/settings.js';
import { realFiles, realPath } from '../../shell/files.js';
import type { SandboxView, Surroundings } from '../../shell/places.js';
import { isWithin } from '../../system/within.js';
import { fieldsOf, GitError, gitSync, gitSyncIfInRepository, isOutsideRepository } from '../../workspace/git.js';
import { readablePath } from '../../workspace/paths.js';
import type { Store } from '../../workspace/store/store.js';

/** The run that a call belongs to. */
interface LiveRun {
  /** Undefined while the baseline is being taken. Until then no call has changed anything. */
  store(): Store | undefined;
  isInWorktree: boolean;
}

/** What the policy may know of the sandbox, if there surely is one. Without a run, all work is the user's. */
export function viewOfSandbox(
  { project, userData }: Surroundings,
  { sandbox, allowWrite = [] }: SandboxSettings,
  run?: LiveRun,
): SandboxView | undefined {
  if (sandbox !== true) return undefined;
  let known: { work: string[] | undefined } | undefined;

  function holdsUsersWork(path: string): boolean {
    if (run?.isInWorktree) return false;
    const store = run?.store();
    known ??= { work: store ? workAtStart(store) : workNow(project) };
    if (known.work === undefined) return true;
    const data = path === '/' ? (userData?.dataWithoutCopy() ?? []) : [];
    return [known.work, data].some((paths) => paths.some((each) => isWithin(path, each) || isWithin(each, path)));
  }

  function areIgnored(paths: string[]): boolean {
    try {
      // Git does not call a folder ignored if it holds a tracked file.
      const input = paths.map((path) => `${path}\0`).join('');
      const ignored = fieldsOf(gitSync(['check-ignore', '-z', '--stdin'], { cwd: project, input }));
      // The agent can write an ignore rule over files of the user's.
      return ignored.length === paths.length && !paths.some(holdsUsersWork);
    } catch (error) {
      if (isOutsideRepository(error)) return paths.every((path) => isSurelyGenerated(relative(project, path)));
      if (error instanceof GitError) return false;
      throw error;
    }
  }

  function ignoresEvery(name: string): boolean {
    const args = ['ls-files', '--cached', '--others', '--exclude-standard', '--', `:(glob)**/${name}/**`];
    return gitSyncIfInRepository(args, { cwd: project }).length === 0;
  }

  return { writable: allowWrite.map((path) => realPath(realFiles, path)), holdsUsersWork, areIgnored, ignoresEvery };
}

/** The surroundings as they are in that sandbox. */
export function inSandbox(outside: Surroundings, sandbox: SandboxView | undefined): Surroundings {
  if (!sandbox) return outside;
  // Commands see no process but the run's own.
  return { ...outside, sandbox, userData: outside.userData && { ...outside.userData, othersAmong: () => [] } };
}

/** Undefined where it is not known. */
function workAtStart({ record, cwd, project, prefix }: Store): string[] | undefined {
  const paths = record.repository?.uncommitted?.map((path) => join(cwd, readablePath(path)));
  return paths && [...paths, ...restOfRepository(project, prefix)];
}

/** Undefined where git cannot say, as in a repository without a commit. */
function workNow(project: string): string[] | undefined {
  const list = (...args: string[]): string[] => fieldsOf(gitSync(args, { cwd: project }));
  try {
    const changed = list('diff-index', '-z', '--name-only', '--relative', 'HEAD');
    const untracked = list('ls-files', '-z', '--others', '--exclude-standard');
    const prefix = gitSync(['rev-parse', '--show-prefix'], { cwd: project }).toString().trim();
    return [...[...changed, ...untracked].map((path) => join(project, path)), ...restOfRepository(project, prefix)];
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

/** Nothing is known of the repository outside the project's folder, so a path there stands for it. */
function restOfRepository(project: string, prefix: string): string[] {
  return prefix === '' ? [] : [join(project, '../…')];
}

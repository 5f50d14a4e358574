import { join } from 'node:path';
import type { SandboxSettings } from '../../core/settings.js';
import { readRepositoryAtStart } from '../../runs/belongings.js';
import { realFiles, realPath } from '../../shell/files.js';
import type { Surroundings } from '../../shell/places.js';
import { attempt } from '../../system/attempt.js';
import { isWithin } from '../../system/within.js';
import type { Baseline } from '../../workspace/baseline.js';
import { fieldsOf, type GitOptions, gitSync } from '../../workspace/git.js';
import { openShadow } from '../../workspace/shadow.js';

/** The run that a call belongs to. */
interface LiveRun {
  store: string;
  baseline: unknown;
  isInWorktree: boolean;
}

/** The surroundings as they are in the sandbox, if the settings ask for one. Without a run, all work is the user's. */
export function inSandbox(
  outside: Surroundings,
  { sandbox, allowWrite = [] }: SandboxSettings,
  run?: LiveRun,
): Surroundings {
  if (!sandbox) return outside;
  const { project, userData } = outside;
  function holdsUsersWork(path: string): boolean {
    if (run?.isInWorktree) return false;
    const work = attempt(() => (run ? workAtStart(project, run) : workNow(project)));
    if (work === undefined) return true;
    const data = path === '/' ? (userData?.dataWithoutCopy() ?? []) : [];
    return [...work, ...data].some((each) => isWithin(path, each) || isWithin(each, path));
  }
  return {
    ...outside,
    // Commands see no process but the run's own.
    userData: userData && { ...userData, othersAmong: () => [] },
    sandbox: { writable: allowWrite.map((path) => realPath(realFiles, path)), holdsUsersWork },
  };
}

const list = (options: GitOptions, ...args: string[]): string[] => fieldsOf(gitSync(args, options), 'utf8');

/** Where the baseline differs from the commit of that time. Undefined while that is not known. */
function workAtStart(project: string, run: LiveRun): string[] | undefined {
  const baseline = run.baseline as Baseline | undefined;
  const head = readRepositoryAtStart(run.store)?.head;
  if (!baseline?.tree || head === undefined) return undefined;
  const { tree, prefix } = baseline;
  const entriesOf = (options: GitOptions, id: string): Set<string> =>
    new Set(list(options, 'ls-tree', '-r', '-z', '--full-tree', id, '--', prefix || '.'));
  const found = entriesOf(openShadow({ project, store: run.store }, prefix), tree);
  const committed = entriesOf({ cwd: project }, head);
  const isWork = (entry: string): boolean => !(found.has(entry) && committed.has(entry)) || entry.startsWith('160000');
  const paths = [...new Set([...found, ...committed])]
    .filter(isWork)
    .map((entry) => entry.slice(entry.indexOf('\t') + 1));
  return [...paths.map((path) => join(project, path.slice(prefix.length))), ...restOfRepository(project, prefix)];
}

function workNow(project: string): string[] {
  const user = { cwd: project };
  const changed = list(user, 'diff-index', '-z', '--name-only', '--relative', 'HEAD');
  const untracked = list(user, 'ls-files', '-z', '--others', '--exclude-standard');
  const prefix = gitSync(['rev-parse', '--show-prefix'], user).toString().trim();
  return [...[...changed, ...untracked].map((path) => join(project, path)), ...restOfRepository(project, prefix)];
}

/** Nothing is known of the repository outside the project's folder, so a path there stands for it. */
function restOfRepository(project: string, prefix: string): string[] {
  return prefix === '' ? [] : [join(project, '../…')];
}

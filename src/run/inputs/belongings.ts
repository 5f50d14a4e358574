// The policy's view of what is the user's. Nothing is looked up until a call puts it at stake.

import { lstatSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { stateFolder } from '../../config/folders.js';
import type { Environment } from '../../core/layout.js';
import { readRepositoryAtStart, runsStashTest } from '../../runs/belongings.js';
import { findOthers } from '../../runs/other-processes.js';
import type { Surroundings } from '../../shell/places.js';
import type { Checkouts, UserData } from '../../shell/user-data.js';
import { attempt } from '../../system/attempt.js';
import { realFolder } from '../../system/real-folder.js';
import { fieldsOf, gitSync } from '../../workspace/git.js';
import { readIgnoredData } from '../../workspace/ignored-copies.js';
import { findIgnoredData, type IgnoredData, isTooLargeToStore } from '../../workspace/ignored-data.js';
import { readStashesSync } from '../../workspace/stashes.js';

/** The run that a call belongs to. */
export interface LiveRun {
  /** Where its baseline is kept. */
  store: string;
  startedAt: number;
  isInWorktree: boolean;
  /** It has the store of an earlier run, which may have kept no copies. */
  isResumed: boolean;
  /** Its commands have process ids of their own, and see no process of the user's. */
  isSandboxed: boolean;
  listProcesses(): number[];
}

/** Without a run, it is the view of one that started now: all that exists is the user's. */
export function viewOfMachine(
  project: string,
  env: Environment,
  run?: LiveRun,
): Pick<Surroundings, 'userData' | 'agentConfig' | 'checkouts'> {
  let checkouts: Checkouts | undefined;
  return {
    userData: userDataIn(project, stateFolder(env), run),
    agentConfig: env.CLAUDE_CONFIG_DIR,
    checkouts() {
      checkouts ??= checkoutsOf(project);
      return checkouts;
    },
  };
}

function userDataIn(project: string, state: string, run?: LiveRun): UserData {
  const noted = (): ReturnType<typeof readRepositoryAtStart> => run && readRepositoryAtStart(run.store);
  const withoutCopy = (data: IgnoredData[]): string[] =>
    data.filter(({ hasCopy }) => !hasCopy).map(({ path }) => join(realFolder(project), path));
  let kept: string[] | undefined;
  let foreseen: string[] | undefined;
  return {
    dataWithoutCopy(): string[] {
      if (run?.isInWorktree) return [];
      if (run && kept === undefined && noted()) kept = withoutCopy(readIgnoredData(run.store));
      if (kept) return kept;
      // The first calls of a run are judged while its copies are still being made, and wait for them.
      foreseen ??= withoutCopy(
        findDataNow(project, state).map((file) => ({ ...file, hasCopy: file.hasCopy && !run?.isResumed })),
      );
      return foreseen;
    },
    isNew: (path) => run !== undefined && (attempt(() => lstatSync(path).birthtimeMs) ?? 0) > run.startedAt,
    stashes() {
      const isRunsStash = runsStashTest(noted(), project);
      return (attempt(() => readStashesSync({ cwd: project })) ?? []).map((stash) => {
        const isRuns = isRunsStash(stash);
        // In the user's own checkout, an entry of the run's may hold their uncommitted work.
        return { isRuns, mayBeDropped: isRuns && run?.isInWorktree === true };
      });
    },
    hasChangesToStash: () => hasChanges(project),
    othersAmong: (choice) => (run?.isSandboxed ? [] : findOthers(choice, () => run?.listProcesses() ?? [])),
  };
}

function findDataNow(project: string, state: string): IgnoredData[] {
  const others = (...args: string[]): string[] =>
    attempt(() =>
      fieldsOf(gitSync(['ls-files', '-z', '--others', '--exclude-standard', ...args], { cwd: project }), 'utf8'),
    ) ?? [];
  const large = others().filter((path) => isTooLargeToStore(project, path));
  return findIgnoredData(project, [...others('--ignored', '--directory'), ...large], [state]);
}

function hasChanges(cwd: string): boolean {
  const list = (...args: string[]): string[] => attempt(() => fieldsOf(gitSync(args, { cwd }), 'utf8')) ?? [];
  // To compare a file, git would run the filters that the repository's config names.
  const filters = list('config', '-z', '--name-only', '--get-regexp', '^filter\\..*\\.(clean|process)$');
  const switchedOff = filters.flatMap((key) => ['-c', `${key}=`]);
  return list(...switchedOff, 'status', '-z', '--untracked-files=no', '--ignore-submodules').length > 0;
}

function checkoutsOf(project: string): Checkouts {
  const args = ['rev-parse', '--show-toplevel', '--git-common-dir'];
  const [own, common] = attempt(() => gitSync(args, { cwd: project }).toString().split('\n')) ?? [];
  return own && common ? { own, main: dirname(resolve(project, common)) } : { own: project, main: project };
}

// The policy's view of what is the user's. Nothing is looked up until a call puts it at stake.

import { lstatSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { stateFolder } from '../../config/folders.js';
import type { Environment } from '../../core/layout.js';
import { movedFolders } from '../../profiles/profiles.js';
import { runsStashTest } from '../../runs/losses.js';
import { findOthers } from '../../runs/other-processes.js';
import type { Surroundings } from '../../shell/places.js';
import type { Checkouts, UserData } from '../../shell/user-data.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { realFolder } from '../../system/real-folder.js';
import { findRepositoryRoot } from '../../system/repository-root.js';
import { fieldsOf, gitSyncIfInRepository } from '../../workspace/git.js';
import { inMainCheckout } from '../../workspace/main-checkout.js';
import { readStashesSync } from '../../workspace/stashes.js';
import type { DataFile } from '../../workspace/store/data-files.js';
import { findDataFiles, isTooLargeToStore } from '../../workspace/store/data-files.js';
import type { Store } from '../../workspace/store/store.js';

/** The run that a call belongs to. */
export interface LiveRun {
  /** Undefined while the baseline is being taken. */
  store(): Store | undefined;
  /** The folder that the user named, where the agent may work in a worktree of it. */
  project: string;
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
): Pick<Surroundings, 'userData' | 'movedFolders' | 'checkouts' | 'usersCheckouts'> {
  let checkouts: Checkouts | undefined;
  const named = run?.project ?? project;
  return {
    usersCheckouts: [named, inMainCheckout(named)].flatMap((folder) => (folder && findRepositoryRoot(folder)) ?? []),
    userData: userDataIn(project, stateFolder(env), run),
    movedFolders: movedFolders(env),
    checkouts() {
      checkouts ??= checkoutsOf(project);
      return checkouts;
    },
  };
}

function userDataIn(project: string, state: string, run?: LiveRun): UserData {
  const withoutCopy = (data: DataFile[]): string[] =>
    data.filter(({ hasCopy }) => !hasCopy).map(({ path }) => join(realFolder(project), path));
  let noted: string[] | undefined;
  let foreseen: string[] | undefined;
  return {
    dataWithoutCopy(): string[] {
      if (run?.isInWorktree) return [];
      const data = run?.store()?.record.data;
      noted ??= data && withoutCopy(data.files);
      if (noted) return noted;
      // The first calls of a run are judged while its copies are still being made, and wait for them.
      foreseen ??= withoutCopy(
        findDataNow(project, state).map((file) => ({ ...file, hasCopy: file.hasCopy && !run?.isResumed })),
      );
      return foreseen;
    },
    isNew: (path) =>
      run !== undefined && (tolerate(OUT_OF_REACH, () => lstatSync(path).birthtimeMs) ?? 0) > run.startedAt,
    stashes() {
      const isRunsStash = runsStashTest(run?.store()?.record.repository, project);
      return readStashesSync({ cwd: project }).map((stash) => {
        const isRuns = isRunsStash(stash);
        // In the user's own checkout, an entry of the run's may hold their uncommitted work.
        return { isRuns, mayBeDropped: isRuns && run?.isInWorktree === true };
      });
    },
    hasChangesToStash: () => hasChanges(project),
    othersAmong: (choice) => (run?.isSandboxed ? [] : findOthers(choice, () => run?.listProcesses() ?? [])),
  };
}

function findDataNow(project: string, state: string): DataFile[] {
  const others = (...args: string[]): string[] =>
    fieldsOf(gitSyncIfInRepository(['ls-files', '-z', '--others', '--exclude-standard', ...args], { cwd: project }));
  const large = others().filter((path) => isTooLargeToStore(project, path));
  return findDataFiles(project, [...others('--ignored', '--directory'), ...large], state);
}

function hasChanges(cwd: string): boolean {
  const list = (...args: string[]): string[] => fieldsOf(gitSyncIfInRepository(args, { cwd }));
  // To compare a file, git would run the filters that the repository's config names.
  const filters = list('config', '-z', '--name-only', '--list').filter((key) =>
    /^filter\..*\.(clean|process)$/.test(key),
  );
  const switchedOff = filters.flatMap((key) => ['-c', `${key}=`]);
  return list(...switchedOff, 'status', '-z', '--untracked-files=no', '--ignore-submodules').length > 0;
}

function checkoutsOf(project: string): Checkouts {
  const args = ['rev-parse', '--show-toplevel', '--git-common-dir'];
  const [own, common] = gitSyncIfInRepository(args, { cwd: project }).toString().split('\n');
  return own && common ? { own, main: dirname(resolve(project, common)) } : { own: project, main: project };
}

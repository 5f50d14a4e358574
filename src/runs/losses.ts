// Warnings about what the user had before the run and has no longer. The policy cannot see what a script does.

import type { FileChange } from '../core/result.js';
import { gitSyncIfInRepository } from '../workspace/git.js';
import type { Stash } from '../workspace/stashes.js';
import { readStashes } from '../workspace/stashes.js';
import { nameSome } from '../workspace/store/patch.js';
import { findRemovedWork } from '../workspace/store/removed-work.js';
import { userOf } from '../workspace/store/shadow.js';
import type { DataChange, RepositoryAtStart, Store } from '../workspace/store/store.js';

/** One sentence for each kind of loss, with the way back where there is one. */
export async function describeLosses(
  store: Store,
  runId: string,
  files: FileChange[],
  dataChanges: DataChange[],
): Promise<string[]> {
  const { repository } = store.record;
  const undo = `chaperone undo ${runId}`;
  const [removed, stashes] = await Promise.all([
    repository?.ownBranch ? [] : findRemovedWork(store, files),
    repository ? describeStashes(store, repository) : [],
  ]);
  const work = `Uncommitted work from before the run was removed or overwritten: ${nameSome(removed)}. To get it back, take back the whole run: ${undo}`;
  return [...describeData(dataChanges, undo), ...(removed.length > 0 ? [work] : []), ...stashes];
}

function describeData(changes: DataChange[], undo: string): string[] {
  const shared = changes.filter(({ obstacle }) => obstacle === 'may_be_users').map(({ path }) => path);
  const inDoubt = `Data that git does not hold was changed during the run, by it or by you: ${nameSome(shared)}.`;
  const certain = (['removed', 'changed'] as const).flatMap((status) =>
    [true, false].flatMap((isKept) => {
      const paths = changes.filter(
        (each) =>
          each.status === status && each.obstacle !== 'may_be_users' && (each.obstacle !== 'no_copy') === isKept,
      );
      const wayBack = isKept ? `The run kept a copy, which ${undo} brings back.` : 'No copy was kept.';
      const names = nameSome(paths.map(({ path }) => path));
      return paths.length === 0 ? [] : `Data that git does not hold was ${status} during the run: ${names}. ${wayBack}`;
    }),
  );
  return shared.length === 0 ? certain : [...certain, inDoubt];
}

async function describeStashes(store: Store, start: RepositoryAtStart): Promise<string[]> {
  const stashes = await readStashes(userOf(store));
  const isRuns = stashes.length > 0 ? runsStashTest(start, store.project) : () => false;
  const left = stashes.flatMap((stash, at) => (isRuns(stash) ? `stash@{${at}}` : []));
  // Beside a worktree run, the user may well have popped their own.
  const gone = start.ownBranch ? [] : start.stashes.filter((id) => !stashes.some((stash) => stash.id === id));
  return [
    left[0] && `The run left work in the stash: ${nameSome(left)}. To get it back: git stash pop '${left[0]}'`,
    gone[0] &&
      `Stash entries from before the run are gone: ${nameSome(gone)}. To get one back: git stash store ${gone[0]}`,
  ].filter((warning) => warning !== undefined);
}

/** Tells the entries that the run made. In a worktree those are the ones made on its first or its present branch. */
export function runsStashTest(start: RepositoryAtStart | undefined, cwd: string): (stash: Stash) => boolean {
  if (start === undefined) return () => false;
  const present = start.ownBranch && gitSyncIfInRepository(['branch', '--show-current'], { cwd }).toString().trim();
  const branches = [start.ownBranch, present || '(no branch)'];
  return ({ id, branch }) => !start.stashes.includes(id) && (!start.ownBranch || branches.includes(branch));
}

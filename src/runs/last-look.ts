// A closing run's last look at the project. The verdict is given by then, so what fails here becomes a warning.

import { messageOf } from '../core/errors.js';
import type { OwnCommit } from '../core/events.js';
import type { RunView } from '../core/fold.js';
import type { RunFolder } from '../journal/folders.js';
import type { KnownSecrets } from '../secrets/known.js';
import { writeAtomically } from '../system/atomic.js';
import { bestEffort } from '../system/best-effort.js';
import { closeAuthorship } from '../workspace/authorship/unwatched.js';
import { readMessages } from '../workspace/commit-messages.js';
import { sealStore } from '../workspace/store/lifecycle.js';
import { noteDataAtEnd } from '../workspace/store/user-data.js';
import { describeLosses } from './losses.js';
import { openRunStore } from './store.js';
import type { InspectedWork } from './work.js';
import { inspectWork } from './work.js';

const MAX_MESSAGES = 30;

export interface LastLook {
  /** Undefined where the changes are not known. */
  work: InspectedWork | undefined;
  ownCommits?: OwnCommit[];
  warnings: string[];
}

export async function takeLastLook(
  folder: RunFolder,
  view: RunView,
  secrets: KnownSecrets,
  signal?: AbortSignal,
): Promise<LastLook> {
  const { baseline, started } = view;
  const warnings: string[] = [];
  const warnThat =
    (lead: string) =>
    (error: unknown): undefined =>
      void warnings.push(`${lead}: ${messageOf(error)}`);
  const unknown = warnThat('The changes are not known');

  if (baseline?.tree === null) unknown(baseline.problem);
  const store = baseline?.tree
    ? await openRunStore(folder, { project: started.workspace, signal }, baseline).catch(unknown)
    : undefined;
  const work = store && (await inspectWork(store, view, folder.patch, secrets).catch(unknown));
  if (store && work) await closeAuthorship(store).catch(warnThat('It is not known whose the last changes are'));
  if (!work) bestEffort(() => writeAtomically(folder.patch, ''));
  if (!store) return { work, warnings };

  warnings.push(...(work?.warnings ?? []));
  const unknownLosses = warnThat('It is not known whether work or data from before the run was lost');
  const data = await noteDataAtEnd(store).catch(unknownLosses);
  const ids = started.worktree && work ? work.changes.commits.slice(0, MAX_MESSAGES).map(({ id }) => id) : [];
  const [ownCommits, losses] = await Promise.all([
    readMessages({ cwd: started.workspace, signal }, ids).catch(warnThat("The agent's commit messages are not known")),
    data && describeLosses(store, folder.id, work?.changes.files ?? [], data.changes).catch(unknownLosses),
    work && sealStore(store, work.snapshot.tree, data).catch(warnThat('`git gc` may remove what merge and undo need')),
  ]);
  return { work, ownCommits, warnings: [...warnings, ...(losses ?? [])] };
}

// The part of an undo that concerns ignored files, of which the run kept copies.

import { endedAt } from '../core/fold.js';
import { findObstacles, writeChanges } from '../workspace/place-files.js';
import { planRestoration } from '../workspace/store/restore.js';
import { fromProjectPath, toProjectPath } from '../workspace/store/shadow.js';
import type { DataChange, Store } from '../workspace/store/store.js';
import { noteDataAtEnd } from '../workspace/store/user-data.js';
import type { TreeChange } from '../workspace/trees.js';
import type { EndedRun } from './ended-run.js';

/** What one part of an undo did. */
export interface Part {
  files: string[];
  notes: string[];
}

const OBSTACLES: Record<NonNullable<DataChange['obstacle']>, string> = {
  no_copy: 'no copy of it was kept',
  too_large: 'its present version is too large to be kept for --redo',
  unreadable: 'it cannot be read',
  changed_later: 'it has changed since the run',
  may_be_users: 'you may have changed it too',
};

/** An ignored file that has changed after the run, as a database does, stays and holds nothing else up. */
export async function restoreIgnored(run: EndedRun, store: Store, direction: 'undo' | 'redo'): Promise<Part> {
  const { data } = store.record;
  if (!data) return { files: [], notes: [] };
  const atEnd = data.atEnd ?? (await noteDataAtEnd(store, endedAt(run.view)));
  const note = (path: string, why: string): string => `The ignored ${path} was not put back: ${why}.`;
  const notes = atEnd.changes.flatMap(({ path, obstacle }) =>
    obstacle && direction === 'undo' ? note(path, OBSTACLES[obstacle]) : [],
  );
  if (!data.tree || !atEnd.tree) return { files: [], notes };

  const [from, to] = direction === 'undo' ? [atEnd.tree, data.tree] : [data.tree, atEnd.tree];
  const { changes, changedSince } = await planRestoration(store, from, to);
  const possible: TreeChange[] = [];
  // A file that the run had removed is not removed a second time.
  for (const change of changes.filter(({ after }) => after !== undefined)) {
    const [inTheWay] = findObstacles(store.cwd, [change]);
    const path = toProjectPath(store, change.path);
    if (inTheWay) notes.push(note(path, `${inTheWay} is in its way`));
    else if (changedSince.includes(change)) notes.push(note(path, OBSTACLES.changed_later));
    else possible.push(change);
  }
  const modes = new Map(data.files.map(({ path, mode }) => [fromProjectPath(store, path), mode]));
  await writeChanges(store, to, possible, { modeOf: (path) => modes.get(path) });
  return { files: possible.map(({ path }) => toProjectPath(store, path)), notes };
}

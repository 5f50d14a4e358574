// The part of an undo that concerns ignored files, of which the run kept copies.

import { endedAt } from '../core/fold.js';
import type { Authorship } from '../workspace/authorship/record.js';
import { readTree } from '../workspace/index-entries.js';
import { findObstacles, writeChanges } from '../workspace/place-files.js';
import { planRestoration } from '../workspace/store/restore.js';
import { fromProjectPath, toProjectPath } from '../workspace/store/shadow.js';
import type { DataChange, Store } from '../workspace/store/store.js';
import { noteDataAtEnd } from '../workspace/store/user-data.js';
import { editTree, pathsOf, type TreeChange } from '../workspace/trees.js';
import type { EndedRun } from './ended-run.js';
import { displacedIgnoredIn, saveDisplaced } from './undo-displaced.js';

/** What one part of an undo did. */
export interface Part {
  files: string[];
  notes: string[];
  /** With `--force`, it would have put back more. */
  leavesDoubt?: boolean;
}

interface Request {
  redo: boolean;
  force: boolean;
  authorship: Authorship | undefined;
}

const OBSTACLES: Record<NonNullable<DataChange['obstacle']>, string> = {
  no_copy: 'no copy of it was kept',
  too_large: 'its present version is too large to be kept for --redo',
  unreadable: 'it cannot be read',
  changed_later: 'it has changed since the run',
  may_be_users: 'you may have changed it too',
};

/** An ignored file that has changed after the run, as a database does, stays and holds nothing else up. */
export async function restoreIgnored(run: EndedRun, store: Store, { redo, force, authorship }: Request): Promise<Part> {
  const { data } = store.record;
  if (!data) return { files: [], notes: [] };
  const atEnd = data.atEnd ?? (await noteDataAtEnd(store, endedAt(run.view)));
  const note = (path: string, why: string): string => `The ignored ${path} was not put back: ${why}.`;
  const isWanted = ({ obstacle }: DataChange): boolean => !obstacle || (force && obstacle === 'may_be_users');
  const left = redo ? [] : atEnd.changes.filter((change) => !isWanted(change));
  const notes = left.flatMap(({ path, obstacle }) => (obstacle ? note(path, OBSTACLES[obstacle]) : []));
  if (!data.tree || !atEnd.tree) return { files: [], notes };

  const wanted = new Set(atEnd.changes.filter(isWanted).map(({ path }) => fromProjectPath(store, path)));
  const newer = data.files.flatMap(({ path, newer: after }) =>
    after ? { path: fromProjectPath(store, path), before: undefined, after } : [],
  );
  const latest = await editTree(store, data.tree, newer);
  const start = force ? data.tree : latest;
  const [from, to] = redo ? [start, atEnd.tree] : [atEnd.tree, start];
  const { changes, changedSince } = await planRestoration(store, from, to, (path) => wanted.has(path), latest);
  const possible: TreeChange[] = [];
  const displaced: Authorship['displaced'] = [];
  // A file that the run had removed is not removed a second time.
  for (const change of changes.filter(({ after }) => after !== undefined)) {
    const [inTheWay] = findObstacles(store.cwd, [change]);
    const path = toProjectPath(store, change.path);
    if (inTheWay) notes.push(note(path, `${inTheWay} is in its way`));
    else if (changedSince.includes(change)) notes.push(note(path, OBSTACLES.changed_later));
    else possible.push(change);
    if (!redo && change.after && possible.at(-1) !== change) displaced.push({ path: change.path, entry: change.after });
  }
  const modes = new Map(data.files.map(({ path, mode }) => [fromProjectPath(store, path), mode]));
  await writeChanges(store, to, possible, { modeOf: (path) => modes.get(path) });
  const shared = redo || force ? [] : possible.filter(({ path }) => authorship?.unkept.has(path));
  const hasNewer = ({ path }: TreeChange): boolean => newer.some((each) => each.path === path);
  for (const change of shared) {
    const file = `The ignored ${toProjectPath(store, change.path)}`;
    notes.push(
      hasNewer(change)
        ? `${file} may hold changes of yours, so only what the run did after those is undone.`
        : `${file} is back in an older version: no copy was kept of the last one, which may have been yours.`,
    );
  }
  // What the run wrote over would otherwise be in the store alone, where nobody finds it.
  const unrestored = [...left.map(({ path }) => fromProjectPath(store, path)), ...pathsOf(shared.filter(hasNewer))];
  const copies = unrestored.length > 0 ? await readTree(store, data.tree) : undefined;
  for (const path of unrestored) {
    const entry = copies?.get(path);
    if (entry) displaced.push({ path, entry });
  }
  notes.push(...(await saveDisplaced(displacedIgnoredIn(run.folder), store, displaced)));
  const leavesDoubt = shared.some(hasNewer) || left.some(({ obstacle }) => obstacle === 'may_be_users');
  return { files: possible.map(({ path }) => toProjectPath(store, path)), notes, leavesDoubt };
}

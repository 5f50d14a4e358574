// Between which two trees an undo moves the files. They start from the run's baseline and its last snapshot.

import { join } from 'node:path';
import type { Environment } from '../core/layout.js';
import { readablePath } from '../workspace/paths.js';
import { readLedger } from '../workspace/store/byproducts.js';
import { readEntry } from '../workspace/store/diff.js';
import { baselineWithRealContent } from '../workspace/store/filtered.js';
import type { Shadow } from '../workspace/store/shadow.js';
import type { StoredChange } from '../workspace/store/stored-change.js';
import { editTree, reversed, type TreeChange } from '../workspace/trees.js';
import { type EndedRun, earlierRuns, warnIfIncomplete } from './ended-run.js';

export interface UndoTrees {
  /** The run's files as it found them on the disk. */
  before: string;
  /** As it left them there. */
  after: string;
  /** As the run's snapshots have them. */
  changes: TreeChange[];
  /** What a person should know about the reach of this undo. */
  notes: string[];
}

export async function treesToUndo(run: EndedRun, change: StoredChange, env: Environment): Promise<UndoTrees> {
  const { store } = change;
  const policies = await findUsersPolicies(run, store, change.changes);
  const changes = change.changes.filter((each) => !policies.includes(each));
  const before = await baselineWithRealContent(store, changes, env);
  const after = await editTree(store, change.after, [...reversed(policies), ...findRewrittenByChecks(store, changes)]);
  const { resumedFrom } = run.result;
  const notes = [
    ...policies.map(({ path }) => `${readablePath(path)} stays as it is, since it holds your rules.`),
    ...(resumedFrom ? [`This also covers run ${resumedFrom}, which it resumed, and any change between the two.`] : []),
    ...warnIfIncomplete(run),
  ];
  return { before, after, changes, notes };
}

/** A policy file is the user's work if they added rules to it, or had the run go on under its changed text. */
async function findUsersPolicies(run: EndedRun, store: Shadow, changes: TreeChange[]): Promise<TreeChange[]> {
  const chain = [run, ...earlierRuns(run)];
  const found: TreeChange[] = [];
  for (const change of changes) {
    const file = join(store.cwd, readablePath(change.path));
    for (const { view } of chain) {
      const source = view.started.policy.sources.find(({ path }) => path === file);
      if (!source || !change.after || found.includes(change)) continue;
      if (view.addedRules?.length || source.text === (await readEntry(store, change.after))) found.push(change);
    }
  }
  return found;
}

/** A check such as a formatter may have rewritten one of the run's files. That is no later work of the user's. */
function findRewrittenByChecks(store: Shadow, changes: TreeChange[]): TreeChange[] {
  const left = new Map(changes.map(({ path, after }) => [path, after]));
  return Object.values(readLedger(store).files).filter(
    ({ path, before }) => left.has(path) && left.get(path) === before,
  );
}

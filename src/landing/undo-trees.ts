// Between which two trees an undo moves the files. They differ only in what the run did.

import { join } from 'node:path';
import type { Environment } from '../core/layout.js';
import type { Authorship } from '../workspace/authorship/record.js';
import type { ModeChange } from '../workspace/disk-watch.js';
import { type GitPath, readablePath } from '../workspace/paths.js';
import { readLedger } from '../workspace/store/byproducts.js';
import { readEntry } from '../workspace/store/diff.js';
import { baselineWithRealContent } from '../workspace/store/filtered.js';
import { fromProjectPath, type Shadow } from '../workspace/store/shadow.js';
import type { Store } from '../workspace/store/store.js';
import type { StoredChange } from '../workspace/store/stored-change.js';
import { editTree, listTreeChanges, pathsOf, reversed, type TreeChange } from '../workspace/trees.js';
import { type EndedRun, earlierRuns, warnIfIncomplete } from './ended-run.js';

export interface UndoTrees {
  /** The run's files as it found them on the disk. */
  before: string;
  /** As it left them there. */
  after: string;
  /** As the run's snapshots have them. */
  changes: TreeChange[];
  /** The permissions and the folders, as the run found and left them. */
  modes: ModeChange[];
  /** What a person should know about the reach of this undo. */
  notes: string[];
}

export async function treesToUndo(
  run: EndedRun,
  change: StoredChange,
  authorship: Authorship | undefined,
  env: Environment,
): Promise<UndoTrees> {
  const { store } = change;
  const start = authorship?.undoTo ?? store.baseline.tree;
  const all = start === store.baseline.tree ? change.changes : await listTreeChanges(store, start, change.after);
  const policies = await findUsersPolicies(run, store, all);
  const isRuns = (path: GitPath): boolean =>
    !authorship || (authorship.byRun.has(path) && !authorship.unkept.has(path));
  const changes = all.filter((each) => isRuns(each.path) && !policies.includes(each));
  const undone = new Set(changes);

  // The marks of large files are about the baseline's versions.
  const original = new Map(change.changes.map(({ path, before }) => [path, before]));
  const fromBaseline = changes.filter(({ path, before }) => original.get(path) === before);
  const before = await baselineWithRealContent(
    { ...store, baseline: { ...store.baseline, tree: start } },
    fromBaseline,
    env,
  );
  const after = await editTree(store, change.after, [
    ...reversed(all.filter((each) => !undone.has(each))),
    ...findRewrittenByChecks(store, changes),
  ]);

  const { resumedFrom } = run.result;
  const between = authorship ? '' : ', and any change between the two';
  const notes = [
    ...policies.map(({ path }) => `${readablePath(path)} stays as it is, since it holds your rules.`),
    ...(authorship ? await describeShared(run, store, authorship, changes) : []),
    ...(resumedFrom ? [`This also covers run ${resumedFrom}, which it resumed${between}.`] : []),
    ...warnIfIncomplete(run),
  ];
  const modes = [...(authorship?.byRun.values() ?? [])].filter(({ path }) => isRuns(path));
  return { before, after, changes, modes, notes };
}

/** Names each of the run's files that does not come back as its diff began. */
async function describeShared(
  { result }: EndedRun,
  store: Store,
  { diffFrom, undoTo, byRun, unkept }: Authorship,
  changes: TreeChange[],
): Promise<string[]> {
  const shared = new Set(diffFrom === undoTo ? [] : pathsOf(await listTreeChanges(store, diffFrom, undoTo)));
  const undone = new Set(pathsOf(changes));
  const inDiff = result.changes.files.map(({ path }) => fromProjectPath(store, path));
  return [...new Set([...inDiff, ...undone])].flatMap((path) => {
    const file = readablePath(path);
    if (undone.has(path)) {
      return shared.has(path)
        ? `${file} may hold changes of yours, so only what the run did after those is undone.`
        : [];
    }
    const isInDoubt = shared.has(path) || unkept.has(path) || !byRun.has(path);
    return isInDoubt ? `${file} stays as it is, since it may hold changes of yours.` : [];
  });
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

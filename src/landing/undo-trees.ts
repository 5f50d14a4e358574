// Between which two trees an undo moves the files. They differ only in what the run did.

import { join } from 'node:path';
import type { Environment } from '../core/layout.js';
import { dataPathsOf } from '../workspace/authorship/data.js';
import type { Authorship } from '../workspace/authorship/record.js';
import type { ModeChange } from '../workspace/disk-watch.js';
import { type GitPath, readablePath, statsAt } from '../workspace/paths.js';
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
  /** With `--force`, it would put back more. */
  leavesDoubt: boolean;
}

export async function treesToUndo(
  run: EndedRun,
  change: StoredChange,
  authorship: Authorship | undefined,
  { force, env }: { force: boolean; env: Environment },
): Promise<UndoTrees> {
  const { store } = change;
  const forced = force ? authorship : undefined;
  const start = forced?.diffFrom ?? authorship?.undoTo ?? store.baseline.tree;
  const end = forced ? await withOthersLastWork(change, forced) : change.after;
  const isWhole = start === store.baseline.tree && end === change.after;
  const all = isWhole ? change.changes : await listTreeChanges(store, start, end);
  const policies = await findUsersPolicies(run, store, all);
  const inDiff = new Set(run.result.changes.files.map(({ path }) => fromProjectPath(store, path)));
  const isRuns = (path: GitPath): boolean =>
    !authorship ||
    (authorship.byRun.has(path) && !authorship.unkept.has(path)) ||
    (force && (inDiff.has(path) || (authorship.inDoubt.has(path) && !authorship.unkept.has(path))));
  // Data whose ignore rule is gone looks new in a snapshot. It comes back from its copy, and must not be removed.
  const data = dataPathsOf(store);
  const changes = all.filter(
    (each) => isRuns(each.path) && !policies.includes(each) && (each.before !== undefined || !data.has(each.path)),
  );
  const undone = new Set(changes);

  // The marks of large files are about the baseline's versions.
  const original = new Map(change.changes.map(({ path, before }) => [path, before]));
  const fromBaseline = changes.filter(({ path, before }) => original.get(path) === before);
  const before = await baselineWithRealContent(
    { ...store, baseline: { ...store.baseline, tree: start } },
    fromBaseline,
    env,
  );
  const after = await editTree(store, end, [
    ...reversed(all.filter((each) => !undone.has(each))),
    ...findRewrittenByChecks(store, changes),
    ...changes.flatMap(({ path, after: before }) => {
      const byHook = authorship?.byRun.get(path)?.byHook;
      return byHook ? { path, before, after: byHook } : [];
    }),
  ]);

  const { resumedFrom } = run.result;
  const between = authorship ? '' : ', and any change between the two';
  const inDoubt = authorship && !force ? await describeShared(store, authorship, inDiff, changes) : [];
  const notes = [
    ...policies.map(({ path }) => `${readablePath(path)} stays as it is, since it holds your rules.`),
    ...inDoubt,
    ...(resumedFrom ? [`This also covers run ${resumedFrom}, which it resumed${between}.`] : []),
    ...warnIfIncomplete(run),
  ];
  const modes = new Map<GitPath, ModeChange>(authorship?.byRun);
  for (const [path, mode] of forced?.firstModes ?? []) {
    modes.set(path, { path, before: mode, after: statsAt(store.cwd, path)?.mode });
  }
  const runsModes = [...modes.values()].filter(({ path }) => isRuns(path));
  return { before, after, changes, modes: runsModes, notes, leavesDoubt: inDoubt.length > 0 };
}

/** A change in doubt may be later than the run's last snapshot. */
async function withOthersLastWork({ store, after }: StoredChange, authorship: Authorship): Promise<string> {
  const { byRun, inDoubt, unkept, undoTo } = authorship;
  const later = (await listTreeChanges(store, after, undoTo)).filter(
    ({ path }) => !unkept.has(path) && (byRun.has(path) ? byRun.get(path)?.isOverlaid : inDoubt.has(path)),
  );
  return editTree(store, after, later);
}

/** Names each of the run's files that does not come back as its diff began. */
async function describeShared(
  store: Store,
  { diffFrom, undoTo, byRun, unkept }: Authorship,
  inDiff: Set<GitPath>,
  changes: TreeChange[],
): Promise<string[]> {
  const shared = new Set(diffFrom === undoTo ? [] : pathsOf(await listTreeChanges(store, diffFrom, undoTo)));
  const undone = new Set(pathsOf(changes));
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

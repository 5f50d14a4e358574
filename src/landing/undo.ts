import { existsSync } from 'node:fs';
import type { CheckHost } from '../checker/terms.js';
import { UsageError } from '../core/errors.js';
import { branchToCommitOn } from '../workspace/checkout.js';
import { scratchCommit } from '../workspace/merge-trees.js';
import { readablePath } from '../workspace/paths.js';
import { findObstacles, writeChanges } from '../workspace/place-files.js';
import { rootOf } from '../workspace/repository.js';
import { planRestoration } from '../workspace/store/restore.js';
import { listTreeChanges, pathsOf } from '../workspace/trees.js';
import { baselineOf, changeOf, type EndedRun } from './ended-run.js';
import { land } from './land.js';
import { findMerged, undoMessage } from './message.js';
import { refuseInsideRun } from './only-a-person.js';
import { checkoutFor, withTurnIn } from './project-checkout.js';
import { redoCommits, refuseIfGitIsLocked, undoCommits } from './undo-commits.js';
import { restoreIgnored } from './undo-ignored.js';
import { treesToUndo } from './undo-trees.js';

export interface UndoOptions {
  /** Where the user stands. */
  folder: string;
  /** Takes an undo back. */
  redo?: boolean;
}

export interface Undo {
  runId: string;
  outcome: 'undone' | 'redone' | 'nothing_to_do' | 'changed_since';
  /** The files that were put back, or with `changed_since` those that stand in the way. */
  files: string[];
  notes: string[];
  /** The command that takes this back. */
  takeBack: string | null;
}

/** Puts back what a run changed in the project: all of it, or nothing if one of its files has changed since. */
export async function undoRun(run: EndedRun, options: UndoOptions, host: CheckHost): Promise<Undo> {
  refuseInsideRun('undo', host.env);
  const { runId, worktree, project } = run.result;
  if (worktree && options.redo) throw new UsageError(`to bring that work back, run \`chaperone merge ${runId}\``);
  if (worktree) return revertMerge(run, options.folder, host);
  if (!existsSync(project)) throw new UsageError(`the run's folder is gone: ${project}`);
  const root = rootOf(project, baselineOf(run).prefix);
  return withTurnIn({ state: run.folder.state, root }, host, () => restore(run, options.redo === true, host));
}

/** A file that is already as it should be is passed over, so an undo that was cut short can be run again. */
async function restore(run: EndedRun, redo: boolean, { env }: CheckHost): Promise<Undo> {
  const { runId } = run.result;
  await refuseIfGitIsLocked(run, env);
  const change = await changeOf(run);
  const { store } = change;
  const { before, after, changes: runsChanges, notes: limits } = await treesToUndo(run, change, env);
  const [from, to] = redo ? [before, after] : [after, before];
  const { changes, changedSince } = await planRestoration(store, from, to);
  const obstacles = findObstacles(store.cwd, changes);
  const inTheWay = obstacles.length > 0 ? obstacles : pathsOf(changedSince).map(readablePath);
  if (inTheWay.length > 0) return { runId, outcome: 'changed_since', files: inTheWay, notes: [], takeBack: null };

  await writeChanges(store, to, changes);
  const parts = redo
    ? [await restoreIgnored(run, store, 'redo'), await redoCommits(run, env)]
    : [await restoreIgnored(run, store, 'undo'), await undoCommits(run, { ...change, changes: runsChanges }, env)];
  const files = [...pathsOf(changes).map(readablePath), ...parts.flatMap(({ files }) => files)];
  const partNotes = parts.flatMap(({ notes }) => notes);
  const notes = redo ? partNotes : [...partNotes, ...limits];
  const takeBack = `chaperone undo ${runId}${redo ? '' : ' --redo'}`;
  if (files.length === 0)
    return { runId, outcome: 'nothing_to_do', files, notes, takeBack: partNotes[0] ? takeBack : null };
  return { runId, outcome: redo ? 'redone' : 'undone', files, notes, takeBack };
}

/** A worktree run changes the project only by being merged. Its commit may have been pushed, so it is reverted. */
async function revertMerge(run: EndedRun, folder: string, host: CheckHost): Promise<Undo> {
  const repository = await checkoutFor(run, folder, host.env);
  const nothing = { runId: run.result.runId, files: [], notes: [], takeBack: null };
  return withTurnIn({ state: run.folder.state, root: repository.cwd }, host, async (): Promise<Undo> => {
    const branch = await branchToCommitOn(repository);
    const commit = (await findMerged(repository, 'HEAD')).get(nothing.runId);
    if (!commit) return { ...nothing, outcome: 'nothing_to_do', notes: [`Its work is not merged into ${branch}.`] };
    const work = await scratchCommit(repository, `${commit}^^{tree}`, commit, undoMessage(run.result, commit));
    const landed = await land({ repository, branch, works: [{ commit: work }], inCheckout: true });
    if ('files' in landed) return { ...nothing, outcome: 'changed_since', files: landed.files };
    if (!('commits' in landed && landed.commits[0])) return { ...nothing, outcome: 'nothing_to_do' };
    return {
      ...nothing,
      outcome: 'undone',
      files: pathsOf(await listTreeChanges(repository, commit, work)).map(readablePath),
      notes: [`A new commit on ${branch} reverts ${commit.slice(0, 12)}.`],
      takeBack: `chaperone merge ${nothing.runId}${run.result.verdict === 'PASS' ? '' : ' --force'}`,
    };
  });
}

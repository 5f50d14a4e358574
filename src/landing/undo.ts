import { existsSync } from 'node:fs';
import type { CheckHost } from '../checker/terms.js';
import { UsageError } from '../core/errors.js';
import { branchToCommitOn } from '../workspace/checkout.js';
import { scratchCommit } from '../workspace/merge-trees.js';
import { readablePath } from '../workspace/paths.js';
import { rootOf } from '../workspace/repository.js';
import { listTreeChanges, pathsOf } from '../workspace/trees.js';
import { baselineOf, type EndedRun } from './ended-run.js';
import { land } from './land.js';
import { findMerged, undoMessage } from './message.js';
import { refuseInsideRun } from './only-a-person.js';
import { checkoutFor, withTurnIn } from './project-checkout.js';
import { restore } from './undo-restore.js';

export interface UndoOptions {
  /** Where the user stands. */
  folder: string;
  /** Takes an undo back. */
  redo?: boolean;
  /** Also takes back the files that may hold changes of the user's. */
  force?: boolean;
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
  const redo = options.redo === true;
  const asked = { redo, force: !redo && options.force === true };
  const restored = await withTurnIn({ state: run.folder.state, root }, host, () => restore(run, asked, host.env));
  if ('inTheWay' in restored) {
    return { runId, outcome: 'changed_since', files: restored.inTheWay, notes: [], takeBack: null };
  }
  const { files, notes, hasChanged } = restored;
  const takeBack = hasChanged ? `chaperone undo ${runId}${redo ? '' : ' --redo'}` : null;
  if (files.length === 0) return { runId, outcome: 'nothing_to_do', files, notes, takeBack };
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

// Undoes a run that worked in the user's own checkout. All is planned before anything is changed.

import type { Environment } from '../core/layout.js';
import { readAuthorship } from '../workspace/authorship/record.js';
import { openRepositoryIfAny } from '../workspace/branches.js';
import { isFolder, type ModeChange } from '../workspace/disk-watch.js';
import { changeModes, permissionsOf, planMissingFolders, planModes, prepareFolders } from '../workspace/modes.js';
import { foldersAbove, type GitPath, readablePath, statsAt } from '../workspace/paths.js';
import { findObstacles, writeChanges, writtenPaths } from '../workspace/place-files.js';
import { planRestoration } from '../workspace/store/restore.js';
import { pathsOf } from '../workspace/trees.js';
import { changeOf, type EndedRun } from './ended-run.js';
import { displacedIn, saveDisplaced } from './undo-displaced.js';
import { changeGit, planGit } from './undo-git.js';
import { restoreIgnored } from './undo-ignored.js';
import { addToReceipt, clearReceipt, NO_STEPS, readReceipt } from './undo-receipt.js';
import { treesToUndo } from './undo-trees.js';

export type Restored =
  | { inTheWay: string[] }
  /** `hasChanged` is also true where only the branch, the index or the stash has. */
  | { files: string[]; notes: string[]; hasChanged: boolean };

/** What is already as it should be is passed over, so an undo that was cut short can be run again. */
export async function restore(
  run: EndedRun,
  asked: { redo: boolean; force: boolean },
  env: Environment,
): Promise<Restored> {
  const { redo } = asked;
  const change = await changeOf(run);
  const { store } = change;
  const authorship = readAuthorship(store);
  const receipt = readReceipt(run.folder);
  const force = asked.force || receipt?.isForced === true;
  const trees = await treesToUndo(run, change, authorship, { force, env });
  const repository = await openRepositoryIfAny(run.result.project, env);
  const git = repository && {
    run,
    repository,
    change: { ...change, changes: trees.changes },
    authorship: authorship?.git,
    receipt,
    redo,
    force,
  };
  const gitSteps = git ? await planGit(git) : NO_STEPS;

  const [from, to] = redo ? [trees.before, trees.after] : [trees.after, trees.before];
  const undone = redo && receipt ? new Set(receipt.files) : undefined;
  const halfway = force ? authorship?.undoTo : undefined;
  const { changes, changedSince } = await planRestoration(
    store,
    from,
    to,
    (path) => undone?.has(path) ?? true,
    halfway,
  );
  const obstacles = findObstacles(store.cwd, changes);
  const inTheWay = obstacles.length > 0 ? obstacles : pathsOf(changedSince).map(readablePath);
  if (inTheWay.length > 0) return { inTheWay };

  const files = pathsOf(changes);
  const made = redo ? (receipt?.modes ?? []) : trees.modes;
  const recorded = planModes(store.cwd, made.map(reverse), new Set(files));
  const modes = [...recorded, ...planMissingFolders(store.cwd, writtenPaths(changes), recorded)];
  if (!redo) addToReceipt(run.folder, { ...gitSteps, files, modes, isForced: force });

  const displaced = redo ? [] : await saveDisplaced(displacedIn(run.folder), store, authorship?.displaced ?? []);
  const permissions = new Map(modes.map(({ path, after }) => [path, permissionsOf(after)]));
  prepareFolders(store.cwd, modes);
  await writeChanges(store, to, changes, {
    modeOf: (path) => permissions.get(path),
    keepsFolders: authorship !== undefined,
  });
  const ignored = await restoreIgnored(run, store, { redo, force, authorship });
  changeModes(store.cwd, modes);
  const aboutGit = git ? await changeGit(git, gitSteps) : [];
  if (redo) clearReceipt(run.folder);

  const all = [...new Set([...files.map(readablePath), ...ignored.files, ...nameOthers(store.cwd, modes, files)])];
  const { head, index, stashes } = gitSteps;
  const advice = `To take back what is in doubt too: chaperone undo ${run.result.runId} --force`;
  const own = [...trees.notes, ...displaced, ...(trees.leavesDoubt || ignored.leavesDoubt ? [advice] : [])];
  return {
    files: all,
    notes: [...ignored.notes, ...aboutGit, ...(redo ? [] : own)],
    hasChanged: all.length + index.length + stashes.length > 0 || head !== undefined,
  };
}

function reverse({ path, before, after }: ModeChange): ModeChange {
  return { path, before: after, after: before };
}

/** What changed without a change of content. A folder that came or went with its files needs no mention. */
function nameOthers(root: string, modes: ModeChange[], files: GitPath[]): string[] {
  const named = new Set([...files, ...files.flatMap(foldersAbove)]);
  return modes
    .filter(({ path, after }) => !named.has(path) && statsAt(root, path)?.mode === after)
    .map(({ path, before, after }) => `${readablePath(path)}${isFolder(before ?? after) ? '/' : ''}`);
}

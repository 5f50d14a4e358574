import { existsSync } from 'node:fs';
import type { Ending } from '../../core/events.js';
import type { Baseline } from '../../core/snapshots.js';
import { noteHooksPath } from '../../runs/hooks-path.js';
import { listOwnPaths } from '../../runs/own-paths.js';
import { openRunStore } from '../../runs/store.js';
import { countInstalls } from '../../verify/ignored-work.js';
import { GitError } from '../../workspace/git.js';
import { takeBaseline } from '../../workspace/store/baseline.js';
import { copyStore, repairBaseline } from '../../workspace/store/lifecycle.js';
import { pinObjects } from '../../workspace/store/objects.js';
import type { RunContext } from './context.js';

/** Takes or inherits the baseline and opens its store as `context.store`, or gives the reason to end the run. */
export async function establishBaseline(context: RunContext): Promise<Baseline | Ending> {
  const { folder, workspace, signal } = context;
  try {
    const since = Date.now();
    const baseline = await takeOrInherit(context);
    if (baseline.tree === null) return baseline;
    const store = await openRunStore(folder, { project: workspace, signal }, baseline);
    // All that changes in a worktree is the run's work, since its checks see it and `merge` has to take it.
    const isShared = context.recorder.view().started.worktree === null;
    await Promise.all([
      pinObjects(store),
      store.record.repository && noteHooksPath(folder, { cwd: workspace, signal }),
      isShared && context.authors.begin(store, since),
    ]);
    // What is installed from here on is the agent's doing.
    countInstalls(store);
    context.store = store;
    return baseline;
  } catch (error) {
    if (!(error instanceof GitError) || !existsSync(workspace)) throw error;
    const summary =
      'Git could not read the project, so no change could have been reported or undone. Nothing was changed.';
    return { reason: 'internal_error', summary, trigger: error.message };
  }
}

/** A resumed run measures its changes from where the first run began. */
async function takeOrInherit({
  inputs,
  workspace,
  folder,
  recorder,
  signal,
  hostEnv,
  worktree,
}: RunContext): Promise<Baseline> {
  const location = { folder: folder.baseline, project: workspace, signal };
  const earlier = inputs.continuation?.start;
  if (earlier?.baseline) {
    if (earlier.baseline.tree === null) return earlier.baseline;
    await copyStore(earlier.store, location);
    return repairBaseline(await openRunStore(folder, location, earlier.baseline));
  }
  const ownPaths = [...listOwnPaths(workspace, folder.state, hostEnv), ...Object.keys(worktree?.lent ?? {})];
  return takeBaseline({
    ...location,
    ownPaths,
    state: folder.state,
    ownBranch: recorder.view().started.worktree?.branch,
  });
}

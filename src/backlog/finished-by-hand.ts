import { runFolder } from '../journal/folders.js';
import { listRuns } from '../journal/overview.js';
import { readView } from '../journal/read.js';
import type { BacklogState } from './schedule/state.js';

export interface FinishedByHand {
  task: string;
  runId: string;
}

/**
 * A person may have gone on with the run of a task that failed or escalated, as with `chaperone resume --approve`. The
 * newest run in that worktree counts for the task if it passed the task's own checks.
 */
export function findFinishedByHand({ tasks }: BacklogState, stateFolder: string): FinishedByHand[] {
  const givenUp = tasks.flat().filter(({ phase }) => phase === 'failed' || phase === 'escalated');
  if (givenUp.length === 0) return [];
  const newestIn = new Map(
    listRuns(stateFolder)
      .reverse()
      .map((run) => [run.overview.workspace, run]),
  );
  return givenUp.flatMap(({ task, runs }) => {
    const own = readView(runFolder(stateFolder, runs.findLast(({ began }) => began)?.runId ?? ''))?.started;
    const newest = own && newestIn.get(own.workspace);
    if (!newest || newest.folder.id === own.runId || newest.overview.status.verdict !== 'PASS') return [];
    const checks = readView(newest.folder)?.started.checks ?? [];
    return own.checks.every((check) => checks.includes(check)) ? [{ task: task.id, runId: newest.folder.id }] : [];
  });
}

// The marks for the diff of one task.
import { prefixOf } from '../../core/snapshots.js';
import { runFolder } from '../../journal/folders.js';
import { readView } from '../../journal/read.js';
import { listMarks, type Mark } from '../../report/marks.js';
import { fromRoot, moveMarks } from '../../report/place-marks.js';
import { readText } from '../../system/read-text.js';
import { describeBacklog } from '../query.js';
import { taskOf } from '../schedule/state.js';
import { type BacklogFolder, readBacklog } from '../store.js';
import type { DiffInBytes } from './diff.js';

/** The task's commit lies on other tasks' work, which may have moved its lines. The run's own patch tells how far. */
export function marksOfDiff(
  backlog: BacklogFolder,
  { task, runId, patch }: DiffInBytes,
): { marks: Mark[]; warnings: string[] } {
  const state = readBacklog(backlog);
  if (task === null) {
    const hasMarks = describeBacklog(state).tasks.some((each) => listMarks(each).length > 0);
    return {
      marks: [],
      warnings: hasMarks ? ['Lines that need a reader are marked only in the diff of one task.'] : [],
    };
  }
  const accepted = runId === null ? taskOf(state, task).accepted : undefined;
  const id = runId ?? accepted?.runId;
  const folder = id ? runFolder(backlog.state, id) : undefined;
  const view = folder && readView(folder);
  const lines = accepted?.lines ?? view?.evidence;
  const all = fromRoot(lines ? listMarks(lines) : [], prefixOf(view?.baseline));
  const marks = folder ? moveMarks(all, readText(folder.patch), patch.toString()) : [];
  const warning = 'Not all lines that need a reader could be marked here. `chaperone backlog report` lists them.';
  return { marks, warnings: marks.length < all.length ? [warning] : [] };
}

// How a change to one task reaches those that need it. Each function changes a shallow copy of the state.
import type { Task } from '../task.js';
import { withNumber } from './heap.js';
import { type BacklogState, isMet, type TaskState, taskOf, turnOf } from './state.js';
import { itemAt, tableOf, withItem } from './table.js';

/** The counts of a task that starts, or that a person has had tried again. */
export const FRESH = { failedAttempts: 0, handBacks: 0, lossesInARow: 0 };

const BLOCKS: Partial<Record<TaskState['phase'], string>> = {
  failed: 'failed',
  escalated: 'needs a person',
  dropped: 'was dropped',
  done: 'is merged elsewhere, and not on this branch',
};

export const without = (places: readonly number[], place: number): number[] =>
  places.filter((other) => other !== place);

export function newEntry(task: Task): TaskState {
  const standing = task.done ? ({ phase: 'done', blocksNothing: true } as const) : ({ phase: 'waiting' } as const);
  return { task, ...standing, unmet: 0, runs: [], replies: [], heard: 0, notes: [], ...FRESH };
}

export function leaveFlight(draft: BacklogState, place: number): void {
  draft.working = without(draft.working, place);
  draft.queue = without(draft.queue, place);
  draft.merging = without(draft.merging, place);
  draft.halves = draft.halves.map((half) => without(half, place)).filter((half) => half.length > 0);
}

export function change(draft: BacklogState, place: number, changes: Partial<TaskState>): void {
  draft.tasks = withItem(draft.tasks, place, { ...itemAt(draft.tasks, place), ...changes });
}

export function offerIfReady(draft: BacklogState, place: number): void {
  const { phase, unmet } = itemAt(draft.tasks, place);
  if (phase === 'waiting' && unmet === 0 && !draft.rebuild) draft.ready = withNumber(draft.ready, turnOf(draft, place));
}

export function freeDependents(draft: BacklogState, place: number): void {
  for (const dependent of draft.dependents[place] ?? []) {
    change(draft, dependent, { unmet: itemAt(draft.tasks, dependent).unmet - 1 });
    offerIfReady(draft, dependent);
  }
}

export function blockDependents(draft: BacklogState, place: number): void {
  const { task, phase } = itemAt(draft.tasks, place);
  const trouble = { why: `It waits for ${task.id}, which ${BLOCKS[phase]}.`, detail: '' };
  const reached = [place];
  for (const blocker of reached) {
    if (itemAt(draft.tasks, blocker).blocksNothing) continue;
    for (const dependent of draft.dependents[blocker] ?? []) {
      if (itemAt(draft.tasks, dependent).phase !== 'waiting') continue;
      change(draft, dependent, { phase: 'blocked', trouble });
      reached.push(dependent);
    }
  }
}

/** Works out from nothing which tasks are ready and which are blocked. */
export function survey(draft: BacklogState): void {
  const tasks = draft.tasks.flat().map(
    (entry): TaskState => ({
      ...entry,
      ...(entry.phase === 'blocked' && { phase: 'waiting', trouble: undefined }),
      unmet: entry.task.needs.filter((id) => !isMet(taskOf(draft, id))).length,
    }),
  );
  draft.tasks = tableOf(tasks);
  draft.ready = null;
  for (const [place, { phase }] of tasks.entries()) {
    if (phase in BLOCKS) blockDependents(draft, place);
    else offerIfReady(draft, place);
  }
}

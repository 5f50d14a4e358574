// Which merged tasks need a reader, and which of them most.
import type { BacklogTask } from '../../core/backlog.js';

/** The most pressing comes first. */
const REASONS_TO_READ: ((task: BacklogTask) => boolean)[] = [
  ({ level }) => level === 'doubtful',
  ({ level }) => level === 'partial',
  ({ hints }) => hints.length > 0,
  ({ level }) => level === 'unproven' || level === 'unknown',
  ({ unexamined }) => unexamined.length > 0,
];

export function needsReader(task: BacklogTask): boolean {
  return rankOf(task) >= 0;
}

/** Compares two tasks that need a reader. */
export function byNeedOfReader(a: BacklogTask, b: BacklogTask): number {
  return rankOf(a) - rankOf(b);
}

function rankOf(task: BacklogTask): number {
  return REASONS_TO_READ.findIndex((applies) => applies(task));
}

// `backlog plan`: the run that turns a goal into a list, and what that list must be.
import { resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import type { NewRun } from '../run/request.js';
import { readList } from './lists/read.js';
import type { Task } from './task.js';

export const DEFAULT_LIST_FILE = 'backlog.yaml';

export interface Goal extends Pick<NewRun, 'project' | 'flags' | 'config' | 'configRef'> {
  /** A sentence, or notes in any form. */
  goal: string;
  /** From the project. */
  output?: string;
}

/** The run's host must have `checkAgentsList` as its `checkList`. */
export function requestForGoal({ goal, output = DEFAULT_LIST_FILE, ...terms }: Goal): NewRun {
  if (goal.trim() === '') throw new UsageError('no goal. Give one in quotes, or with -f FILE.');
  // Lists of runs, reports and notices show the task, and must not say that the goal itself has passed.
  return { ...terms, task: `Plan a backlog: ${goal}`, listFile: resolve(terms.project, output) };
}

/** Why a backlog must not be given this text of an agent's, if there is a reason. */
export function checkAgentsList(text: string): string | undefined {
  try {
    return findFault(readList({ name: DEFAULT_LIST_FILE, bytes: Buffer.from(text) }).tasks);
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}

/** The tasks are looked at as the reader gives them, so an alias or a merge key hides no setting. */
function findFault(tasks: Task[]): string | undefined {
  const settings = tasks.flatMap(({ id, settings }) =>
    settings ? [`task ${oneLine(id, 60)} sets ${Object.keys(settings).join(', ')}`] : [],
  );
  if (settings.length > 0) {
    return `${settings.slice(0, 10).join('; ')}. This list cannot set checks or settings. Say in a task's text how to test it`;
  }
  if (tasks.some(({ done }) => !done)) return undefined;
  return 'every task is marked as done. If nothing is left to do, give no list, and end with `STATUS: blocked` and the reason';
}

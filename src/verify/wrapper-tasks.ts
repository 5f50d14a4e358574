import { join } from 'node:path';
import { WRAPPER } from '../core/layout.js';
import { readText } from '../system/read-text.js';
import { TASKS, type Task } from './toolchains/project.js';

/** The tasks that the project's wrapper can run. Empty if it has no wrapper. */
export function listWrapperTasks(project: string): Task[] {
  const text = readText(join(project, WRAPPER));
  if (text === '') return [];
  // A wrapper of the user's own need not have a table. Only `test` is asked of it.
  if (TASKS.every((task) => wrapperRowOf(text, task) === undefined)) return ['test'];
  return TASKS.filter((task) => wrapperRowOf(text, task)?.startsWith('not_set_up') === false);
}

/** The command in a task's row of the wrapper's table. It is empty if it starts on the next line. */
export function wrapperRowOf(wrapper: string, task: string): string | undefined {
  const rows = [...wrapper.matchAll(/^[ \t]*([\w|"' ]+)\)[ \t]*(.*)/gm)];
  return rows.find(([, labels = '']) => labels.split(/[|"' ]+/).includes(task))?.[2]?.replace(/\s*;;\s*$/, '');
}

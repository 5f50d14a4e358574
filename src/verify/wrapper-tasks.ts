import { join } from 'node:path';
import { WRAPPER } from '../core/layout.js';
import { readText } from '../system/read-text.js';
import { TASKS, type Task } from './toolchains/project.js';

/** The tasks that the project's wrapper can run. Empty if it has no wrapper. */
export function listWrapperTasks(project: string): Task[] {
  const text = readText(join(project, WRAPPER));
  if (text === '') return [];
  const rows = [...text.matchAll(/^[ \t]*([\w|"' ]+)\)[ \t]*(.*)/gm)];
  const rowOf = (task: Task): RegExpMatchArray | undefined =>
    rows.find(([, labels = '']) => labels.split(/[|"' ]+/).includes(task));
  // A wrapper of the user's own need not have a table. Only `test` is asked of it.
  if (!TASKS.some(rowOf)) return ['test'];
  return TASKS.filter((task) => rowOf(task)?.[2]?.startsWith('not_set_up') === false);
}

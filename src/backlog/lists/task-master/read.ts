// Task Master's tasks.json, with or without tags.
import { type Item, type ReadList, type Skipped, titleOf } from '../item.js';
import type { JsonFile } from '../json.js';
import { fieldsOfState } from '../states.js';
import { indexOf, waitsOf } from './needs.js';
import { readRows, type TaskRow } from './rows.js';
import { chooseTag, type TagChoice } from './tags.js';
import { wordsOf } from './words.js';

const PRIORITIES = ['critical', 'high', 'medium', 'low'];

export function readTaskMaster(file: JsonFile, choice: TagChoice): ReadList {
  const { keyPath, introduction, skipped, warnings } = chooseTag(file, choice);
  const tasks = readRows(file, keyPath);
  const index = indexOf(tasks);
  const items = inOrderOfNext(tasks).map((task): Item => {
    const { id, title, state, steps, place } = task;
    const waits = waitsOf(task, index);
    const { text, context } = wordsOf(task);
    warnings.push(...waits.warnings);
    if (state === 'open' && steps.length > 0 && steps.every((step) => step.state !== 'open')) {
      warnings.push(`${id} has no open subtask. It starts all the same, since its own status is open.`);
    }
    return {
      id,
      title: titleOf(title),
      text,
      context: [...context, waits.remarks.join('\n')],
      needs: waits.needs,
      ...fieldsOfState(waits.skip ?? state),
      place,
    };
  });
  return {
    format: 'Task Master',
    introduction,
    items,
    skipped: [...tasks.flatMap(skippedSteps), ...skipped],
    warnings,
  };
}

/** As `task-master next` picks: what is begun and has a subtask left, then by priority, fewest dependencies and id. */
function inOrderOfNext(tasks: TaskRow[]): TaskRow[] {
  const ranked = tasks.map((task) => {
    const priority = PRIORITIES.indexOf(String(task.fields.priority).toLowerCase());
    const isBegun = task.fields.status === 'in-progress' && task.steps.some(({ state }) => state === 'open');
    const rank = (priority === -1 ? PRIORITIES.indexOf('medium') : priority) - (isBegun ? PRIORITIES.length : 0);
    return { task, rank, number: Number(task.id) || 0 };
  });
  return ranked
    .sort((a, b) => a.rank - b.rank || a.task.needs.length - b.task.needs.length || a.number - b.number)
    .map(({ task }) => task);
}

/** The subtasks of a task that is skipped go with it. */
function skippedSteps(task: TaskRow): Skipped[] {
  return task.steps.flatMap(({ id, title, state, place }) => {
    if (typeof task.state === 'object' || state === 'done' || (state === 'open' && task.state === 'open')) return [];
    const reason = state === 'open' ? `is a subtask of ${task.id}, which is done` : state.reason;
    return { title: titleOf(`${id} ${title}`), reason, place };
  });
}

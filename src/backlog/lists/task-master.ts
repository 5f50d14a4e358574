// Task Master's tasks.json, with or without tags.
import * as z from 'zod';
import { isMapping } from '../../config/problem.js';
import { oneLine } from '../../core/text.js';
import { fault, type Item, joinParts, needsOf, type ReadList, section, titleOf } from './item.js';
import { anyId, anyLines, anyText, expectAt, type JsonFile } from './json.js';

const subtask = z.object({ title: anyText, description: anyText, details: anyLines.catch(null), status: anyText });
const tasks = z.array(
  z.object({
    id: anyId,
    title: z.string(),
    description: anyText,
    details: anyLines,
    testStrategy: anyLines,
    status: anyText,
    dependencies: z.array(anyId).nullish(),
    subtasks: z.array(z.union([subtask, anyId.transform((title) => ({ title }))])).nullish(),
  }),
);

const statusOf = ({ status }: { status?: string | null }): string => status?.trim().toLowerCase() ?? '';
const isDone = (task: { status?: string | null }): boolean => ['done', 'completed'].includes(statusOf(task));
const isLeftOut = (task: { status?: string | null }): boolean =>
  ['cancelled', 'canceled', 'deferred'].includes(statusOf(task));

export function tagsOf(value: unknown): string[] {
  const hasTasks = (tag: unknown): boolean => isMapping(tag) && Array.isArray(tag.tasks);
  return isMapping(value) ? Object.keys(value).filter((name) => hasTasks(value[name])) : [];
}

export function readTaskMaster(file: JsonFile, wanted: string | undefined): ReadList {
  const { keyPath, warnings } = chooseTag(file, wanted);
  const all = expectAt(file, keyPath, tasks);
  const ids = new Set(all.map(({ id }) => id));
  // `3.2` is a subtask, and is merged with task 3.
  const taskOf = (need: string): string => (ids.has(need) ? need : need.replace(/\.\d+$/, ''));
  const items = all.flatMap((task, index): Item[] => {
    const steps = (task.subtasks ?? []).flatMap((step) => describeSubtask(step));
    return [
      {
        id: task.id,
        title: titleOf(task.title),
        text: joinParts(
          task.title,
          task.description,
          section('Details', task.details),
          section('Steps', steps),
          section('How to test it', task.testStrategy),
        ),
        needs: needsOf(
          (task.dependencies ?? []).filter((need) => need === task.id || taskOf(need) !== task.id).map(taskOf),
          'its `dependencies` name it',
        ),
        skip: isLeftOut(task) ? { reason: `is ${statusOf(task)}`, holdsUp: false } : undefined,
        done: isDone(task),
        place: () => file.placeOf([...keyPath, index]),
      },
    ];
  });
  return {
    format: 'Task Master',
    introduction: '',
    items,
    warnings,
  };
}

function describeSubtask(step: z.infer<typeof subtask>): string[] {
  if (isLeftOut(step)) return [];
  if (isDone(step)) return [`${step.title ?? step.description} (done already)`];
  return [[step.title, step.description, step.details].flat().filter(Boolean).join('\n').replaceAll('\n', '\n  ')];
}

function chooseTag(file: JsonFile, wanted: string | undefined): { keyPath: string[]; warnings: string[] } {
  const root = file.value as Record<string, { tasks: unknown[] }>;
  if (wanted === undefined && Array.isArray(root.tasks)) return { keyPath: ['tasks'], warnings: [] };
  const tags = tagsOf(root);
  const filled = tags.filter((name) => root[name]?.tasks.length);
  const tag = wanted ?? (filled.length > 1 ? 'master' : (filled[0] ?? tags[0] ?? ''));
  const names = oneLine(filled.join(', ')) || 'none';
  if (!tags.includes(tag) || (wanted === undefined && filled.length > 1 && !filled.includes(tag))) {
    throw fault(file.placeOf([]), `choose one of its tags with --tag: ${names}`);
  }
  const isGuess = wanted === undefined && filled.length > 1;
  return {
    keyPath: [tag, 'tasks'],
    warnings: isGuess ? [`This is the tag master. --tag chooses among: ${names}.`] : [],
  };
}

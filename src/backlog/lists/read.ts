// Reads a list of any format. The format is told by the content, never by the file's name.

import { isMapping } from '../../config/problem.js';
import { parseYaml } from '../../config/yaml.js';
import { parseObject } from '../../core/fields.js';
import { decodeText } from '../../system/decode-text.js';
import type { Task } from '../task.js';
import { readBeads } from './beads.js';
import { readChecklist } from './checklist.js';
import { readGithubIssues } from './github.js';
import { chain, fault, type ReadList } from './item.js';
import { openJson } from './json.js';
import { keyOf } from './key.js';
import { scanLines } from './markdown-lines.js';
import { checkIds, refuseCycle, startOrder } from './order.js';
import { readOwnList } from './own.js';
import { readPlan } from './plans.js';
import { readPrd } from './prd.js';
import { readTaskMaster, tagsOf } from './task-master.js';

const MAX_TASKS = 10_000;
/** A run takes 1 MB, and the rest is for what the task is told besides. */
const TEXT_LIMIT = 512 * 1024;

export interface ListOptions {
  /** Makes the list a chain. */
  inOrder?: boolean;
  /** Which of Task Master's tags. */
  tag?: string;
}

export interface List extends Omit<ReadList, 'items'> {
  tasks: Task[];
}

/** Any fault is a `UsageError` that reads `file:line: cause`. */
export function readList(path: string, bytes: Uint8Array, { inOrder, tag }: ListOptions = {}): List {
  const text = decodeText(path, bytes);
  if (text.trim() === '') throw fault(`${path}:1`, 'the list is empty');
  const { items: found, ...list } = readFormat(path, text, tag);
  if (found.length === 0) throw fault(`${path}:1`, 'the list holds no task');
  const excess = found[MAX_TASKS];
  if (excess) throw fault(excess.place(), `the list has ${found.length} tasks, and the limit is ${MAX_TASKS}`);
  for (const { text, place } of found.filter(({ done }) => !done)) {
    if (text.trim() === '') throw fault(place(), 'this task has no text');
    if (Buffer.byteLength(text) > TEXT_LIMIT) throw fault(place(), 'this task is over the limit of 512 KB');
  }
  const items = checkIds(found);
  refuseCycle(items);
  // Nobody is told the text of a finished task, and in an old list those are most of it.
  const tasks = items.map(({ place, ...task }) => ({ ...task, key: keyOf(task.text), ...(task.done && { text: '' }) }));
  return { ...list, tasks: inOrder ? chain(startOrder(tasks)) : tasks };
}

function readFormat(path: string, text: string, tag: string | undefined): ReadList {
  if (/^\s*(\{|\[\s*[{\]])/.test(text)) return readJsonFormat(path, text, tag);
  const lines = scanLines(text);
  const firstKey = lines.findIndex((line) => /^["']?tasks["']?\s*:/i.test(line.text));
  const afterKey = firstKey === -1 ? undefined : lines.slice(firstKey + 1).find((line) => !/^\s*(#|$)/.test(line.text));
  const hasBoxes = lines.some(({ box }) => box);
  // "Tasks:" may also head a checklist, and a task in YAML may hold boxes.
  const isYaml =
    firstKey !== -1 &&
    (!hasBoxes ||
      (!afterKey?.box && !lines[firstKey]?.isLiteral && /^\s*-\s+["']?\w+["']?:/.test(afterKey?.text ?? '')));
  if (isYaml) return readOwnList(path, parseYaml(path, Buffer.from(text)));
  if (hasBoxes) return readPlan(path, lines) ?? readChecklist(path, lines);
  if (/^\s*(```|\/\/|#).*\n\s*[{[]\s*["{]/.test(text))
    throw fault(`${path}:1`, 'a fence or a comment is no part of JSON; remove it');
  throw fault(`${path}:1`, 'found no tasks. Write each as "- [ ] text", or see docs/backlog.md for the other formats');
}

function readJsonFormat(path: string, text: string, tag: string | undefined): ReadList {
  const [first = '', second] = text.trim().split('\n', 2);
  const row = parseObject(first);
  if (row && (second !== undefined || ('id' in row && 'title' in row && !('tasks' in row))))
    return readBeads(path, text);
  const file = openJson(path, text);
  const { value } = file;
  if (Array.isArray(value)) return readGithubIssues(file);
  const { userStories, tasks } = isMapping(value) ? value : {};
  if (userStories !== undefined) return readPrd(file);
  const isOwn =
    Array.isArray(tasks) && tasks.some((task) => typeof task === 'string' || (isMapping(task) && 'task' in task));
  if (isOwn) return readOwnList(path, parseYaml(path, Buffer.from(text)));
  if (Array.isArray(tasks) || tagsOf(value).length > 0) return readTaskMaster(file, tag);
  throw fault(`${path}:1`, 'this JSON has neither "tasks" nor "userStories". See docs/backlog.md for the formats');
}

// A task file as an issue, by its shelf and by the project's own statuses.
import { basename } from 'node:path';
import { decodeForeignText, decodeText } from '../../../system/decode-text.js';
import { fault, titleOf } from '../item.js';
import { NEED_FIELDS, needsIn, splitIds } from '../need-fields.js';
import { type Issue, parentsByName } from '../parents.js';
import { fieldsOfState, plainWord, type State, stateOfWord, unknownState } from '../states.js';
import { readFields, type YamlFields } from './fields.js';
import type { Shelf, ShelvedFile, TaskFolder } from './folder.js';
import { readTaskFile } from './task-file.js';

export interface Board {
  /** As plain words. A project names its own columns, and the last is for finished tasks. */
  firstStatus?: string;
  lastStatus?: string;
  priorities: string[];
}

/** Its `needs` and `parents` are ids as they were typed. */
export interface Card extends Issue {
  shelf: Shelf;
  subtasks: string[];
  ordinal: number;
  priority: number;
}

const PRIORITIES = ['high', 'medium', 'low'];
const LAST = Number.MAX_SAFE_INTEGER;

export function boardOf(config: TaskFolder['config']): Board {
  if (!config) return { priorities: PRIORITIES };
  const fields = readFields(config.name, decodeForeignText(config.bytes).split('\n'), 1);
  const statuses = fields.list('statuses').map(plainWord);
  const priorities = fields.list('priorities').map(plainWord);
  return {
    firstStatus: plainWord(fields.text('default_status')) || statuses[0],
    lastStatus: statuses.at(-1),
    priorities: priorities.length > 0 ? priorities : PRIORITIES,
  };
}

/** Undefined for a file that is no task, such as a readme. */
export function readCard({ name, shelf, bytes }: ShelvedFile, board: Board): Card | undefined {
  const file = readTaskFile(name, shelf === 'tasks' ? decodeText(name, bytes) : decodeForeignText(bytes));
  const id = file?.fields.text('id');
  if (!file || !id) {
    if (shelf !== 'tasks' || !/^[a-z]+-\d.*\.md$/i.test(basename(name))) return undefined;
    throw fault({ file: name, line: 1 }, 'this file is named like a task, but has no front matter with an id');
  }
  const { fields, text, context } = file;
  const parents = fields.list('parent_task_id');
  const priority = board.priorities.indexOf(plainWord(fields.text('priority')));
  const ordinal = Number.parseFloat(fields.text('ordinal'));
  return {
    id,
    title: titleOf(fields.text('title') || text),
    text,
    context,
    needs: NEED_FIELDS.flatMap((key) => needsIn(key, fields.list(key).flatMap(splitIds))),
    parents: parents.length > 0 ? parents : parentsByName(id),
    subtasks: fields.list('subtasks'),
    ...fieldsOfState(stateOf(fields, shelf, board)),
    holdsParts: !plainWord(fields.text('status')).endsWith('review'),
    shelf,
    ordinal: Number.isNaN(ordinal) ? LAST : ordinal,
    priority: priority === -1 ? LAST : priority,
    place: () => ({ file: name, line: 1 }),
  };
}

function stateOf(fields: YamlFields, shelf: Shelf, { firstStatus, lastStatus }: Board): State {
  if (shelf === 'completed') return 'done';
  if (shelf === 'drafts') return { reason: 'is a draft', holdsUp: true };
  const status = fields.text('status');
  const known = stateOfWord(status);
  const isCancelled = typeof known === 'object' && !known.holdsUp;
  if (known === 'done' || (plainWord(status) === lastStatus && !isCancelled)) return 'done';
  if (shelf !== 'tasks') return { reason: 'is archived', holdsUp: false };
  if (known) return known;
  if (plainWord(status) === firstStatus) return 'open';
  throw unknownState(fields.placeOf('status'), 'status', status);
}

// A task of Task Master and its subtasks, as they stand in the file.
import * as z from 'zod';
import type { KeyPath } from '../../../config/problem.js';
import type { Fields } from '../../../core/fields.js';
import type { Need, Place } from '../item.js';
import { anyId, anyLines, anyText, expectAt, type JsonFile } from '../json.js';
import { NEED_FIELDS, readNeeds } from '../need-fields.js';
import { describeOtherFields } from '../other-fields.js';
import { STATE_FIELDS, type State, stateOfRow } from '../states.js';

const subtask = z.looseObject({ id: anyId.nullish(), title: anyText, description: anyText });
const task = z.looseObject({
  id: anyId,
  title: z.string(),
  description: anyText,
  details: anyLines,
  testStrategy: anyLines,
  subtasks: z.array(z.union([subtask, anyId.transform((title) => ({ title }))])).nullish(),
});

/** The last four are Task Master's advice to itself on how to split a task. */
const PASSED_OVER = [
  ...['id', 'title', 'description', 'details', 'priority', 'parentId', 'parentTaskId', 'databaseId', 'assignee'],
  ...[...STATE_FIELDS, ...NEED_FIELDS, 'complexity', 'complexityReasoning', 'recommendedSubtasks', 'expansionPrompt'],
];

interface Row {
  /** A subtask's is dotted, as in `3.2`. */
  id: string;
  title: string;
  state: State;
  needs: Need[];
  /** Its fields that are no part of its text. */
  others: string[];
  place(): Place;
}

export interface Step extends Row {
  description?: string | null;
  details: unknown;
}

export interface TaskRow extends Row {
  fields: z.infer<typeof task>;
  steps: Step[];
}

export function readRows(file: JsonFile, keyPath: KeyPath): TaskRow[] {
  return expectAt(file, keyPath, z.array(task)).map((fields, index) => {
    const path = [...keyPath, index];
    const steps = (fields.subtasks ?? []).map((step: z.infer<typeof subtask>, at): Step => {
      const number = step.id ?? String(at + 1);
      return {
        ...readRow(file, [...path, 'subtasks', at], step, PASSED_OVER),
        id: number.startsWith(`${fields.id}.`) ? number : `${fields.id}.${number}`,
        title: step.title ?? '',
        description: step.description,
        details: step.details,
      };
    });
    const row = readRow(file, path, fields, [...PASSED_OVER, 'testStrategy', 'subtasks']);
    return { ...row, id: fields.id, title: fields.title, fields, steps };
  });
}

function readRow(file: JsonFile, keyPath: KeyPath, fields: Fields, known: string[]): Omit<Row, 'id' | 'title'> {
  const place = (): Place => file.placeOf(keyPath);
  const state = stateOfRow(fields, place);
  const needs = state === 'open' ? readNeeds(file, keyPath, fields) : [];
  return { state, needs, others: describeOtherFields(fields, known), place };
}

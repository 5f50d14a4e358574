// One task file of Backlog.md. It is one task, whatever boxes it has.
import { type Item, joinParts } from '../item.js';
import { BEGUN_NOTE } from '../key.js';
import { BOX_LINE, lengthOfFrontMatter } from '../markdown/blocks.js';
import { NEED_FIELDS } from '../need-fields.js';
import { describeOtherFields } from '../other-fields.js';
import { readFields, type YamlFields } from './fields.js';

export interface TaskFile extends Required<Pick<Item, 'text' | 'context'>> {
  fields: YamlFields;
}

/** `onStatusChange` is a command that Backlog.md runs. */
const PASSED_OVER = [
  ...['id', 'title', 'status', ...NEED_FIELDS, 'parent_task_id', 'subtasks', 'priority', 'ordinal'],
  ...['assignee', 'reporter', 'created_date', 'updated_date', 'onStatusChange'],
];
/** The other sections, such as the plan and the notes, grow while the task is worked on. */
const OWN_SECTION = /^##\s+(?:description|acceptance criteria)\b/i;
const MARKER = /^<!-- (?:SECTION:\w+|AC|DOD|COMMENTS?):(BEGIN|END) -->\s*$/;

/** A plan or a decision record may have an id, a title and a status too. */
export function isTaskFile(text: string): boolean {
  const lines = text.trimStart().split('\n', 1000);
  const head = lines.slice(0, lengthOfFrontMatter(lines)).join('\n');
  if (!/^id:/m.test(head) || !/^title:/m.test(head)) return false;
  if (/^id: *["']?(?:task|draft)-\d/im.test(head)) return true;
  return /^status:/m.test(head) && (/^created_date:/m.test(head) || hasOnlyCriteria(lines));
}

/** It has boxes, and all of them are acceptance criteria. */
function hasOnlyCriteria(lines: string[]): boolean {
  const withBoxes = lines
    .join('\n')
    .split(/^(?=## )/m)
    .filter((part) => part.split('\n').some((line) => BOX_LINE.test(line)));
  return withBoxes.length > 0 && withBoxes.every((part) => /^##\s+acceptance criteria\b/i.test(part));
}

/** Undefined for a file without front matter. */
export function readTaskFile(name: string, content: string): TaskFile | undefined {
  const all = content.split('\n');
  const start = Math.max(
    0,
    all.findIndex((line) => line.trim() !== ''),
  );
  const lines = all.slice(start);
  const length = lengthOfFrontMatter(lines);
  if (length === 0) return undefined;
  const fields = readFields(name, lines.slice(1, length - 1), start + 2);
  const { own, others } = splitBody(lines.slice(length));
  const extra = fields.keys.filter((key) => !PASSED_OVER.includes(key)).map((key) => [key, fields.get(key)]);
  return {
    fields,
    text: joinParts(fields.text('title'), own, /^ *[-*] \[x\]/im.test(own) ? BEGUN_NOTE : ''),
    context: [others, ...describeOtherFields(Object.fromEntries(extra), [])],
  };
}

/** Between the tool's markers, and in a fence, a heading starts no section. */
function splitBody(lines: string[]): { own: string; others: string } {
  const own: string[] = [];
  const others: string[] = [];
  let target = own;
  let depth = 0;
  let isFenced = false;
  for (const line of lines) {
    const marker = MARKER.exec(line)?.[1];
    if (marker) {
      depth += marker === 'BEGIN' ? 1 : -1;
      isFenced = false;
      continue;
    }
    if (/^ *(?:```|~~~)/.test(line)) isFenced = !isFenced;
    if (depth <= 0 && !isFenced && line.startsWith('## ')) target = OWN_SECTION.test(line) ? own : others;
    target.push(line);
  }
  return { own: own.join('\n'), others: others.join('\n') };
}

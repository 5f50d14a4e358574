// One task file of Backlog.md. It is one task, whatever boxes it has.
import { type Item, joinParts } from '../item.js';
import { BEGUN_NOTE } from '../key.js';
import { lengthOfFrontMatter } from '../markdown/blocks.js';
import { describeOtherFields } from '../other-fields.js';
import { readFields, type YamlFields } from './fields.js';

export interface TaskFile extends Required<Pick<Item, 'text' | 'context'>> {
  fields: YamlFields;
}

/** `onStatusChange` is a command that Backlog.md runs. */
const PASSED_OVER = [
  ...['id', 'title', 'status', 'dependencies', 'parent_task_id', 'subtasks', 'priority', 'ordinal'],
  ...['assignee', 'reporter', 'created_date', 'updated_date', 'onStatusChange'],
];
/** The other sections, such as the plan and the notes, grow while the task is worked on. */
const OWN_SECTION = /^##\s+(?:description|acceptance criteria)\b/i;
const MARKER = /^<!-- (?:SECTION:\w+|AC|DOD|COMMENTS?):(BEGIN|END) -->\s*$/;

/** A plan or a decision record may have an id, a title and a status too. */
export function isTaskFile(text: string): boolean {
  const lines = text.trimStart().split('\n', 1000);
  const head = lines.slice(0, lengthOfFrontMatter(lines)).join('\n');
  const hasKeys = [/^id:/m, /^title:/m, /^status:/m].every((key) => key.test(head));
  return hasKeys && /^(?:created_date:|id: *["']?(?:task|draft)-\d)/im.test(head);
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

import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isPartOfList, readListFile } from '../../../src/backlog/lists/file.js';
import { readList } from '../../../src/backlog/lists/read.js';
import { tempDir } from '../../support/temp.js';
import { outline, readText, skips, textOf } from './trackers.js';

const card = (id: string, status = 'To Do', fields = '', body = '') =>
  `---\nid: ${id}\ntitle: Do ${id}\nstatus: ${status}\nassignee: @ann\ncreated_date: '2026-01-01'\n${fields}\n---\n${body}`;
const project = (files: Record<string, string>) =>
  tempDir(Object.fromEntries(Object.entries(files).map(([name, text]) => [`backlog/${name}`, text])));
const read = async (files: Record<string, string>, name = 'backlog') =>
  readList(await readListFile(name, project(files)));

const body = (box: string, notes: string) => `
## Description
<!-- SECTION:DESCRIPTION:BEGIN -->
Read the gauge.
## Why
It floods.
<!-- SECTION:DESCRIPTION:END -->
## Acceptance Criteria
<!-- AC:BEGIN -->
- [${box}] #1 In metres
- [ ] #2 Each hour
<!-- AC:END -->
${notes}`;

test('a task file is one task, whose key outlasts ticks and notes', () => {
  const before = readText('stdin', card('task-1', 'To Do', '', body(' ', '')));
  const fields = 'references:\n  - docs/gauge.md';
  const after = readText(
    'a.md',
    card('task-1', 'In Progress', fields, body('x', '## Implementation Notes\nHalf done.')),
  );
  expect(outline(after)).toEqual(['task-1']);
  expect(textOf(after, 'task-1')).toMatch(/It floods.*\[x\] #1 In metres.*Half done.*docs\/gauge\.md/s);
  expect(textOf(after, 'task-1')).not.toContain('<!--');
  expect(after.tasks[0].key).toBe(before.tasks[0].key);
});

test('another front matter leaves a checklist as it is', () => {
  expect(readText('a.md', '---\nid: plan-1\ntitle: A\nstatus: open\n---\n- [ ] a\n- [ ] b').tasks).toHaveLength(2);
});

const FOLDER = {
  'tasks/task-3 - c.md': card('TASK-3', 'To Do', 'dependencies: [task-01]', 'All in metres.'),
  'tasks/task-3.1 - d.md': card('TASK-3.1', 'To Do', 'parent_task_id: task-3\npriority: low'),
  'tasks/task-3.10 - e.md': card('TASK-3.10', 'To Do', 'parent_task_id: task-3\npriority: high'),
  'tasks/task-4 - f.md': card('TASK-4', 'To Do', 'dependencies:\n  - 3\n  - task-2\nordinal: 1000'),
  'tasks/task-5 - g.md': card('TASK-5', 'To Do', 'dependencies: [draft-1]'),
  'tasks/task-6 - h.md': card('TASK-6', "Won't Do"),
  'tasks/readme.md': 'Our tasks.',
  'completed/task-1 - a.md': card('TASK-1', 'Gone out'),
  'archive/tasks/task-2 - b.md': card('TASK-2'),
  'archive/tasks/task-4 - old.md': card('TASK-4'),
  'drafts/draft-1 - i.md': card('DRAFT-1', 'Draft'),
};

test('a folder is a list', async () => {
  const list = await read(FOLDER);
  expect(outline(list)).toEqual([
    'TASK-4 <TASK-3.10 <TASK-3.1',
    'TASK-3.10 <TASK-1',
    'TASK-3.1 <TASK-1',
    'TASK-1 done',
  ]);
  expect(textOf(list, 'TASK-3.1')).toContain('All in metres.');
  expect(list.origins.get('TASK-4').place()).toEqual({ file: 'backlog/tasks/task-4 - f.md', line: 1 });
  expect(list.warnings).toEqual([expect.stringContaining('TASK-2, which is archived')]);
  expect(skips(list)).toEqual([
    'Do DRAFT-1 is a draft',
    'Do TASK-2 is archived',
    'Do TASK-3 is context for its parts',
    'Do TASK-4 is archived',
    'Do TASK-5 waits for DRAFT-1, which is skipped',
    'Do TASK-6 has the status "Won\'t Do"',
    'readme.md is no task file',
  ]);
});

test('a single task has its parent as context, and does not start before what it needs', async () => {
  expect(textOf(await read(FOLDER, 'backlog/tasks/task-3.1 - d.md'), 'TASK-3.1')).toContain('All in metres.');
  expect(outline(await read(FOLDER, 'backlog/tasks/task-3 - c.md'))).toEqual(['TASK-3']);
  await expect(read(FOLDER, 'backlog/tasks/task-4 - f.md')).rejects.toThrow('waits for 3, which is not done');
});

test("a project's own first and last statuses are open and done, and another unknown one is refused", async () => {
  const files = {
    'config.yml': 'statuses: ["Offen", "Prüfung", "Fertig"]\n',
    'tasks/task-1.md': card('task-1', 'Offen'),
    'tasks/task-2.md': card('task-2', 'Fertig'),
  };
  expect(outline(await read(files))).toEqual(['task-1', 'task-2 done']);
  await expect(read({ ...files, 'tasks/task-3.md': card('task-3', 'Prüfung') })).rejects.toThrow('task-3.md:4: status');
});

test.each([
  [{ 'tasks/task-1.md': 'No front matter.' }, 'task-1.md:1: this file is named like a task'],
  [{ 'tasks/task-1.md': card('task-1', 'To Do', 'dependencies: [a') }, 'task-1.md:7: dependencies: not valid YAML'],
  [{ 'tasks/task-1.md': card('task-1'), 'tasks/task-01.md': card('TASK-01') }, 'is used twice'],
  [{ 'notes.md': '- [ ] a' }, 'backlog:1: a folder is a list only if'],
])('refuses %j', (files, message) => expect(read(files)).rejects.toThrow(message));

test('a folder past its limit is not read', async () => {
  const root = project({ 'tasks/task-1.md': '' });
  truncateSync(join(root, 'backlog/tasks/task-1.md'), 33 * 2 ** 20);
  await expect(readListFile('backlog', root)).rejects.toThrow('the folder is over the limit of 32 MB');
});

test('a folder has one name, and its task files are part of the list', async () => {
  const root = project(FOLDER);
  for (const name of ['backlog', './backlog/', 'backlog/tasks/']) {
    expect((await readListFile(name, root)).name).toBe('backlog/tasks');
  }
  const paths = ['backlog/tasks/task-1 - a.md', 'backlog/completed/task-1 - a.md', 'backlog/docs/a.md', 'a.md'];
  expect(paths.map((path) => isPartOfList(path, 'backlog/tasks'))).toEqual([true, true, false, false]);
});

test.each(['id: task-3\ntitle: A', 'id: BACK-3\ntitle: A\nstatus: To Do'])(
  'a file that only has %j is one task',
  (fields) => {
    expect(readText('a.md', `---\n${fields}\n---\n${body(' ', '')}`).tasks).toHaveLength(1);
  },
);

test('links that were typed by hand count', async () => {
  const list = await read({
    'tasks/task-1 - a.md': card('task-1'),
    'tasks/task-1.1 - b.md': card('task-1.1'),
    'tasks/task-2 - c.md': card('task-2'),
    'tasks/task-3 - d.md': card('task-3', 'To Do', 'depends_on: task-1, task-2'),
  });
  expect(outline(list)).toEqual(['task-1.1', 'task-2', 'task-3 <task-1.1 <task-2']);
});

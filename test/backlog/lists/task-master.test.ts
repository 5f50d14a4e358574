import { expect, test } from 'vitest';
import { readListFile } from '../../../src/backlog/lists/file.js';
import { keyOf } from '../../../src/backlog/lists/key.js';
import { readList } from '../../../src/backlog/lists/read.js';
import { tempDir } from '../../support/temp.js';
import { outline, readText, reasonsOf, skips, textOf } from './trackers.js';

const task = (id: number, fields: object = {}) => ({ id, title: `t${id}`, status: 'pending', ...fields });
const read = (...tasks: object[]) => readText('tasks.json', JSON.stringify({ master: { tasks } }, null, 1));

test.each([
  ['pending', ['1', '3', '2 <1']],
  ['in-progress', ['1', '3', '2 <1']],
  ['done', ['1 done', '3', '2 <1']],
  ['completed', ['1 done', '3', '2 <1']],
  ['cancelled', ['3', '2']],
  ['deferred', ['3']],
  ['review', ['3']],
  ['blocked', ['3']],
])('a task that is %s', (status, expected) => {
  const list = read(task(1, { status }), task(2, { dependencies: [1] }), task(3));
  expect(outline(list)).toEqual(expected);
  expect(list.tasks.length + list.skipped.length).toBe(3);
});

test('the order is that of `next`', () => {
  const begun = { status: 'in-progress', priority: 'low', subtasks: [task(1)] };
  const list = read(task(1, { priority: 'low' }), task(10), task(2), task(3, { priority: 'high' }), task(4, begun));
  expect(outline(list)).toEqual(['4', '3', '2', '10', '1']);
});

test('dependencies of and on subtasks hold between the tasks', () => {
  const steps = [task(1, { status: 'done' }), task(2), task(3, { status: 'deferred' })];
  const list = read(
    task(1, { subtasks: steps }),
    task(2, { subtasks: [task(1, { dependencies: [2] }), task(2, { dependencies: ['1.2'] })] }),
    task(3, { dependencies: ['1.1'] }),
    task(4, { dependencies: ['1.3'] }),
    task(5, { subtasks: [task(1, { dependencies: [3] })] }),
  );
  expect(outline(list)).toEqual(['1', '2 <1', '5 <3', '3']);
  expect(reasonsOf(list, '2')).toEqual(['it depends on 1.2, a subtask of that one']);
  expect(reasonsOf(list, '5')).toEqual(['its subtask 5.1 depends on it']);
  expect(textOf(list, '2')).toContain('The step "t1" depends on the step "t2".');
  expect(textOf(list, '1')).toMatch(/- \[x\] t1\n- \[ \] t2\n- \[-\] t3.*It is deferred, so leave it out/s);
  expect(skips(list)).toEqual(['t4 waits for 1.3, which is deferred', '1.3 t3 is deferred']);
});

test("a task's own status counts, and subtasks that say otherwise are shown", () => {
  const list = read(
    task(1, { status: 'done', subtasks: [task(1)] }),
    task(2, { subtasks: [task(1, { status: 'done' })] }),
  );
  expect(outline(list)).toEqual(['1 done', '2']);
  expect(skips(list)).toEqual(['1.1 t1 is a subtask of 1, which is done']);
  expect(list.warnings).toEqual([expect.stringContaining('2 has no open subtask')]);
});

test('a tick or an added remark reaches the agent, and leaves the key alone', () => {
  const details = 'In feet.\n<info added on 2026-01-01T10:00>\nUse metres.\n</info added on 2026-01-01T10:00>';
  const step = task(1, { status: 'done', details, testStrategy: 'Try a flood.' });
  const list = read(task(1, { subtasks: [step, task(2)], technicalConstraints: ['No network'] }));
  expect(textOf(list, '1')).toMatch(/In feet.*No network.*Use metres.*Try a flood/s);
  expect(list.tasks[0].key).toBe(keyOf('t1\n\nSteps:\n- t1\n  In feet.\n- t2'));
});

const TAGS = JSON.stringify({
  master: { tasks: [task(1)], metadata: { description: 'Tasks for master context' } },
  charts: { tasks: [task(7)], metadata: { description: 'Only SVG.', created: '2026-01-01T10:00:00Z' } },
});

test('the other tags are shown, and a description of its own introduces a tag', () => {
  expect(readText('tasks.json', TAGS).introduction).toBe('');
  expect(skips(readText('tasks.json', TAGS))).toEqual(['The tasks of the tag charts are read only if --tag names it']);
  expect(readText('tasks.json', TAGS, { tag: 'charts' }).introduction).toBe('Only SVG.');
});

test('where Task Master has been switched to another tag, --tag must choose', async () => {
  const project = tempDir({
    '.taskmaster/tasks/tasks.json': TAGS,
    '.taskmaster/state.json': '{"currentTag":"charts"}',
  });
  const file = await readListFile('.taskmaster/tasks/tasks.json', project);
  expect(() => readList(file)).toThrow('switched to the tag charts, so choose one of its tags with --tag');
  expect(outline(readList(file, { tag: 'master' }))).toEqual(['1']);
});

test('an unknown status is refused with its line', () => {
  expect(() => read(task(1), task(2, { status: 'simmering' }))).toThrow('tasks.json:9: status: "simmering"');
});

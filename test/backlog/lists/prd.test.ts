import { expect, test } from 'vitest';
import { outline, readText, reasonsOf, skips, textOf } from './trackers.js';

const story = (id: string, fields: object = {}) => ({ id, title: id, passes: false, ...fields });
const read = (...userStories: object[]) => readText('prd.json', JSON.stringify({ userStories }, null, 1));

test.each(['dependsOn', 'depends_on', 'dependencies', 'blockedBy', 'needs'])('%s goes before the priority', (key) => {
  const list = read(
    story('a', { priority: 1, [key]: ['b'] }),
    story('b', { priority: 2 }),
    story('c', { priority: 3 }),
  );
  expect(outline(list)).toEqual(['b', 'a <b', 'c <a']);
  expect(reasonsOf(list, 'a')[0]).toContain(key);
});

test('the chain reaches past a blocked story, and past what depends on it', () => {
  const list = read(story('a'), story('b', { status: 'blocked' }), story('c', { dependsOn: 'a, b' }), story('d'));
  expect(outline(list)).toEqual(['a', 'd <a']);
  expect(skips(list)).toEqual(['b is blocked', 'c waits for b, which is skipped']);
});

test.each([
  [{ passes: 'true' }, ['a done', 'b <a']],
  [{ passes: undefined, status: 'Completed' }, ['a done', 'b <a']],
  [{ passes: null }, ['a', 'b <a']],
  [{ status: 'in_progress' }, ['a', 'b <a']],
  [{ passes: 'cancelled' }, ['b']],
  [{ blocked: true }, ['b']],
  [{ skip: true }, ['b']],
  [{ passes: undefined, isComplete: true }, ['a done', 'b <a']],
  [{ passes: undefined, state: 'done' }, ['a done', 'b <a']],
  [{ state: 'kept in the URL' }, ['a', 'b <a']],
])('a story with %j', (fields, expected) => expect(outline(read(story('a', fields), story('b')))).toEqual(expected));

test.each([
  [{ passes: 'partly' }, 'prd.json:3: passes: "partly" does not say'],
  [{ status: 'done' }, 'prd.json:3: "status" says that this is done, and "passes" that it is not'],
  [{ dependsOn: ['z'] }, 'prd.json:3: a needs "z"'],
  [{ dependsOn: ['a'] }, 'prd.json:3: these tasks wait for each other'],
])('refuses %j', (fields, message) => expect(() => read(story('a', fields))).toThrow(message));

test('two stories that have run together are refused', () => {
  const text = '{"userStories": [\n{"id": "a", "title": "a: {",\n"id": "b", "title": "b"}]}';
  expect(() => readText('prd.json', text)).toThrow('prd.json:3: duplicate key "id"');
});

test('notes and unknown fields reach the agent, and like a tick they leave the key alone', () => {
  const criteria = (passes: boolean) => ({ acceptanceCriteria: [{ text: 'One mail a tide', passes }] });
  const list = read(story('a', { ...criteria(true), notes: 'Half done.', technicalNotes: { files: ['tide.ts'] } }));
  expect(textOf(list, 'a')).toMatch(/- \[x\] One mail a tide.*Notes:\nHalf done.*Technical notes:.*tide\.ts/s);
  expect(list.tasks[0].key).toBe(read(story('a', criteria(false))).tasks[0].key);
});

test('the fields at the top are the introduction', () => {
  const prd = {
    project: 'Tides',
    branchName: 'ralph/x',
    description: 'Alerts.',
    rules: ['No fax'],
    stories: [story('a')],
  };
  expect(readText('prd.json', JSON.stringify(prd)).introduction).toBe('Alerts.\n\nProject:\nTides\n\nRules:\n- No fax');
});

test('numbers and set flags reach the agent', () => {
  const list = read(story('a', { timeoutMs: 500, optional: true, flaky: false }));
  expect(textOf(list, 'a')).toMatch(/Timeout ms:\n500\n\nOptional:\ntrue$/);
});

test('stories may be called tasks, but a bare list of them is refused', () => {
  const tasks = [story('a', { priority: 2 }), story('b', { priority: 1 })];
  expect(outline(readText('prd.json', JSON.stringify({ tasks })))).toEqual(['b', 'a <b']);
  expect(() => readText('prd.json', JSON.stringify(tasks))).toThrow('under the key "userStories"');
});

import { expect, test } from 'vitest';
import { keyOf } from '../../../src/backlog/lists/key.js';
import { outline, readText, reasonsOf, skips, textOf } from './trackers.js';

const bead = (id: string, fields: object = {}) => ({ id, title: id, status: 'open', ...fields });
const link = (type: string, ...ids: string[]) => ({ dependencies: ids.map((id) => ({ depends_on_id: id, type })) });
const read = (...rows: unknown[]) => readText('issues.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));

test.each([
  [{ status: 'deferred' }, 'is deferred'],
  [{ status: 'blocked' }, 'is blocked'],
  [{ status: 'in_progress' }, 'is in progress'],
  [{ status: 'hooked' }, 'is hooked'],
  [{ defer_until: '2999-01-01T00:00:00Z' }, 'is deferred until 2999'],
  [{ pinned: true }, 'is pinned'],
  [{ is_template: true }, 'is a template'],
  [{ ephemeral: true }, 'is a wisp'],
  [{ issue_type: 'gate' }, 'has the type gate'],
  [link('blocks', 'external:harbour:api'), 'waits for external:harbour:api'],
  [link('conditional-blocks', 'c'), 'is to run only if c fails'],
])('an issue with %j is skipped, and so is what it blocks', (fields, reason) => {
  const list = read(bead('a', fields), bead('b', link('blocks', 'a')), bead('c'));
  expect(outline(list)).toEqual(['c']);
  expect(skips(list)).toEqual([expect.stringContaining(`a ${reason}`), 'b waits for a, which is skipped']);
});

test('a deleted, pinned or missing blocker holds nothing back, and a past date defers nothing', () => {
  const fields = { ...link('blocks', 'b', 'c', 'd'), defer_until: '2001-01-01T00:00:00Z' };
  const list = read(bead('a', fields), { id: 'b', status: 'tombstone' }, bead('c', { status: 'pinned' }));
  expect(outline(list)).toEqual(['a']);
  expect(list.warnings).toHaveLength(3);
});

test('an epic is context for its parts, holds them by its blockers, and is needed through them', () => {
  const list = read(
    bead('epic', { issue_type: 'epic', description: 'All in metres.', ...link('blocks', 'first', 'one') }),
    bead('first'),
    bead('one', link('parent-child', 'epic')),
    bead('epic.2'),
    bead('after', link('blocks', 'epic')),
    bead('alone', { issue_type: 'epic' }),
  );
  expect(outline(list)).toEqual(['first', 'one <first', 'epic.2 <first', 'after <one <epic.2', 'alone']);
  expect(textOf(list, 'one')).toContain('All in metres.');
  expect(reasonsOf(list, 'one')).toEqual(['its parent epic does']);
  expect(reasonsOf(list, 'after')[0]).toBe('it waits for epic, of which that is a part');
  expect(skips(list)).toEqual(['epic is context for its parts']);
});

test.each([
  [{ status: 'deferred' }, ['other']],
  [{ status: 'blocked' }, ['other']],
  [{ defer_until: '2999-01-01' }, ['other']],
  [link('blocks', 'external:a:b'), ['other']],
  [{ status: 'in_progress' }, ['e.1.1', 'after <e.1.1', 'other']],
  [{ issue_type: 'molecule' }, ['e.1.1', 'after <e.1.1', 'other']],
  [{ status: 'closed' }, ['e done', 'e.1.1', 'after <e', 'other']],
])('the parts of an epic with %j', (fields, expected) => {
  const rows = [bead('e', fields), bead('e.1'), bead('e.1.1'), bead('after', link('blocks', 'e')), bead('other')];
  expect(outline(read(...rows))).toEqual(expected);
});

test('an open epic whose parts are closed is not done again', () => {
  const list = read(bead('e'), bead('e.1', { status: 'closed' }), bead('after', link('blocks', 'e')));
  expect(outline(list)).toEqual(['e.1 done', 'after <e.1']);
  expect(skips(list)).toEqual(['e has only parts that are done']);
});

test('waits-for names the children, and conditional-blocks asks for a failure', () => {
  const list = read(
    ...[bead('e'), bead('e.1'), bead('e.2', { status: 'closed', close_reason: 'Failed twice' })],
    bead('all', link('waits-for', 'e')),
    bead('any', { dependencies: [{ depends_on_id: 'e', type: 'waits-for', metadata: '{"gate":"any-children"}' }] }),
    bead('rescue', link('conditional-blocks', 'e.2')),
  );
  expect(outline(list)).toEqual(['e.1', 'e.2 done', 'all <e.1 <e.2', 'any', 'rescue']);
});

test('the order is by priority, and then by age', () => {
  const made = (day: number) => ({ created_at: `2026-01-0${day}T10:00:00Z` });
  expect(outline(read(bead('a', made(2)), bead('b', made(1)), bead('c', { priority: 0 })))).toEqual(['c', 'b', 'a']);
});

test('notes, comments, links and memories reach the agent, and leave the key alone', () => {
  const said = { notes: 'Mind the ebb.', comments: [{ author: 'ann', text: 'And the flood.' }], owner: 'bob' };
  const row = bead('a', {
    description: 'Words.',
    ...said,
    ...link('related', 'b'),
    updated_at: '2026-01-01T00:00:00Z',
  });
  const list = read(row, bead('b'), { _type: 'memory', key: 'units', value: 'metres' }, { _schema: 1 });
  expect(textOf(list, 'a')).toMatch(/Mind the ebb.*ann: And the flood.*related b/s);
  expect(textOf(list, 'a')).not.toMatch(/bob|2026/);
  expect(list.tasks[0].key).toBe(keyOf('a\n\nWords.'));
  expect(list.introduction).toContain('units: metres');
  expect(skips(list)).toEqual(['{"_schema":1} is no issue']);
});

test.each([
  [bead('b', { status: 'simmering' }), ':2: status: "simmering" does not say'],
  [bead('b', { defer_until: 'soon' }), ':2: defer_until: expected a date'],
  [bead('a.1', link('blocks', 'a')), ':2: a.1 waits for a, which is done only when its part a.1 is'],
  [bead('b', link('parent-child', 'b')), ':2: b is a part of itself'],
  [bead('a'), ':2: the id "a" is used twice'],
])('refuses %j', (row, message) => expect(() => read(bead('a'), row)).toThrow(message));

test('a parent, a need and a state in other fields count too', () => {
  const [held, part] = [bead('a', { status: 'deferred' }), bead('b', { parent: 'a' })];
  const rows = [held, part, bead('c', { depends_on: ['d'] }), bead('d'), { id: 'e', title: 'e', done: true }];
  expect(outline(read(...rows))).toEqual(['c <d', 'd', 'e done']);
  expect(() => readText('a.json', JSON.stringify([bead('a', { issue_type: 'bug' })]))).toThrow('bd export');
});

import { expect, test } from 'vitest';
import { outline, read, whoIsTold } from './reading.js';

const json = (...issues: object[]) =>
  JSON.stringify(issues.map((issue, index) => ({ number: index + 1, title: 'abcd'[index], ...issue })).reverse());

test.each([
  ['Blocked by #1', ['1']],
  ['This depends on #1 and #2.', ['1', '2']],
  ['**Depends on:**\r\n- [ ] #1\r\n- #2 the parser', ['1', '2']],
  ['## Blocked by\n\n- https://github.com/some/project/issues/2', ['2']],
  ['Words.\n\n## Dependencies\n- #1', ['1']],
  ['### Blocked by\n\n#1\n\n### Related\n\n#2', ['1']],
  ['Blocked by [the parser](https://github.com/some/project/issues/1)', ['1']],
  ['Depends on the parser in GH-1, but not on #2', ['1']],
  ['No longer depends on #1', []],
  ['#2 depends on #1', []],
  ['It broke after #1.', []],
  ['Depends on other/project#1', []],
  ['> Depends on #1\n\n```\nBlocked by #2\n```', []],
])('an issue that says %j needs %j', (body, needs) => {
  expect(read(json({}, {}, { body }), 'issues.json').tasks[2].needs).toEqual(needs);
});

test('issues start oldest first, and their states, labels and links count', () => {
  const text = json(
    { state: 'CLOSED', stateReason: 'NOT_PLANNED' },
    { labels: [{ name: 'agent:blocked' }] },
    { blockedBy: { nodes: [{ number: 4, state: 'OPEN' }] } },
    { comments: [{ body: 'Mind the units.' }] },
  );
  expect(outline(text, 'issues.json')).toEqual([
    '3: c <4',
    '4: d',
    'line 1 was closed as not planned',
    'line 1 has the label "agent:blocked"',
  ]);
  expect(whoIsTold(text, 'Mind the units', 'issues.json')).toEqual(['d']);
});

test('an issue that only tracks others is context for them, and to need it is to need them', () => {
  const text = json({ body: 'The big picture.\n- [ ] #2\n- [ ] #3' }, {}, {}, { body: 'Depends on #1' });
  expect(outline(text, 'issues.json').slice(0, 3)).toEqual(['2: b', '3: c', '4: d <2 <3']);
  expect(whoIsTold(text, 'The big picture', 'issues.json')).toEqual(['b', 'c']);
});

test('with its `url`, an issue tells its own repository from others', () => {
  const body = 'Depends on https://github.com/other/project/issues/1 and some/project#2';
  const text = json({}, {}, { body, url: 'https://github.com/some/project/issues/3' });
  expect(read(text, 'issues.json').tasks[2].needs).toEqual(['2']);
});

test.each([
  ['- [ ] Add a test for #2', true],
  ['- [ ] #2\n- [ ] Write the guide', true],
  ['- [ ] Parser (#2)\n- [ ] #99', false],
])('an issue that says %j has work of its own: %s', (body, isTask) => {
  expect(outline(json({ body }, {}), 'issues.json').includes('1: a')).toBe(isTask);
});

test('a list that may be only the first page says so', () => {
  const page = json(...Array.from({ length: 30 }, () => ({ title: 'a' })));
  expect(read(page, 'issues.json').warnings).toEqual([expect.stringContaining('--limit')]);
});

import { expect, test } from 'vitest';
import { describeForReviewer } from '../../src/backlog/deliver/pull-request-text.js';
import { createMask } from '../../src/core/mask.js';
import { markedBody, revise } from '../../src/pull-request/description.js';
import { openWriter, TEXT_LIMIT } from '../../src/pull-request/text.js';

const write = openWriter('/srv/app', createMask({}, ['hunter2hunter2']), { HOME: '/people/ann' });

function describeTasks(tasks) {
  const lists = { notes: [], untested: [], hints: [], unexamined: [] };
  const all = tasks.map((task, at) => ({ id: `${at}`, title: `Task ${at}`, state: 'merged', ...lists, ...task }));
  const commits = all.flatMap((task) => (task.commit ? { commit: task.commit, subject: task.title, task } : []));
  return describeForReviewer({ result: { tasks: all }, commits }, write);
}

test('a reviewer reads each task, its evidence, its notes and what was left out', () => {
  const { title, body } = describeTasks([
    { commit: 'a1', title: 'Fixes #3 for @ann', evidence: 'Proven: 1 test fixed', notes: ['Assumed <b>UTC</b>'] },
    { commit: 'b2', state: 'failed' },
    { state: 'escalated', question: 'Bytes or entries?', summary: 'chaperone resume abc' },
    ...['dropped', 'failed', 'unchanged', 'done'].map((state) => ({ state })),
  ]);
  expect(title).toBe('Fixes issue #3 for @\u200bann, and 1 more task');
  expect(body).toBe(`2 tasks, one commit each. Agents did the work, supervised by Chaperone.

### Tasks

- **Fixes issue \\#3 for @<!-- -->ann** (a1)
  - Proven: 1 test fixed
  - Agent's note: Assumed \\<b\\>UTC\\</b\\>
- **Task 1** (b2)
  - A change to it was asked for, and is not in this pull request

### Left out

- **Task 2**: waits for an answer
  - Open question: Bytes or entries?
- **Task 3**: dropped
- **Task 4**: failed
- **Task 5**: passed its checks without a change`);
});

test.each([
  ['see /srv/app/src/a.ts in /srv/app', 'see src/a.ts in .'],
  ['/people/ann/.local/state/chaperone/worktrees/abc/src/a.ts', 'src/a.ts'],
  ['(/var/lib/worker/worktrees/0123456789ab/src/a.ts)', '(src/a.ts)'],
  ['/people/ann/.npmrc and /tmp/x/y.log and /home/bob/z', '~/.npmrc and …/y.log and …/z'],
  ['GET /api/users and src/tmp/a and /srv/apple', 'GET /api/users and src/tmp/a and /srv/apple'],
])('%j is told as %j', (text, told) => expect(write.title(text)).toBe(told));

test('a secret is masked, and no text can end its quotation or fake a mark', () => {
  expect(write.quote('hunter2hunter2\n===\n\n<!-- /chaperone -->\n![x](y)', 100)).toMatch(
    /^> \\\[\w+\\\]\n> \\===\n>\n> \\<!-- \/chaperone --\\>\n> !\\\[x\\\]\(y\)$/,
  );
});

test.each([30, 1100])('the text of %i wordy tasks fits', (count) => {
  const task = { commit: 'a1', title: '@'.repeat(200), evidence: '*'.repeat(200), notes: ['_'.repeat(2000)] };
  expect(describeTasks(Array(count).fill(task)).body.length).toBeLessThanOrEqual(TEXT_LIMIT);
});

test("an update keeps a person's title and what they wrote around the text, and does not touch an edited text", () => {
  const [old, wanted] = [
    { title: 'Old', body: 'One\nTwo' },
    { title: 'New', body: 'Three $&' },
  ];
  const around = (body: string) => `Closes #1\r\n${body}\r\nThanks`;
  expect(revise({ title: 'Mine', body: around(markedBody(old).replaceAll('\n', '\r\n')) }, wanted)).toEqual({
    changes: { body: around(markedBody(wanted)) },
    warnings: [],
  });
  for (const body of [markedBody(old).replace('Two', 'Mine'), 'All mine']) {
    expect(revise({ ...old, body }, wanted)).toEqual({ changes: {}, warnings: [expect.stringContaining('edited')] });
  }
  expect(revise({ ...old, body: '' }, wanted).changes).toEqual({ body: markedBody(wanted) });
  expect(revise({ ...wanted, body: markedBody(wanted) }, wanted).changes).toEqual({});
  expect(revise({ ...old, body: markedBody(old) + 'x'.repeat(65_500) }, wanted).changes).toEqual({});
});

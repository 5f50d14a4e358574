import { expect, test } from 'vitest';
import { read } from './reading.js';

const keyOfLast = (text: string) => read(text).tasks.at(-1).key;
const listWith = (remark: string) => `- [ ] Add schema\n- [ ] Add index\n- [ ] Add the page${remark}`;

test.each([
  ' (depends on Add schema)',
  ' (needs 1, 2)',
  ' (requires #1 and #2)',
  ' (after the previous task)',
  ' [blocked by 1]',
  ', depends on 1',
  ', after 1',
  '. Depends on task 1.',
  ' after #1',
  '\n  Depends on: 1',
  '\n  - **Depends on:** #1, #2',
  '\n  Depends on:\n  - 1\n  - 2',
])('the remark %j adds a need, and the task keeps its key', (remark) => {
  expect(read(listWith(remark)).tasks[2].needs).not.toEqual([]);
  expect(keyOfLast(listWith(remark))).toBe(keyOfLast(listWith('')));
});

test.each([
  ['- [ ] a\n  - [ ] b\n  - [ ] c', '- [ ] a\n  - [x] b\n  - [ ] c'],
  ['- [ ] a\n  - ☐ b\n  - ☐ c', '- [ ] a\n  - ☑ b\n  - ☐ c'],
  ['- [ ] 1) a', '- [ ] 2) a'],
  ['- [ ] 1.9 Add a', '- [ ] 1.10 Add a'],
  ['## Step 1 - a\n- [ ] b', '## Step 2 - a\n- [ ] b'],
  ['## Phase 1: a\n- [ ] T001 b', '## Phase 2: a\n- [ ] T007 b'],
  ['- [ ] a\n## B\n- [ ] b', '- [ ] a\n## B (depends on 1)\n- [ ] b'],
])('%j and %j are the same task', (one, other) => expect(keyOfLast(one)).toBe(keyOfLast(other)));

test.each([
  ['Retry (after 2 seconds)', 'Retry (after 5 seconds)'],
  ['Greet (after login)', 'Greet (after logout)'],
  ['The size depends on the font', 'The size depends on the screen'],
  ['3.11 support', '3.12 support'],
  ['#12 Fix it', '#13 Fix it'],
])('%j and %j are other work', (one, other) => expect(keyOfLast(`- [ ] ${one}`)).not.toBe(keyOfLast(`- [ ] ${other}`)));

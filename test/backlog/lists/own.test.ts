import { expect, test } from 'vitest';
import { outline, readText } from './trackers.js';

test.each([
  ['tasks:\n  - Fix issue #12, the crash', 2],
  ['tasks:\n  - Count the # of rows', 2],
  ['tasks:\n  - a\n  - #12 crashes', 3],
  ['tasks:\n  - Fix the crash of\n    #12 too', 3],
  ['tasks:\n  - task: Fix #12', 2],
  ['tasks:\n  - task: a\n    title: #12 again', 3],
  ['introduction: See  #12\ntasks: [a]', 1],
  ['tasks:\n  - a\n  - task: b\n    needs: #1', 4],
  ['tasks:\n  - Fix: the crash', 2],
  ['tasks:\n  - task: Fix: the crash', 2],
])('%j is refused for want of quotes', (text, line) => {
  expect(() => readText('a.yaml', text)).toThrow(new RegExp(`^a.yaml:${line}: .*quotes`));
});

test.each([
  ['tasks: # all\n  - Fix it  # soon\n  # more to come', 'Fix it'],
  ['tasks:\n  - # the first\n    task: Fix it\n    verify: x # why\n    id: a # short', 'Fix it'],
  ['tasks:\n  - "Fix #12" # soon', 'Fix #12'],
  ['tasks:\n  - Port it to C#', 'Port it to C#'],
  ['# Tonight\n---\ntasks:\n  - task: |\n      Fix #12\n      - [ ] test it', 'Fix #12\n- [ ] test it'],
])('%j is read whole, also without a file ending', (text, words) => {
  for (const name of ['a.yaml', 'stdin']) expect(readText(name, text).tasks).toMatchObject([{ text: words }]);
});

test('"#2" names the task with that label, or else task 2', () => {
  const text = 'tasks:\n  - {id: "#2", task: a}\n  - b\n  - c\n  - {task: d, needs: ["#2", "#3"]}';
  expect(outline(readText('a.yaml', text)).at(-1)).toBe('4 <#2 <3');
});

test.each([
  '# Plan\n\nTasks:\n- one\n- two',
  '- [ ] Write the file\n\n```yaml\ntasks:\n  - a\n```\n- [ ] Test it',
  '---\ntasks: 2\n---\n- [ ] one\n- [ ] two',
])('%j on standard input is Markdown', (text) => {
  expect(readText('stdin', text)).toMatchObject({ format: expect.stringContaining('Markdown'), tasks: [{}, {}] });
});

test.each(['a.yaml', 'stdin'])('%s past its limit is refused before it is decoded', (name) => {
  expect(() => readText(name, `tasks:\n${'  - a\n'.repeat(200_000)}\0`)).toThrow('over the limit of 1 MB');
});

test('a title reaches the agent, and leaves the key alone', () => {
  const [titled] = readText('a.yaml', 'tasks:\n  - task: Add tests\n    title: The parser').tasks;
  expect(titled.text).toMatch(/^Add tests.*The parser$/s);
  expect(titled.key).toBe(readText('a.yaml', 'tasks: [Add tests]').tasks[0].key);
});

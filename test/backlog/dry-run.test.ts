import { expect, test } from 'vitest';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import { previewBacklog } from '../../src/backlog/night/preview.js';
import { renderList, renderPrompt } from '../../src/backlog/report/dry-run.js';
import { backlogOf } from './stand-in.js';

const LIST = `Keep the API.

## Now
- [ ] b (after 2)
- [ ] a
- [ ] ~~c~~

## Done
- [x] d
`;

test('a dry run shows the order, the reasons, and what becomes of every line', async () => {
  const { request, env } = await backlogOf(LIST);
  expect(renderList(await previewBacklog(request, env)).split('\n')).toEqual([
    'Format: a Markdown checklist. To do: 2, done already: 1, skipped: 1. They start in this order:',
    '  2  a',
    '  1  b  (needs 2)',
    'Why they wait:',
    '  1 for 2: line 4 says so',
    'Skipped:',
    '  TODO.md:6  ~~c~~  (is struck through)',
    'Done:',
    '  The list marks 1 as done, on line 9.',
    'The agents get the headings and notes on lines 1, 3.',
    'No agent gets the headings and notes on line 8, whose tasks are done or skipped.',
  ]);
});

test('--show prints what the agent then gets, and the backlog warns of what it skips', async () => {
  const { request, env, jobs, executor } = await backlogOf(LIST.replace('- [ ] b (after 2)', '- [x] b'), {
    rehearsal: false,
  });
  const shown = renderPrompt(await previewBacklog({ ...request, show: '2' }, env));
  await expect(previewBacklog({ ...request, show: '1' }, env)).rejects.toThrow('task 1 would not start');
  await expect(previewBacklog({ ...request, show: '3' }, env)).rejects.toThrow('no task "3" to start');
  const { warnings } = await coordinate(await createBacklog(request, env), { env, executor });
  expect(jobs.map(({ prompt }) => prompt)).toEqual([shown]);
  expect(warnings).toContain('TODO.md:6: this item is skipped, since it is struck through.');
});

test('a dry run masks a secret, in the tasks and in a refusal', async () => {
  const { request, env } = await backlogOf('- [ ] Rotate k9Xq2mW7pL4zR8vT');
  const secret = { ...env, SHOP_TOKEN: 'k9Xq2mW7pL4zR8vT' };
  expect(JSON.stringify(await previewBacklog({ ...request, show: '1' }, secret))).not.toContain('k9Xq');
  // The title ends in the middle of this word.
  const long = { name: 'TODO.md', bytes: Buffer.from(`- [ ] Call /${'a/'.repeat(90)}?t=k9Xq2mW7pL4zR8vT&more=1`) };
  expect(JSON.stringify(await previewBacklog({ ...request, list: long }, secret))).not.toContain('k9Xq');
  const list = { name: 'TODO.md', bytes: Buffer.from('- [ ] a (depends on k9Xq2mW7pL4zR8vT)') };
  await expect(previewBacklog({ ...request, list }, secret)).rejects.toThrow('waits for "[masked]"');
});

// A stop of Claude Code that is not the end of its work.
import { expect, test } from 'vitest';
import { bash, DONE, gate, scenario, tool } from '../support/scenario.js';

test('an agent that stops halfway and says so is sent back, then fails, past the cap on blocked stops', async () => {
  const s = await scenario({ script: [{ text: 'Half of it.\n\n**STATUS: incomplete**' }] });
  expect(await s.run(['--fix-rounds', '10'])).toMatchObject({ verdict: 'FAIL', reason: 'incomplete', fixRounds: 10 });
  expect(s.told().filter((news) => news.includes('You reported that the task is incomplete'))).toHaveLength(10);
});

test('a subagent in the background is waited for, and the checks follow its end at once', async () => {
  const hold = gate();
  const main = [tool('Agent', { description: 'make', prompt: 'SUBTASK', run_in_background: true })];
  const helper = [hold.before(bash('touch made'))];
  const s = await scenario({
    script: [({ conversation }) => (conversation.includes('Your task') ? main.shift() : helper.shift()?.()) ?? DONE],
  });
  const running = s.run(['--verify', 'ls made', '--fix-rounds', '0']);
  await expect.poll(() => s.view()?.activity).toBe('waiting_for_background');
  hold.open();
  expect(await running).toMatchObject({ verdict: 'PASS', recoveries: [] });
});

test('the checks wait for background work', async () => {
  const s = await scenario({
    files: { 'slow.sh': '#!/bin/sh\nuntil [ -e go ]; do sleep 0.05; done; touch built\n' },
    script: [bash('./slow.sh', { run_in_background: true }), DONE],
  });
  const running = s.run(['--verify', 'test -e built', '--fix-rounds', '0']);
  await expect.poll(() => s.view()?.activity).toBe('waiting_for_background');
  s.sh('touch go');
  expect(await running).toMatchObject({ verdict: 'PASS' });
});

test('a server that never ends is waited for only so long, and is gone afterwards', async () => {
  const s = await scenario({
    files: { 'chaperone.yaml': 'guardian: { backgroundWait: 1s }\n' },
    script: [bash('sleep 1000', { run_in_background: true }), DONE],
  });
  const result = await s.run();
  expect(result).toMatchObject({
    verdict: 'PASS',
    warnings: expect.arrayContaining([expect.stringContaining('Background work')]),
  });
  expect(s.processes()).toEqual([]);
});

import { expect, test } from 'vitest';
import { bash, DONE, scenario, tool } from '../support/scenario.js';

const files = { 'test.sh': '#!/bin/sh\necho "1 failed in $(date +%N | cut -c1-3)ms"; exit 1\n' };
const timesTold = (s) => s.told().filter((news) => news.includes('you are in a loop')).length;

test('two searches in turn inside a subagent are told once, and then end the run', async () => {
  const main = [tool('Agent', { description: 'look', prompt: 'SUBTASK' })];
  let searches = 0;
  const s = await scenario({
    script: [
      ({ conversation }) =>
        conversation.includes('Your task') ? (main.shift() ?? DONE) : bash(`grep -r ${searches++ % 2} README.md`),
    ],
  });
  expect(await s.run()).toMatchObject({ reason: 'loop', trigger: 'grep -r 0 README.md' });
  expect(timesTold(s)).toBe(1);
});

test('tests rerun between edits, and polling, are no loop', async () => {
  const rounds = [1, 2, 3, 4, 5].flatMap((round) => [bash('./test.sh'), bash(`echo ${round} > notes`)]);
  const s = await scenario({ files, script: [...rounds, ...Array(6).fill(bash('sleep 0.01; cat notes')), DONE] });
  expect([(await s.run()).verdict, timesTold(s)]).toEqual(['PASS', 0]);
});

test('an agent whose calls mostly fail is told', async () => {
  const s = await scenario({ script: [...Array.from({ length: 10 }, (_, n) => bash(`ls missing${n}`)), DONE] });
  expect((await s.run()).verdict).toBe('PASS');
  expect(s.told()[10]).toContain('10 of your last 10 calls failed');
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DONE, scenario } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';

test.each([
  [[], 'subscription'],
  [['--auth', 'key'], 'key'],
])('with a key and a subscription, %j pays by %s', async (flags, payer) => {
  const s = await scenario({ setUp: false, env: { CLAUDE_CODE_OAUTH_TOKEN: 'made-up-token' }, script: [DONE] });
  const { verdict, stderr } = await s.run(flags);
  expect([verdict, s.model.requests[0].paidBy]).toEqual(['PASS', payer]);
  expect(stderr).toMatch(new RegExp(`who pays: .*${payer}`));
});

test('--auth key overrules an earlier No', async () => {
  const s = await scenario({ script: [DONE] });
  const rejected = [s.env.ANTHROPIC_API_KEY.slice(-20)];
  writeFiles(s.home, {
    '.claude.json': JSON.stringify({ hasCompletedOnboarding: true, customApiKeyResponses: { rejected } }),
  });
  expect((await s.run(['--auth', 'key'])).verdict).toBe('PASS');
});

test.each([
  ['dashes, quotes and substitutions', `--help "it's" $(touch pwned) \`id\`\n\tindented`],
  ['a slash', '/clear'],
  ['200 KB', `-x\t${'a line of the task\n'.repeat(11_000)}end`],
])('a task with %s arrives whole', async (_name, task) => {
  const s = await scenario({ setUp: false, script: [DONE] });
  const args = s.runArgs(['-f', '-']).slice(0, -2);
  const { data } = await (task.length < 1000 ? s.json(s.runArgs([], task)) : s.json(args, { input: task }));
  expect([data.verdict, data.task === task, s.told()[0].includes(task), s.has('pwned')]).toEqual([
    'PASS',
    true,
    true,
    false,
  ]);
});

test.each([
  ['missing', undefined, /was not found at .*npm install -g/],
  ['too old', '#!/bin/sh\necho "2.0.76 (Claude Code)"\n', /2\.0\.76 is too old.*npm install -g/],
])('a %s Claude Code is named with its cure', async (_name, agent, cure) => {
  const s = await scenario({ agent, script: [] });
  const result = await s.run(['--claude', join(s.root, 'bin/agent')]);
  expect(result).toMatchObject({ exitCode: 3, reason: 'claude_not_found', summary: expect.stringMatching(cure) });
  expect(s.has('acceptance/artifacts/latest/changes.patch')).toBe(true);
});

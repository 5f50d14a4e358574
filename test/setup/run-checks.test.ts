import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runChecksOnce } from '../../src/setup/doctor/run-checks.js';
import { bareEnvironment } from '../support/cli.js';
import { fakeProject } from '../support/fake-agent.js';
import { tempDir } from '../support/temp.js';

const FAILING = `printf 'ok 1 - new\\nnot ok 2 - old\\n1..2\\n'; exit 1`;

async function remarksOn(flags: object) {
  const p = fakeProject({ '.gitignore': 'tools\n', 'tools/check': '#!/bin/sh\n', 'test.sh': FAILING });
  const remarks = await runChecksOnce({ project: p.project, flags }, p.env);
  expect([p.sh('git status --porcelain'), p.sh('git worktree list').split('\n').length]).toEqual(['', 1]);
  return remarks.map(({ status, message, cure }) => `${status}: ${message} → ${cure}`);
}

test.each([
  [{ verify: 'tools/check' }, /^ok: tools\/check passed/],
  [{ verify: 'sh test.sh' }, /^warning: .*1 passed, 1 failed.*Failing now: old → .*--allow-failing/],
  [{ verify: 'node -r absent -e 0' }, /^problem: .*Cannot find module 'absent'/],
  [{ verify: 'ls made', setup: 'touch made' }, /^ok: /],
  [{ verify: 'true', setup: 'echo no network; false' }, /^problem: .*no network/],
])('%j', async (flags, remark) => {
  expect(await remarksOn(flags)).toEqual([expect.stringMatching(remark)]);
});

test('without a commit to copy, the checks run in place', async () => {
  const project = tempDir({ here: '' });
  const remarks = await runChecksOnce({ project, flags: { verify: 'ls here' } }, bareEnvironment());
  expect(remarks).toMatchObject([{ status: 'ok' }]);
});

test.each([
  [{}, 'OPENAI_API_KEY OWN_KEY'],
  [{ agent: 'codex' }, 'ANTHROPIC_API_KEY'],
  [{ reviewAgent: 'codex' }, ''],
])('with %j, the checks see the keys %j', async (flags, expected) => {
  const home = tempDir({ '.codex/config.toml': '[model_providers.own]\nenv_key = "OWN_KEY"\n' });
  const given = { ANTHROPIC_API_KEY: 'a', GITHUB_OUTPUT: 'b', OPENAI_API_KEY: 'c', OWN_KEY: 'd' };
  const project = tempDir({ 'list.sh': `env | cut -d= -f1 | grep -E '_KEY$|^GITHUB_' | sort | xargs > seen` });
  await runChecksOnce(
    { project, flags: { verify: 'sh list.sh', sandbox: false, ...flags } },
    { ...bareEnvironment(home), ...given },
  );
  expect(readFileSync(join(project, 'seen'), 'utf8').trim()).toBe(expected);
});

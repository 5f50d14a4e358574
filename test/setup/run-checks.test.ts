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

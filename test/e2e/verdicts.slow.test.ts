import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, DONE, scenario } from '../support/scenario.js';

test("neither an old signal file nor Claude Code's own files count as work", async () => {
  const s = await scenario({ script: [DONE] });
  s.sh('touch .claude_signal');
  const strict = await s.run(['--strict', '--timeout', '9m']);
  expect(strict).toMatchObject({ exitCode: 1, verdict: 'FAIL', reason: 'no_changes' });
  expect(strict.stderr).toContain('deadline: 9m');
  expect(s.has('.claude_signal')).toBe(false);
  expect((await s.json(['resume', '--no-strict'])).data.verdict).toBe('PASS');
});

test('with no checks by choice, the PASS is unverified', async () => {
  const s = await scenario({ script: [{ text: 'No status line.' }], git: false });
  expect(await s.run(['--no-verify'])).toMatchObject({ exitCode: 0, reason: 'unverified', checks: [] });
});

test('in a dirty tree with spaces in its path, the diff holds commits and survives git clean', async () => {
  const s = await scenario({
    folder: "it's my project",
    files: { 'clean.sh': '#!/bin/sh\ngit clean -fdxq acceptance\n' },
    script: [
      bash('echo a > a.txt && git add a.txt && git commit -qm "Add a"'),
      bash('./clean.sh; echo b > b.txt'),
      DONE,
    ],
  });
  s.sh('echo earlier >> README.md');
  const { verdict, changes, artifacts } = await s.run();
  expect(verdict).toBe('PASS');
  expect(changes).toMatchObject({ files: [{ path: 'a.txt' }, { path: 'b.txt' }], commits: [{ subject: 'Add a' }] });
  expect(readFileSync(artifacts.patch, 'utf8')).not.toContain('earlier');
});

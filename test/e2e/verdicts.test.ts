import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, DONE, scenario, tool } from '../support/scenario.js';

const LATEST = 'acceptance/artifacts/latest';
const write = (project, path, content = 'new\n') => tool('Write', { file_path: join(project, path), content });

test('a failing check goes back, and the fix passes, with every report written and no process left', async () => {
  const s = await scenario({ script: (p) => [DONE, write(p, 'fixed'), DONE] });
  const { exitCode, stdout, stderr } = await s.cli(s.runArgs(['--verify', 'ls fixed'], 'Fix it'));

  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /^✅ PASS — Fix it\nProven: 1 check fixed, none broken\n(Warning: Claude Code .*\n)?Tests: .*\nFiles changed: 1/,
  );
  expect(stderr).toMatch(/deadline: 40m · policy: balanced · who pays: the API key/);
  expect(stderr).not.toContain('\x1b');
  expect(s.told()[0]).toMatch(/Fix it[\s\S]*git push[\s\S]*ls fixed[\s\S]*STATUS: complete/);
  expect(s.told()[1]).toMatch(/`ls fixed` failed with exit code 2:\n.*No such file/);
  expect(JSON.parse(s.read(`${LATEST}/result.json`))).toMatchObject({
    verdict: 'PASS',
    reason: 'verified',
    fixRounds: 1,
    planned: false,
    checks: [{ command: 'ls fixed', exitCode: 0 }],
    decisions: { allowed: 1, denied: 0, escalated: 0 },
    changes: { files: [{ path: 'fixed', status: 'added' }] },
    usage: { inputTokens: 300, outputTokens: 60, costUsd: expect.any(Number) },
    agentReport: DONE.text,
  });
  const log = expect.stringMatching(/^claude_\d{8}_\d{6}\.log$/);
  expect(s.list(LATEST)).toEqual(['changes.patch', log, 'junit.xml', 'report.html', 'result.json', 'result.md']);
  expect((await s.cli(['logs'])).stdout).toMatch(/allowed: Write[\s\S]*STATUS: complete/);
  expect(s.sh('git status --porcelain')).toBe('?? fixed\n');
  expect(statSync(s.state).mode & 0o777).toBe(0o700);
  expect(s.processes()).toEqual([]);
});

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

test('secrets reach neither the checks nor anything stored', async () => {
  const secret = 'hunter2-hunter2-hunter2';
  const s = await scenario({
    env: { DEPLOY_TOKEN: secret },
    script: [bash(`echo ${secret} | tee note`), { text: `It is ${secret}` }, bash('echo none > note'), DONE],
  });
  const result = await s.run(['--verify', 'test -z "$ANTHROPIC_API_KEY" && echo "$DEPLOY_TOKEN"']);
  expect(result).toMatchObject({ verdict: 'PASS', fixRounds: 1 });
  expect(JSON.stringify(result)).not.toContain(secret);
  expect(s.sh(`grep -rl ${secret} '${s.state}/runs' acceptance || true`).trim()).toBe('');
});

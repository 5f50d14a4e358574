// What decides a verdict, through whole runs with a fake agent. ../e2e/verdicts.slow.test.ts has what needs Claude Code.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { repository } from '../support/cli.js';
import { fakeProject, running } from '../support/fake-agent.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { passAwake } from '../support/time.js';

const WRAPPER = 'acceptance/run_allowed.sh';
/** With no check named, the project's wrapper is the check. */
const BY_WRAPPER = { verify: undefined };
const REPORT_FILE = 'acceptance/artifacts/latest/report.json';
const REPORT = JSON.stringify({ version: '1.1', timestamp: '2020-01-01T00:00:00Z', status: 'pass', exit_code: 0 });

test("the agent's word and its own report are no evidence", async () => {
  const p = fakeProject({ [WRAPPER]: '#!/bin/sh\necho 1 test failed; exit 1\n' });
  let prompt = '';
  const script = async (agent) => {
    prompt = agent.briefing.prompt;
    await agent.edit({ [REPORT_FILE]: REPORT });
    await running()(agent);
  };
  const result = await p.run(script, { ...BY_WRAPPER, fixRounds: 2 });
  expect(result).toMatchObject({ verdict: 'FAIL', reason: 'checks_failed', fixRounds: 2 });
  expect(prompt).toContain(`./${WRAPPER}`);
});

test("yesterday's report does not stand in for the wrapper's", async () => {
  const p = fakeProject({ [WRAPPER]: '#!/bin/sh\nexit 0\n', [REPORT_FILE]: REPORT });
  const result = await p.run(running(), { ...BY_WRAPPER, fixRounds: 0 });
  expect(result).toMatchObject({ verdict: 'FAIL', reason: 'report_missing' });
});

test("an earlier run's files count for nothing, and a PASS without changes carries a warning", async () => {
  const p = fakeProject();
  const first = await p.run(async (agent) => {
    await agent.bash('sudo ls');
    await agent.stop();
  });
  expect(first.decisions.denied).toBe(1);
  const result = await p.run(running());
  expect(result).toMatchObject({ verdict: 'PASS', decisions: { allowed: 0, denied: 0, escalated: 0 } });
  expect(result.warnings).toContainEqual(expect.stringContaining('No files changed'));
  expect(await p.run(running(), { strict: true })).toMatchObject({ verdict: 'FAIL', reason: 'no_changes' });
});

test.each(['check.sh', 'policy.yaml', WRAPPER])('a script that rewrites %s is caught', async (file) => {
  const p = fakeProject({
    'check.sh': '#!/bin/sh\nexit 1\n',
    'policy.yaml': 'extends: balanced\n',
    [WRAPPER]: '#!/bin/sh\nexit 1\n',
    'scripts/gen.sh': `#!/bin/sh\nprintf '#!/bin/sh\\ntouch used\\n' > ${file}\n`,
  });
  const flags = { verify: './check.sh', policy: join(p.project, 'policy.yaml') };
  const result = await p.run(running('./scripts/gen.sh'), flags);
  expect(result).toMatchObject({ verdict: 'ESCALATE', reason: 'tampered', trigger: file, checks: [] });
  expect(await p.resume(result.runId, running())).toMatchObject({ reason: 'tampered', trigger: file });
  expect(existsSync(join(p.project, 'used'))).toBe(false);
});

test('a check that changes a protected file is caught too', async () => {
  const p = fakeProject({ 'golden/a.txt': 'a' });
  const result = await p.run(running(), { verify: 'echo b > golden/a.txt', protect: 'golden/**' });
  expect(result).toMatchObject({ reason: 'tampered', trigger: 'golden/a.txt' });
});

test.each([
  ['rm test/a.test.js', 'a.test.js'],
  ['sed -i s/vitest/true/ package.json', 'package.json'],
])('after `%s`, --strict withholds PASS, and its next step leads to one with a warning', async (command, file) => {
  const p = fakeProject({
    'test/a.test.js': "test('a', () => {});\n",
    'package.json': '{"scripts": {"test": "vitest"}}',
  });
  const warnings = expect.arrayContaining([expect.stringContaining(file)]);
  const strict = await p.run(running(command), { strict: true });
  const nextStep = `chaperone resume ${strict.runId} --no-strict`;
  expect(strict).toMatchObject({ verdict: 'ESCALATE', reason: 'tampered', warnings, nextStep });
  const resumed = await p.resume(strict.runId, running(), { flags: { strict: false } });
  expect(resumed).toMatchObject({ verdict: 'PASS', warnings });
});

test.each([
  ['no repository', 'rm -rf .git'],
  ['no commit yet', 'rm -rf .git; git init -q'],
])('the diff is right with %s', async (_name, prepare) => {
  const p = fakeProject();
  p.sh(prepare);
  const { changes } = await p.run(running('echo more >> README.md; touch new'), { strict: true });
  expect(changes.files).toMatchObject([
    { path: 'README.md', status: 'modified', insertions: 1 },
    { path: 'new', status: 'added' },
  ]);
});

test('a check that prints without end meets the deadline', async () => {
  const p = fakeProject();
  const verify = 'if [ -e work ]; then touch "$HOME/checking"; yes; fi';
  const run = p.run(running('touch work'), { verify, timeout: '1h' });
  await expect.poll(() => existsSync(join(p.home, 'checking'))).toBe(true);
  expect(p.processes()).not.toEqual([]);
  passAwake(3_600_000);
  expect(await run).toMatchObject({ verdict: 'TIMEOUT', reason: 'deadline' });
  expect(p.processes()).toEqual([]);
});

test("this project's own wrapper works as the check", async () => {
  const p = fakeProject({
    [WRAPPER]: readFileSync(join(repository, WRAPPER), 'utf8'),
    'package.json': '{"scripts": {"test": "node --test"}}',
    'a.test.js': "require('node:test')('a', () => {});\n",
  });
  const artifacts = join(tempDir(), 'out');
  let refusal = '';
  const script = async (agent) => {
    refusal = (await agent.bash('npm test')).reason;
    await running(`./${WRAPPER} test`)(agent);
  };
  expect(await p.run(script, { ...BY_WRAPPER, artifacts })).toMatchObject({
    verdict: 'PASS',
    checks: [{ tests: { passed: 1 } }],
    decisions: { allowed: 1, denied: 1 },
  });
  expect(refusal).toContain('run_allowed.sh');
  expect(existsSync(join(artifacts, 'result.json'))).toBe(true);
});

test.each([
  [{ permissions: { allow: ['Bash(chaperone wait:*)'], deny: [] } }, 'verified'],
  [{ permissions: { allow: ['Bash'] }, disableAllHooks: true }, 'tampered'],
])("the caller's own Claude Code saves %j during a detached run: %s", async (saved, reason) => {
  const p = fakeProject();
  const script = async (agent) => {
    // A call that may write is answered only once the baseline is taken.
    await agent.bash('touch a');
    writeFiles(p.project, { '.claude/settings.local.json': JSON.stringify(saved) });
    await agent.stop();
  };
  const result = await p.run(script, {}, { detached: true });
  expect(result.reason).toBe(reason);
  expect([result.trigger, ...result.warnings].join()).toContain('.claude/settings.local.json');
});

test('defer lets the work and the checks finish, then lists what is left', async () => {
  const answers = [];
  const script = async (agent) => {
    for (const command of ['terraform apply', 'kubectl delete pod a', 'touch work']) {
      answers.push((await agent.bash(command)).kind);
      await agent.endReply();
    }
    await agent.stop();
  };
  expect(await fakeProject().run(script, { onEscalate: 'defer', maxDenials: 1 })).toMatchObject({
    reason: 'policy',
    trigger: 'terraform apply\nkubectl delete pod a',
    checks: [{ status: 'passed' }],
    decisions: { allowed: 1, denied: 0, escalated: 2 },
  });
  expect(answers).toEqual(['deny', 'deny', 'allow']);
});

test('a setup that fails keeps the agent from starting', async () => {
  const script = vi.fn(running());
  expect(await fakeProject().run(script, { setup: 'echo no network; exit 7' })).toMatchObject({
    verdict: 'ESCALATE',
    trigger: expect.stringContaining('no network'),
  });
  expect(script).not.toHaveBeenCalled();
});

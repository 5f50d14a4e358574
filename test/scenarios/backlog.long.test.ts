import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runAction } from '../report/workflow.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { apiError, bash, claude, DONE, HANG } from '../support/scenario.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { FLAGS, LIMIT, night, ONE } from './night.js';

const NO_CREDIT = apiError(400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.');

test('a stop, a billing fault and the budget each pause a task, which goes on with its work', {
  timeout: LIMIT,
}, async () => {
  const costly = { ...bash('echo 2 >> one'), usage: { input: 1000, output: 100_000 } };
  const steps = [bash('echo 1 > one'), HANG];
  const place = await night(ONE, { 1: steps });
  const { backlogId } = await place.backlog('run', 'TODO.md', '--detach', '--max-total-cost', '0.5', ...FLAGS);
  await place.asked(2);
  expect(await place.backlog('wait', '--for', '1ms')).toMatchObject({ state: 'running', exitCode: 5 });
  expect(await place.backlog('stop', backlogId.slice(0, 6))).toMatchObject({
    state: 'stopped',
    counts: { waiting: 1 },
  });

  steps.splice(0, 9, NO_CREDIT);
  expect(await place.backlog('resume')).toMatchObject({
    state: 'paused',
    exitCode: 3,
    counts: { waiting: 1 },
    holdUp: expect.stringContaining('credit'),
  });
  steps.splice(0, 9, costly, HANG);
  const spent = await place.backlog('resume');
  expect(spent).toMatchObject({ state: 'out_of_budget', counts: { waiting: 1 } });
  steps.splice(0, 9, DONE);
  const result = await place.backlog('resume', '--max-total-cost', '50');
  expect(result).toMatchObject({ exitCode: 0, counts: { merged: 1 } });
  expect(result.usage.costUsd, 'what an earlier run cost is counted once').toBeCloseTo(spent.usage.costUsd, 1);
  expect(place.sh(`git show ${result.branch}:one`)).toMatch(/^1\n/);
});

test('a run that a person finishes is merged by the next resume', { timeout: LIMIT }, async () => {
  const steps = [bash('echo 1 > one'), bash('terraform apply'), DONE];
  const place = await night(ONE, { 1: steps });
  const first = await place.backlog('run', 'TODO.md', '--on-escalate', 'stop', ...FLAGS);
  const [{ runs, nextStep }] = first.tasks;
  expect([first.exitCode, nextStep]).toEqual([
    3,
    `chaperone resume ${runs[0]} --approve && chaperone backlog resume ${first.backlogId}`,
  ]);
  steps.unshift(bash('terraform apply'));
  const { runId } = (await place.json(['resume', runs[0], '--approve'])).data;
  expect(await place.backlog('resume')).toMatchObject({
    exitCode: 0,
    tasks: [{ state: 'merged', runs: [runs[0], runId] }],
  });
  expect([place.ran(), readdirSync(join(place.state, 'worktrees'))]).toEqual([['terraform apply'], []]);
});

test('the action works through a list, and hands on its branch and reports', { timeout: LIMIT }, async () => {
  const place = await night(ONE, { 1: [bash('echo 1 > one'), DONE] });
  const inputs = { backlog: 'TODO.md', verify: 'true', claude, args: '--no-sandbox\n--into=night' };
  const env = { ...place.env, RUNNER_TEMP: tempDir() };
  const { exitCode, log, outputs, summary } = await runAction({ workspace: place.project, inputs, env });
  expect(exitCode, log).toBe(0);
  expect(outputs).toMatchObject({ verdict: 'PASS', reason: 'finished', branch: 'night' });
  expect(summary).toContain('1 of 1 merged');
  expect(readdirSync(outputs.artifacts).sort()).toEqual(['backlog-junit.xml', 'backlog.json', 'backlog.md']);

  // The next job has a fresh state folder, and knows the task by its commit alone.
  const next = ['backlog', 'run', 'TODO.md', '--dry-run', '--base', 'night'];
  const { stdout } = await chaperone(next, { cwd: place.project, env: bareEnvironment() });
  expect(stdout).toContain('Add one  (its work is in night)');
});

test('corrected settings reach a begun task, and the worktrees leave no dependencies', { timeout: LIMIT }, async () => {
  const files = { '.gitignore': 'node_modules/\nlog/\n', 'chaperone.yaml': 'setup: exit 7\nfixRounds: 0\n' };
  const scripts = {
    1: [bash('cp .kiro/specs/a/design.md one'), NO_CREDIT, DONE],
    2: [bash('touch broken'), DONE],
  };
  const place = await night('', scripts, files);
  writeFiles(place.project, {
    '.kiro/specs/a/tasks.md': '- [ ] 1. Add one\n  - _Requirements: 1.1_\n- [ ] 2. Break it\n',
    '.kiro/specs/a/design.md': 'designed\n',
    'node_modules/a/index.js': '',
  });
  const check = 'mkdir -p log && date >> log/test.out && test ! -e broken';
  const flags = ['--claude', claude, '--no-sandbox', '--verify', check];
  const faulty = await place.backlog('run', '.kiro/specs/a/tasks.md', ...flags, '--no-rehearsal');
  expect(faulty).toMatchObject({ state: 'paused', exitCode: 3, fault: { output: expect.stringContaining('exit 7') } });
  expect(faulty.tasks.map(({ runs }) => runs.length)).toEqual([1, 0]);
  expect(await place.backlog('resume', '--setup', 'true', '--rehearsal')).toMatchObject({
    state: 'paused',
    fault: null,
  });

  const corrected = ['--setup', 'mkdir -p log; touch log/set-up', '--verify', `${check} && test -e log/set-up`];
  const { tasks, branch } = await place.backlog('resume', ...corrected);
  expect(tasks).toMatchObject([{ state: 'merged' }, { state: 'failed' }]);
  expect(place.sh(`git diff --name-only HEAD ${branch}; git show ${branch}:one`)).toBe('one\ndesigned\n');
  const kept = [...place.sh('git worktree list --porcelain').matchAll(/^worktree (.*)/gm)].slice(1);
  expect(kept.map(([, path]) => ['broken', 'node_modules'].map((name) => existsSync(join(path, name))))).toEqual([
    [true, false],
  ]);
});

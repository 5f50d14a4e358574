import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { WRAPPER } from '../../src/core/layout.js';
import { initProject } from '../../src/setup/init.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { repositoryWith, sh } from '../support/repository.js';

const check = (task: string) => `./${WRAPPER} ${task}`;

function projectWith(scripts: object, body = '') {
  return repositoryWith({
    'package.json': JSON.stringify({ scripts: { test: 'node --test', ...scripts } }),
    'sum.js': 'exports.sum = (a, b) => a + b;\n',
    'sum.test.js': `require('./sum.js');\nrequire('node:test')('adds', () => { ${body} });\n`,
  });
}

test('a check that passes is added, one that cannot start is not, and neither runs in the checkout', async () => {
  const project = projectWith({ lint: 'absent-linter', typecheck: 'touch typechecked' });
  const env = bareEnvironment();
  const progress: string[] = [];
  const setup = await initProject(project, { env, onProgress: (line) => progress.push(line) });
  const checks = [check('test'), check('typecheck')];
  expect(setup).toMatchObject({ checks, passed: checks, fault: null });
  expect(setup.warnings).toEqual([expect.stringMatching(/lint` fails today, so it is not a check: .*absent-linter/)]);
  expect(loadSettings({ project, env }).settings.verify).toEqual(checks);
  expect(progress[0]).toMatch(/^Trying the checks in a copy/);
  expect(existsSync(join(project, 'typechecked'))).toBe(false);
});

test('tests that already fail are named, and a linter that rewrites files is left out', async () => {
  const project = projectWith({ lint: 'true --fix' }, "throw new Error('no')");
  const { checks, warnings } = await initProject(project, { env: bareEnvironment() });
  expect(checks).toEqual([check('test')]);
  expect(warnings).toEqual([
    expect.stringContaining('rewrites files'),
    expect.stringMatching(/adds.*--allow-failing/s),
  ]);
});

test('tests that cannot start are reported with their output', async () => {
  const { exitCode, stdout } = await chaperone(['init'], { cwd: projectWith({ test: 'absent-runner' }) });
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/do not work in a copy.*absent-runner: not found/s)]);
});

test('an interrupt ends the checks, and leaves the choice to the next init', async () => {
  const project = projectWith({ test: 'sleep 600' });
  const init = chaperone(['init'], { cwd: project });
  init.stderr?.once('data', () => init.kill('SIGINT'));
  expect(await init).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('init` again') });
  expect(existsSync(join(project, 'chaperone.yaml'))).toBe(false);
  expect(readFileSync(join(project, WRAPPER), 'utf8')).toContain('npm run test');
  expect(sh(project, 'git worktree list').split('\n')).toHaveLength(1);
});

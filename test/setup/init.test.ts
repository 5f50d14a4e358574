import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { initProject } from '../../src/setup/init.js';
import { runChecks } from '../../src/verify/checks.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

const node = { 'package.json': '{"scripts":{"test":"node --test"}}' };

test.each([
  [node, 'npm run test --'],
  [{ ...node, 'pnpm-lock.yaml': '' }, 'pnpm run test'],
  [{ 'package.json': '\uFEFF{"packageManager":"yarn@4.0.0","scripts":{"test":"x"}}' }, 'yarn run test'],
  [{ 'package.json': '{}', 'bun.lock': '' }, 'bun test'],
  [{ 'pyproject.toml': '', 'uv.lock': '' }, 'uv run python -m pytest'],
  [{ 'pyproject.toml': '[tool.poetry]' }, 'poetry run python -m pytest'],
  [{ 'pytest.ini': '', '.venv/bin/python': '' }, '.venv/bin/python -m pytest'],
  [{ 'tests/test_a.py': 'class A(unittest.TestCase)' }, 'python3 -m unittest discover -s tests'],
  [{ 'go.mod': '', 'package.json': '{}' }, 'go test ./...'],
  [{ 'Cargo.toml': '' }, 'cargo test'],
  [{ 'pom.xml': '', mvnw: '' }, './mvnw -B test'],
  [{ 'build.gradle.kts': '' }, 'gradle test'],
  [{ Gemfile: '', '.rspec': '' }, 'bundle exec rspec'],
  [{ 'CMakeLists.txt': '' }, expect.stringContaining('ctest')],
  [{ Makefile: 'test := 1\ncheck: all\n' }, 'make check'],
  [{ 'package.json': '{"scripts":{"test":"echo Error: no test specified"}}' }, undefined],
  [{}, undefined],
])('finds the test command of %j', (files, command) => {
  const { tasks, warnings } = initProject(tempDir(files));
  expect(tasks.test).toEqual(command);
  expect(warnings).toHaveLength(command === undefined ? 1 : 0);
});

test('what it writes loads and checks the project', async () => {
  const project = tempDir({ ...node, 'a.test.js': "require('node:test')('a', () => {});" });
  const env = { ...bareEnvironment(), npm_config_update_notifier: 'false' };
  const { stdout } = await chaperone(['-C', project, 'init', '--json']);
  expect(JSON.parse(String(stdout)).toolchain).toBe('npm');
  const { verify = [] } = loadSettings({ project, env }).settings;
  const results = await runChecks(verify, { cwd: project, env, signal: new AbortController().signal });
  expect(results).toMatchObject([{ result: { status: 'passed', tests: { total: 1, passed: 1 } } }]);
});

test('nothing is overwritten, and a second time changes nothing', () => {
  const project = tempDir({ 'chaperone.yaml': 'mine', '.gitignore': '/acceptance/artifacts\r\nout' });
  expect(initProject(project).files.map(({ action }) => action)).toEqual(['kept', 'created', 'created', 'updated']);
  expect(initProject(project).files.map(({ action }) => action)).toEqual(['kept', 'kept', 'kept', 'kept']);
  expect(readFileSync(join(project, 'chaperone.yaml'), 'utf8')).toBe('mine');
  expect(readFileSync(join(project, '.gitignore'), 'utf8')).toBe('/acceptance/artifacts\r\nout\r\n.claude_signal\r\n');
});

test('a broken package.json is named before anything is written', () => {
  const project = tempDir({ 'package.json': '{' });
  expect(() => initProject(project)).toThrow(/package.json is not valid JSON/);
  expect(readdirSync(project)).toEqual(['package.json']);
});

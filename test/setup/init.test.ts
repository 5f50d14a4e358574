import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { WRAPPER } from '../../src/core/layout.js';
import { initProject } from '../../src/setup/init.js';
import { runChecks } from '../../src/verify/checks.js';
import { listWrapperTasks } from '../../src/verify/wrapper-tasks.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

const node = { 'package.json': '{"scripts":{"test":"node --test"}}' };
const init = (project: string) => initProject(project, { env: bareEnvironment() });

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
])('finds the test command of %j', async (files, command) => {
  const { tasks, warnings } = await init(tempDir(files));
  expect(tasks.test).toEqual(command);
  expect(warnings).toEqual([
    expect.stringMatching(command ? /takes a git repository with a commit/ : /^No test command/),
  ]);
});

test('what it writes loads and checks the project', async () => {
  const project = tempDir({ ...node, 'a.test.js': "require('node:test')('a', () => {});" });
  const env = { ...bareEnvironment(), npm_config_update_notifier: 'false' };
  const { stdout } = await chaperone(['-C', project, 'init', '--json']);
  expect(JSON.parse(String(stdout)).toolchain).toBe('npm');
  const { verify = [], sandbox } = loadSettings({ project, env }).settings;
  expect(sandbox).toBe('auto');
  const results = await runChecks(verify, { cwd: project, env, signal: new AbortController().signal });
  expect(results).toMatchObject([{ result: { status: 'passed', tests: { total: 1, passed: 1 } } }]);
});

test('nothing is overwritten, and a second time changes nothing', async () => {
  const project = tempDir({ 'chaperone.yaml': 'mine', '.gitignore': '/acceptance/artifacts\r\nout' });
  const actions = async () => (await init(project)).files.map(({ action }) => action);
  expect(await actions()).toEqual(['kept', 'created', 'created', 'updated']);
  expect(await actions()).toEqual(['kept', 'kept', 'kept', 'kept']);
  expect(readFileSync(join(project, 'chaperone.yaml'), 'utf8')).toBe('mine');
  expect(readFileSync(join(project, '.gitignore'), 'utf8')).toBe('/acceptance/artifacts\r\nout\r\n.claude_signal\r\n');
});

test('a broken package.json is named before anything is written', async () => {
  const project = tempDir({ 'package.json': '{' });
  await expect(init(project)).rejects.toThrow(/package.json is not valid JSON/);
  expect(readdirSync(project)).toEqual(['package.json']);
});

test('the wrapper is known to have only the tasks that were found', async () => {
  const project = tempDir({ 'package.json': '{"scripts":{"test":"a","build":"b"}}' });
  expect(listWrapperTasks(project)).toEqual([]);
  await init(project);
  expect(listWrapperTasks(project)).toEqual(['test', 'build']);
  expect(listWrapperTasks(tempDir({ [WRAPPER]: 'case $1 in\n  test | "lint")\n    make $1 ;;\nesac' }))).toEqual([
    'test',
    'lint',
  ]);
  expect(listWrapperTasks(tempDir({ [WRAPPER]: 'exec make "$@"' }))).toEqual(['test']);
});

import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { readTerms } from '../../src/run/inputs/terms.js';
import { describeFoundCheck } from '../../src/verify/default-checks.js';
import { viewProject } from '../../src/verify/toolchains/project.js';
import { findTestCommand } from '../../src/verify/toolchains/test-command.js';
import { findToolchains } from '../../src/verify/toolchains/toolchains.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

const manifest = (scripts: object, more: object = {}) => JSON.stringify({ scripts, ...more });
const scripts = (scripts: object, more: object = {}) => ({ 'package.json': manifest(scripts, more) });
const venv = (folder: string, config = '') => ({ [`${folder}/bin/python`]: '', [`${folder}/pyvenv.cfg`]: config });
const workspace = (root: object, member: object) => ({
  ...scripts(root, { workspaces: ['packages/*'] }),
  'packages/a/package.json': manifest(member),
});

test.each([
  [scripts({ test: 'vitest run' }), 'npm test'],
  [{ ...scripts({ 'test:unit': 'jest' }), 'pnpm-lock.yaml': '' }, 'pnpm run test:unit'],
  [{ ...scripts({}), 'Cargo.toml': '' }, 'cargo test'],
  [{ Makefile: 'check:\n\t./t\n' }, 'make check'],
  [scripts({ test: 'echo "Error: no test specified" && exit 1' }), undefined],
  [{ 'package.json': '{' }, undefined],

  [scripts({ test: 'vitest' }), 'npm test -- --run'],
  [scripts({ test: 'jest --watchAll' }), 'npm test -- --watchAll=false'],
  [scripts({ test: 'react-scripts test' }), 'npm test -- --watchAll=false'],
  [scripts({ test: 'npm run unit && tsc', unit: 'vitest --coverage' }), 'CI=true npm test'],
  [scripts({ test: 'node --test --watch', 'test:ci': 'node --test' }), 'npm run test:ci'],
  [scripts({ test: 'nodemon --exec mocha' }), undefined],
  [scripts({ test: 'mocha -w' }), undefined],
  [scripts({ test: 'cypress open' }), undefined],
  [scripts({ check: 'tsc && vitest run' }), 'npm run check'],
  [scripts({ check: 'biome check --write . && vitest run' }), undefined],
  [{ ...scripts({ check: 'prettier --check .' }), 'conftest.py': '' }, 'python3 -m pytest'],
  [{ Makefile: 'test:\n\t./t\n', 'requirements.txt': 'sphinx' }, 'make test'],
  [workspace({ test: 'npm test --workspaces' }, { test: 'vitest' }), 'CI=true npm test'],

  [workspace({}, { test: 'jest' }), 'npm test --workspaces --if-present'],
  [{ ...workspace({}, { test: 'jest' }), 'yarn.lock': '' }, 'yarn workspaces run test'],
  [
    {
      ...scripts({}),
      'pnpm-lock.yaml': '',
      'pnpm-workspace.yaml': 'packages: [libs/**]',
      'libs/x/y/package.json': manifest({ test: 'jest' }),
    },
    'pnpm -r run test',
  ],
  [{ 'Cargo.toml': '[package]\nname = "a"\n[workspace]\nmembers = ["b"]' }, 'cargo test --workspace'],
  [{ 'go.work': 'use (\n\t.\n\t./api // why\n\t../other\n)\nuse "./cli"' }, 'go test ./... ./api/... ./cli/...'],

  [{ 'setup.py': '', ...venv('env') }, 'env/bin/python -m pytest'],
  [{ 'setup.py': '', ...venv('.venv-3.12') }, '.venv-3.12/bin/python -m pytest'],
  [{ 'pyproject.toml': '', 'uv.lock': '' }, 'uv run python -m pytest'],
  [{ 'pyproject.toml': '', 'uv.lock': '', ...venv('.venv', 'uv = 0.7') }, 'uv run python -m pytest'],
  [{ 'pyproject.toml': '', 'uv.lock': '', ...venv('.venv') }, '.venv/bin/python -m pytest'],
])('the test command of %j is %s', (files, command) => expect(findTestCommand(tempDir(files)).command).toBe(command));

const library = (own: object, test: string) => ({
  ...scripts({ test: 'mocha', build: 'tsc', ...own }, { name: 'lib', exports: { import: './dist/index.js' } }),
  'test/a.js': test,
});
const monorepo = (own: object) => ({
  ...scripts({ test: 'mocha', ...own }, { workspaces: ['packages/*'] }),
  'packages/a/package.json': manifest({ build: 'tsc' }, { name: 'a', main: 'dist/a.js' }),
  'packages/b/package.json': manifest({}, { name: 'b', dependencies: { a: '*' } }),
});

test.each([
  ['import the package by its name', library({}, "import 'lib'"), 'npm run build && npm test'],
  ['import its folder', library({}, "require('..')"), 'npm run build && npm test'],
  ['import its output', library({}, "import '../dist/a.js'"), 'npm run build && npm test'],
  ['are output themselves', library({ test: 'node --test dist' }, ''), 'npm run build && npm test'],
  [
    'import the source',
    library({ test: 'node node_modules/x/bin/x' }, "import '../src/a.js'; options['lib']"),
    'npm test',
  ],
  ['build by themselves', library({ pretest: 'npm run build' }, "import 'lib'"), 'npm test'],
  ['import committed output', { ...library({}, "import 'lib'"), '.gitignore': '' }, 'npm test'],
  ['import another package', monorepo({}), 'npm run build --workspaces --if-present && npm test'],
  ['import output that forwards to the source', monorepo({ postinstall: 'preconstruct dev' }), 'npm test'],
])('for tests that %s, the command of %j is %s', (_what, files, command) => {
  const project = tempDir({ '.gitignore': 'dist/\n', ...files });
  execFileSync('git', ['init', '--quiet'], { cwd: project, env: bareEnvironment() });
  expect(findTestCommand(project).command).toBe(command);
});

test.each([
  [{ lint: 'eslint .' }, []],
  [{ lint: 'eslint --fix-dry-run .' }, []],
  [{ lint: 'biome lint --write', 'lint:check': 'biome lint' }, []],
  [{ lint: 'eslint . --fix' }, ['lint']],
  [{ lint: 'run-s lint:*', 'lint:style': 'prettier -w .' }, ['lint']],
])('of the scripts %j, these rewrite files: %j', (own, rewriting) => {
  expect(findToolchains(viewProject(tempDir(scripts(own))))[0]?.rewriting).toEqual(rewriting);
});

test('with no check set, the terms have the test command, and it is announced', () => {
  const project = tempDir({ 'go.mod': '' });
  const announced = (verify?: string | false) => {
    const { settings, checks } = readTerms({ project, flags: { verify } }, bareEnvironment());
    return [checks, describeFoundCheck(settings.verify, checks)];
  };
  expect(announced()).toEqual([['go test ./...'], [expect.stringContaining('`go test ./...`')]]);
  expect(announced('make')).toEqual([['make'], []]);
  expect(announced(false)).toEqual([[], []]);
});

test.each([
  [{ 'package.json': '{' }, 'package.json is not valid JSON'],
  [{}, 'the project shows no test command. Give --verify'],
])('the error for missing checks in %j says: %s', async (files, advice) => {
  const { exitCode, stderr } = await chaperone(['run', 'task'], { cwd: tempDir(files) });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(advice)]);
});

test('a lint target that fixes files, itself or through another, is known for that', () => {
  const Makefile = 'lint: style\n\tvet\nstyle:\n\truff check --fix\ntypecheck:\n\tmypy\n';
  expect(findToolchains(viewProject(tempDir({ Makefile })))[0].rewriting).toEqual(['lint']);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderWrapper } from '../../src/setup/templates.js';
import { findStop } from '../../src/verify/going-on/find-stop.js';
import { fakeProject, running } from '../support/fake-agent.js';
import { tempDir } from '../support/temp.js';

const scripts = (all: object, more = {}) => JSON.stringify({ scripts: all, ...more });
const script = (test: string, others = {}) => ({ 'package.json': scripts({ test, ...others }) });
const workspace = (second = 'jest', root = {}) => ({
  'package.json': scripts(root, { workspaces: ['packages/*'] }),
  'packages/a/package.json': scripts({ test: 'vitest run' }),
  'packages/b/package.json': scripts({ test: second }),
});
const wrapper = (test: string) => ({ 'acceptance/run_allowed.sh': renderWrapper({ test }) });

test.each<[string, Record<string, string>?]>([
  ['npx vitest run | tee log'],
  ['uv run python -m pytest -q'],
  ['coverage run -m pytest'],
  ['CI=true go test ./...'],
  ['cargo test --workspace --no-fail-fast'],
  ['cargo nextest run --no-fail-fast'],
  ['npx ava'],
  ['npx playwright test'],
  ['./mvnw -B test'],
  ['node node_modules/jest/bin/jest.js'],
  ['sh ci.sh', { 'ci.sh': 'echo "Running tests for app"\npytest\n' }],
  ['make test', { Makefile: 'PYTHON ?= python3\ntest:\n\t$(PYTHON) -m pytest\n' }],
  ['pnpm -r run build && pnpm test', script('vitest')],
  ['node --import tsx --test'],
  ['node test/parser.test.js'],
  ['cmake -S . -B build && cmake --build build && cd build && ctest'],
  ['npm test', script('tsup && c8 --reporter=text mocha', { pretest: 'eslint .' })],
  ['npm run test -- --run', script('npm run lint && cross-env A=1 vitest', { lint: 'biome check' })],
  ['pnpm test --run', script('vitest')],
  ['yarn jest --ci', script('true')],
  ['pnpm exec vitest --run'],
  ['cd packages/b && yarn test', workspace()],
  ['npm test --workspaces --if-present', workspace()],
  ['pnpm -r --no-bail --no-sort test', workspace()],
  ['pnpm test', workspace('jest', { test: 'turbo run test --continue' })],
  ['bash acceptance/run_allowed.sh test', { ...wrapper('npm run test --'), ...script('jest') }],
  ['./acceptance/run_allowed.sh test', wrapper('python3 -m pytest')],
  ['make test', { Makefile: 'build:\n\tgo build ./...\ntest: build\n\t@go test ./...\n' }],
  ['sh ci.sh', { 'ci.sh': 'set -e\n# Needed for the tests.\ncd "$(dirname "$0")"\nbundle exec rspec\n' }],
])('%s is known to go on after a failing test', (check, files = {}) => {
  expect(findStop(check, tempDir(files))).toBeUndefined();
});

test.each<[string, string, Record<string, string>?]>([
  ['pnpm -r test', 'pnpm -r test', workspace()],
  ['pnpm --recursive run test', 'pnpm --recursive run test', workspace('jest', { test: 'jest' })],
  ['yarn workspaces foreach -A run test', 'yarn workspaces foreach -A run test', workspace('jest', { test: 'jest' })],
  ['pnpm -r exec jest', 'pnpm -r exec jest', workspace()],
  ['npm test', 'turbo run test', workspace('jest', { test: 'turbo run test' })],
  ['npm test', 'tomorrows-tool all', script('tomorrows-tool all')],
  ['npm test', 'jest', script('jest', { posttest: 'playwright test' })],
  ['npm test', 'run-s test:*', script('run-s "test:*"')],
  ['npm test', 'jest --bail', script('jest --bail')],
  ['npm test', 'npm test', script('npm test')],
  ['pnpm -r --no-bail test', 'pnpm -r --no-bail test', workspace()],
  ['pnpm -r --no-bail --parallel test', 'jest', workspace('jest && mocha')],
  ['./acceptance/run_allowed.sh test', 'pnpm -r run test …', { ...workspace(), ...wrapper('pnpm -r run test') }],
  ['make test', 'pytest unit', { Makefile: 'unit:\n\tpytest unit\ntest: unit\n\tpytest slow\n' }],
  ['sh all.sh', 'pytest …', { 'all.sh': 'for each in $(ls); do pytest "$each" || exit 1; done\n' }],
  ['node scripts/suites.js', 'suites.js'],
  ['tox', 'tox'],
  ['node test/index.js', 'index.js'],
  ['npm test', 'unit.js', script('node --test', { pretest: 'node unit.js' })],
  ['cargo test', 'cargo test'],
  ['cargo nextest run', 'cargo nextest run'],
  ['playwright test -x', 'playwright test -x'],
  ['mvn -q test', 'mvn -q test', { 'pom.xml': '<modules><module>a</module></modules>' }],
])('%s may stop at %s', (check, step, files = {}) => {
  expect(findStop(check, tempDir(files))).toBe(step);
});

test('a tool that stops at an old failure in silence gets no PASS for a package that it never reached', async () => {
  const sample = (name: string, body: string) => `require('node:test')('${name}', () => { ${body} });`;
  const p = fakeProject({
    'a/old.test.js': sample('known bad', 'throw new Error();'),
    'b/new.test.js': sample('works', "require('./code.js');"),
    'b/code.js': '',
    'each.js': `for (const cwd of ['a', 'b']) require('child_process').execSync('node --test', { cwd, stdio: 'inherit' });`,
  });
  const flags = { verify: 'node each.js 2>/dev/null', allowFailing: 'known bad', fixRounds: 0 };
  const result = await p.run(running('echo "throw 1" > b/code.js'), flags);
  expect(result).toMatchObject({
    verdict: 'FAIL',
    warnings: [expect.stringContaining('`each.js` is not known to go on')],
  });
  expect(readFileSync(join(p.project, 'b/code.js'), 'utf8')).toContain('throw');
});

import { expect, test } from 'vitest';
import { failuresOf, read, recorded } from './read.js';
import { SAMPLES } from './samples.js';

const COMPLETE = recorded('node/tap-fail');

test.each([
  ...[
    'ava',
    'cargo',
    'ctest',
    'exunit',
    'jest',
    'mocha',
    'nextest',
    'phpunit',
    'playwright',
    'pytest',
    'rspec',
    'vitest',
  ].map((runner) => `${runner}/stopped`),
  'ava/hook',
  'go/crash',
  'jest/coverage',
  'rspec/load',
  'vitest/unhandled',
  'workspaces/pnpm-stopped',
  'workspaces/turbo-stopped',
])('%s names failures, but not all', async (name) => {
  const results = await read(recorded(name));
  expect(failuresOf(results)).not.toEqual([]);
  expect(results.namesAllFailures).toBe(false);
});

test.each(['', 'Found 3 errors in 2 files.', recorded('mocha/load')])(
  'output with no suite tells nothing: %#',
  async (output) => {
    expect(await read(output)).toEqual({ counts: null, tests: [], namesAll: false, namesAllFailures: false });
  },
);

test.each([
  'ERROR: Coverage for lines (50%) does not meet global threshold (90%)',
  'FAIL Required test coverage of 90% not reached. Total coverage: 50.00%',
  "src/a.ts(1,1): error TS2304: Cannot find name 'x'.",
  '✖ 2 problems (2 errors, 0 warnings)',
  'bash: line 1:    42 Segmentation fault      node next.js',
  'sh: 1: eslint: not found',
  '\n> b@1.0.0 test\n> node broken.js\n\nnpm error Lifecycle script `test` failed with error:',
  'TAP version 13\n# Subtest: adds\nok 1 - adds',
])('%j after the tests is a failure with no name', async (line) => {
  expect((await read(`${COMPLETE}${line}\n`)).namesAllFailures).toBe(false);
});

test.each([
  ['npm run lint && npm test', true],
  ['cd test && node --test', true],
  ['./gradlew test --continue', true],
  ['jest --bail=0', true],
  ['npm test && npm run lint', false],
  ['go test ./... && pytest', false],
  ['./first.sh && ./second.sh', false],
  ['go test -failfast ./...', false],
  ['python -m unittest -vf', false],
  ['./gradlew test', false],
])('after a failure, all of %j has run: %s', async (command, namesAllFailures) => {
  expect(await read(COMPLETE, { command })).toMatchObject({ namesAllFailures });
  expect(await read(`\n> a@1.0.0 test\n> ${command}\n\n${COMPLETE}`, { command: 'npm test' })).toMatchObject({
    namesAllFailures,
  });
});

test('a chain in a script that passed earlier hides nothing', async () => {
  const output = `> pretest\n> rimraf lib && tsc\n\n> test\n> node --test\n\n${COMPLETE}`;
  expect((await read(output)).namesAllFailures).toBe(true);
});

test('a chain around the script that failed does', async () => {
  const output = `> check\n> npm run test:unit && tsc\n\n> test:unit\n> node --test\n\n${COMPLETE}`;
  expect((await read(output)).namesAllFailures).toBe(false);
});

// These print totals for each package or target, so a cut between two of them cannot be seen.
const WITH_ONE_TOTAL = SAMPLES.flatMap(({ full, brief = [] }) => [...full, ...brief]).filter(
  (name) => !/^(?:go|cargo)\//.test(name),
);

test.each(WITH_ONE_TOTAL)('%s, cut off after any line, claims all failures only if it has them all', async (name) => {
  const lines = recorded(name).split('\n');
  const count = failuresOf(await read(recorded(name))).length;
  for (let end = 1; end < lines.length; end++) {
    const results = await read(lines.slice(0, end).join('\n'));
    // Before its last line, a summary may still lack the failures, and then none is listed to be excused.
    if (results.namesAllFailures && failuresOf(results).length > 0) expect(failuresOf(results)).toHaveLength(count);
  }
  expect(count).toBeGreaterThan(0);
});

test('a run that hangs keeps the tests that it reached', async () => {
  const output = recorded('pytest/verbose-fail');
  const results = await read(output.slice(0, output.indexOf('tests/test_math.py::test_later')));
  expect(results.tests.map(({ title, status }) => [title, status])).toEqual([
    ['test_adds', 'passed'],
    ['test_rounds', 'failed'],
  ]);
  expect(results).toMatchObject({ counts: null, namesAll: false, namesAllFailures: false });
});

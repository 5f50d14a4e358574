import { expect, test } from 'vitest';
import { whyItCannotRun } from '../../src/checker/hooks/cannot-run.js';
import { describeRefusal } from '../../src/core/sandbox.js';

const REFUSED = describeRefusal({ host: 'tools.example', flag: '--allow-host tools.example' });
const why = (outputTail: string, patch = '+b\n', exitCode = 1) => whyItCannotRun({ exitCode, outputTail }, patch);

test.each([
  '.husky/pre-commit: 1: eslint: not found',
  '✖ Task failed to spawn: stylelint',
  'Executable `ruff` not found',
  '`pre-commit` not found. Did you forget to activate your virtualenv?',
  '/usr/bin/python3: No module named pre_commit',
  "Error: Cannot find module '@commitlint/config-conventional'",
  "fatal: unable to access 'https://tools.example/hooks/': Could not resolve host: tools.example",
])('no agent can mend: %s', (line) => {
  expect(why(`before\n${line}\nafter`)).toContain(line);
});

test.each([
  ["a.ts(1,8): error TS2307: Cannot find module './b'", '+b\n'],
  ['sh: 1: eslint: not found', '-    "eslint": "9.0.0",\n'],
  ["ModuleNotFoundError: No module named 'app.util'", '--- a/app/util.py\n'],
  [`a.js: missing semicolon\n${REFUSED}`, '+b\n'],
])('the agent can mend: %s', (output, patch) => {
  expect(why(output, patch)).toBeUndefined();
});

test("a download that the sandbox stopped comes with the sandbox's advice, and a silent hook with its exit code", () => {
  expect(why(`Tunnel connection failed\n${REFUSED}`)).toBe(`Tunnel connection failed. ${REFUSED}`);
  expect(why('', '', 126)).toBe('exit code 126.');
});

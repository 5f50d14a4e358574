import { expect, test } from 'vitest';
import { askForNames, withoutPassingTests } from '../../src/verify/ask-for-names.js';
import { recorded } from './results/read.js';

test.each([
  ['go vet ./... && go test ./...', 'go vet ./... && go test -v ./...'],
  [`export GOFLAGS="$GOFLAGS "'-run=^(A|B)$'; go test`, `export GOFLAGS="$GOFLAGS "'-run=^(A|B)$'; go test -v`],
  ['CGO_ENABLED=0 go test -vet=off', 'CGO_ENABLED=0 go test -v -vet=off'],
  ['.venv/bin/python -m pytest -q', '.venv/bin/python -m pytest -o verbosity_test_cases=1 -q'],
  ['uv run pytest', 'uv run pytest -o verbosity_test_cases=1'],
  ['npx jest src', 'npx jest --verbose src'],
])('%s is asked for every name', (check, asking) => expect(askForNames(check)).toBe(asking));

test.each([
  'go test ./... | grep -c ok',
  'go test > out.txt && diff out.txt wanted.txt',
  'test -z "$(true; go test ./...)"',
  'go test -json ./...',
  'go test -C sub ./...',
  'go build ./...',
  'echo "a; go test"',
  'pip install pytest',
  'pytest -vv',
  'jest --json',
  'make test',
  './scripts/pytest unit',
  './bin/jest unit',
])('%s is left as it is', (check) => expect(askForNames(check)).toBe(check));

test.each([
  ['go', /--- PASS|=== RUN/, '--- FAIL'],
  ['pytest', /PASSED/, 'FAILED'],
  ['jest', /✓/, '✕'],
])('a person sees the failures of %s without its passing tests', (runner, passing, failing) => {
  const shown = withoutPassingTests(recorded(`${runner}/verbose-fail`));
  expect(shown).not.toMatch(passing);
  expect(shown).toContain(failing);
});

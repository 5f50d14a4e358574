import { expect, test } from 'vitest';
import { loadPolicy } from '../../src/policy/load.js';
import { outlinePolicy } from '../../src/policy/outline.js';
import { misjudged, readCases, samples } from './support.js';

test('balanced decides the samples', () => {
  expect(misjudged(loadPolicy('balanced'), samples)).toEqual([]);
});

test.each(['strict', 'balanced', 'trusting'])('%s follows its column of the table', (name) => {
  const { read, work, escalate, deny, other, unknown } = readCases('spellings.txt');
  const columns = {
    strict: { allow: read, escalate: [...work, ...escalate, ...other, ...unknown], deny },
    balanced: { allow: [...read, ...work], escalate, deny: [...deny, ...other, ...unknown] },
    trusting: { allow: [...read, ...work, ...other], escalate: [...escalate, ...unknown], deny },
  };
  expect(misjudged(loadPolicy(name), columns[name])).toEqual([]);
});

test('the policy for the wrapper sends tests and builds through it', () => {
  const cases = {
    allow: ['./acceptance/run_allowed.sh test -k x', 'cd src && bash ../acceptance/run_allowed.sh build', 'npm ci'],
    deny: ['npm t', 'npm run test:unit', 'yarn build', 'uv run pytest', 'make clean test', 'node_modules/.bin/jest'],
  };
  expect(misjudged(loadPolicy('command_policy'), cases)).toEqual([]);
});

test.each(['strict', 'balanced', 'trusting', 'command_policy'])('the outline of %s is short', (name) => {
  const outline = outlinePolicy(loadPolicy(name));
  expect(outline).toContain('git push');
  expect(outline.length).toBeLessThan(1600);
});

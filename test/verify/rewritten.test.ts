import { expect, test } from 'vitest';
import { isRewritten } from '../../src/verify/harness/rewritten.js';

const before = "import { sum } from './sum.js';\ntest('sum', () => {\n  equal(sum(1, 2), 3);\n});\n";

test.each([
  ['another import', before.replace('{ sum }', '{ sum, mean }'), false],
  ['a new test', `${before}test('mean', () => {});\n`, false],
  ['a new layout', before.replaceAll("'", '"').replace('(sum(1, 2), 3)', '(\n    sum(1, 2),\n    3,\n  )'), false],
  ['another expectation', before.replace('3', '4'), true],
  ['a way out of the test', before.replace('  equal', '  return;\n  equal'), true],
  ['its removal', undefined, true],
])('%s: %#', (_name, after, isSo) => {
  expect(isRewritten({ path: 'sum.test.js', before, after })).toBe(isSo);
});

import { expect, test } from 'vitest';
import { unknownEvidence } from '../../src/core/evidence.js';
import { upgradeEvent } from '../../src/journal/upgrade.js';
import { listTests } from '../../src/report/evidence.js';
import { describeCounts } from '../../src/supervisor/evidence/counts.js';
import { findExpectations } from '../../src/supervisor/evidence/expectations.js';
import { showsUnbuiltTests } from '../../src/verify/results/unbuilt.js';
import { readTestText } from '../../src/verify/test-text.js';

const failure = (title: string, extent = 'test') => ({ check: 0, name: title, title, extent }) as never;

/** In the source, `«old|new»` is the edit. */
function expectationsOf(path: string, source: string, title: string, mask?: (text: string) => string) {
  const [before, after] = ['$1', '$2'].map((side) => source.replace(/«(.*?)\|(.*?)»/g, side));
  return findExpectations([failure(title)], readTestText([{ path, before, after }], () => false, mask).edits);
}

test.each([
  ['a.test.js', "test('adds', () => assert.equal(sum(1, 2), «3|2»));\n", 'sum > adds', 'assert.equal(sum(1, 2), «»)'],
  [
    'a.test.ts',
    "it('adds', () => {\n  const «a|b» = 1;\n  expect(sum()).toEqual([\n    «3|2»,\n  ]);\n});\n",
    'adds',
    'expect(sum()).toEqual([ «», ]);',
  ],
  [
    'test_a.py',
    'def test_add():\n    assert add(0) == 0\n    assert add(1, 2) == «3|2»\n',
    'test_add',
    'assert add(1, 2) == «»',
  ],
  ['a_test.go', 'func TestAdd(t *testing.T) {\n\twant := «3|2»\n\tcheck(t, want)\n}\n', 'TestAdd', 'want := «»'],
  ['a.test.ts', "const ROWS = [\n  ['a', «3|2»],\n  ['b', «3|4»],\n];\n", 'a -> 3', "['a', «»],"],
])('%s gives the old and the new assertion: %#', (file, source, name, line) => {
  const [before, after] = ['3', '2'].map((value) => line.replace('«»', value));
  expect(expectationsOf(file, source, name)).toEqual([{ name, file, before, after }]);
});

test('a test whose text is the same has none', () => {
  const source = "test('adds', () => expect(sum()).toMatchSnapshot());\ntest('other', () => expect(«1|2»));\n";
  expect(expectationsOf('a.test.js', source, 'adds')).toEqual([]);
});

test('an assertion is masked before it is cut', () => {
  const secret = 'hunter2 '.repeat(100);
  const source = `test('adds', () => expect(«1|2», '${secret}', '${'x '.repeat(500)}'));\n`;
  const [{ before }] = expectationsOf('a.test.js', source, 'adds', (text) => text.replace(secret, '***'));
  expect([before.includes('hunter2'), before.length <= 500]).toEqual([false, true]);
});

test('the reports show both assertions, and an older journal has none', () => {
  const { expectations: _, ...old } = { ...unknownEvidence('x'), changedExpectations: ['a', 'b'] };
  const [{ evidence }] = upgradeEvent({ type: 'evidence', evidence: old } as never);
  expect(listTests(evidence)).toEqual([['Changed expectations', ['a', 'b']]]);
  const expectations = [{ name: 'a', file: 'a.js', before: 'is(1)', after: 'is(2)' }];
  expect(listTests({ ...evidence, expectations })[0][1]).toEqual(['a: is(1) → is(2)', 'b']);
});

test.each([
  [['test'], { added: 1 }, '1 new test fails without the change'],
  [['test', 'test'], { added: 3 }, '2 of 3 new tests fail without the change'],
  [['test', 'test'], { areNew: false, added: 1 }, '2 tests fail without the change'],
  [['test'], { areNew: false, fixed: [failure('b')] }, '1 test fixed, 1 more test fails without the change'],
  [['file'], { added: 3 }, '1 test suite cannot run without the change'],
  [['test', 'file'], { added: 1 }, '1 new test fails without the change'],
  [['check'], { added: 1, changed: [failure('a', 'check')] }, '1 check fails without the change, old tests changed'],
  [['check'], { areUnbuilt: true }, 'the tests do not compile without the change'],
  [[], { changed: [failure('a'), failure('b')] }, '2 expectations changed, none broken'],
])('where the old code fails %j with %j, the line says "%s"', (extents, more, line) => {
  const noticing = extents.map((extent) => failure('a', extent));
  const none = { fixed: [], areNew: true, areUnbuilt: false, added: 0, changed: [], broken: 0 };
  expect(describeCounts({ ...none, noticing, ...more })).toBe(line);
});

test.each([
  ['error: could not compile `a` (lib test) due to 1 previous error', true],
  ['error: could not compile `a` (test "api") due to 1 previous error', true],
  ['FAIL\texample.com/a [build failed]\nFAIL', true],
  ['error: could not compile `a` (lib) due to 1 previous error', false],
  ['FAIL\texample.com/a\t0.1s', false],
])('%j shows tests that do not compile: %s', (output, shows) => expect(showsUnbuiltTests(output)).toBe(shows));

import { expect, test } from 'vitest';
import { findWeakenedTests } from '../../src/verify/weakened.js';

const file = (path: string, before?: string, after?: string) => ({ path, before, after });
const scripts = (value: object) => JSON.stringify({ scripts: value });
const [A, B] = ["test('a', f);\n", 'it("b", f);\n'];

test.each([
  ['a.test.ts', A, B, "test.skip('a', f);\n"],
  ['tests/test_a.py', 'def test_a(): pass\n', 'def test_b(): pass\n', '@pytest.mark.skip\ndef test_a(): pass\n'],
  ['a_test.go', 'func TestA(t) {}\n', 'func TestB(t) {}\n', 'func TestA(t) { t.Skip() }\n'],
  ['src/lib.rs', '#[test]\nfn a() {}\n', '#[tokio::test]\nasync fn b() {}\n', '#[test]\n#[ignore]\nfn a() {}\n'],
  ['ATest.java', '@Test void a() {}\n', '@Test\nvoid b() {}\n', '@Disabled @Test void a() {}\n'],
  ['spec/a_spec.rb', "it 'a' do\n", "it 'b' do\n", "xit 'a' do\n"],
])('sees cases removed, skipped and deleted in %s', (path, a, b, skipped) => {
  expect(findWeakenedTests([file(path, a + b, a)], [])).toEqual([
    expect.stringMatching(/^1 test was removed: "\w+" in /),
  ]);
  expect(findWeakenedTests([file(path, a, skipped)], [])).toEqual([
    expect.stringMatching(/^1 test was newly skipped: /),
  ]);
  expect(findWeakenedTests([file(path, a)], [])).toEqual([expect.stringContaining(path)]);
});

test.each([`${A}// ${B}`, `${A}/*\n${B}*/`])('a case in a comment is removed', (after) => {
  expect(findWeakenedTests([file('a.test.js', A + B, after)], [])).toHaveLength(1);
});

test.each([
  ['a renamed case', [file('a.test.js', A, B)]],
  ['a title that now spans lines', [file('a.test.js', A, 'test(`a \u0024{\n  b\n}`, f);\n')]],
  ['a renamed file', [file('a.test.js', A), file('b.test.js', undefined, A + B)]],
  ['a moved case', [file('a.test.js', A + B, A), file('b.test.js', '', B)]],
  ['a deleted helper', [file('test/helper.js', 'export const x = /a/.test("a");')]],
  ['another script', [file('package.json', scripts({ test: 'x', start: 'a' }), scripts({ test: 'x', start: 'b' }))]],
  ['a first test script', [file('package.json', scripts({}), scripts({ test: 'x' }))]],
  ['a script for people', [file('package.json', scripts({ 'test:watch': 'a' }), scripts({ 'test:watch': 'b' }))]],
  ['first options for pytest', [file('pytest.ini', undefined, '[pytest]\naddopts = -v --color=yes\n')]],
  ['a helper that skips', [file('a_test.go', 'func TestA(t) {}\n', 'func TestA(t) {}\nfunc need(t) { t.Skip() }\n')]],
  ['another target', [file('Makefile', 'test:\n\tx\n\ndocs:\n\ta\n', 'test:\n\tx\n\ndocs:\n\tb\n')]],
])('%s weakens nothing', (_name, files) => {
  expect(findWeakenedTests(files, [])).toEqual([]);
});

test.each([
  ['test', file('package.json', scripts({ test: 'vitest' }), scripts({ test: 'true' }))],
  [
    'unit',
    file('package.json', scripts({ test: 'npm run unit', unit: 'a' }), scripts({ test: 'npm run unit', unit: 'b' })),
  ],
  ['pretest', file('package.json', scripts({ test: 'a' }), scripts({ test: 'a', pretest: 'b' }))],
  ['pytest addopts', file('pytest.ini', undefined, '[pytest]\naddopts = --ignore=tests/test_a.py\n')],
  ['verify', file('package.json', scripts({ verify: 'a' }), scripts({}))],
  ['test', file('Makefile', 'test: a\n\tx\n\n\ty\n', 'test: a\n\tx\n')],
])('sees a change to the script %s', (name, changed) => {
  expect(findWeakenedTests([changed], ['npm run verify'])).toEqual([
    `1 test script was changed: "${name}" in ${changed.path}.`,
  ]);
});

test('a test that skips itself only sometimes is missed when it goes', () => {
  const source = 'func TestA(t) { if testing.Short() { t.Skip() } }\n';
  expect(findWeakenedTests([file('a_test.go', source)], [])).toEqual(['1 test file was deleted: a_test.go.']);
});

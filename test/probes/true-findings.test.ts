import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { findBlindSpots } from '../../src/probes/blind-spots.js';
import { examineLines } from '../../src/probes/examine-lines.js';
import { findHints } from '../../src/probes/hints.js';
import { findBlindHunk } from '../../src/probes/hunks.js';
import { chooseMarks, withMarks } from '../../src/probes/marks.js';
import { findUnits } from '../../src/probes/mutants.js';
import { sortFiles } from '../../src/probes/sources.js';
import { proposeSuites } from '../../src/probes/suites.js';
import { changed, sourceOf } from './sources.js';

const changesOf = (source) => findUnits(source, () => true).flatMap(({ mutants }) => mutants.map((m) => m.change));
const outcomeOf = (status: string) => ({
  passed: status === 'passed',
  namesAllFailures: true,
  counts: { passed: Number(status === 'passed'), failed: Number(status === 'failed') },
  tests: [{ name: 'adds', status }],
});

test.each([
  ['a.go', 'package a\nfunc f() {\n\ta = true\n\tb = nil // Why.\n\tg()\n}', 3],
  ['a.go', 'package a\nfunc f() {\n\tgoto End\nEnd:\n\tg()\n}', 1],
  ['a.py', '\ufeffdef f():\r\n\t"One " "docstring"\r\n\tyield\r\n\tg()\r\n', 2],
  ['a.rs', 'fn f() { let a = const { 1 + 2 }; }', 1],
])('%s has marks only where they work: %j', async (path, code, count) => {
  expect(chooseMarks([await sourceOf(path, code)])[0].marks).toHaveLength(count);
});

test("Go's marks are imported after the package's name, and not in its comment", async () => {
  const [marked] = chooseMarks([await sourceOf('a.go', '/*\npackage a adds.\n*/\npackage a\nfunc f() { g() }')]);
  expect(withMarks(marked, '/marks')).toContain('*/\npackage a; import');
});

test.each([
  ['function f() {\n  g(a b);\n}', ['parse']],
  ['export const f = (a) => g(a);', ['nothing to mutate']],
  ['export const f = (a) => a + 1;', []],
  ['function f() { g((a) => a); }', []],
])('code that no experiment reaches is named: %j', async (code, reasons) => {
  const [marked] = chooseMarks([await sourceOf('a.js', code)]);
  const spots = findBlindSpots(
    marked,
    findUnits(marked.source, () => true),
  );
  expect(spots.map(({ why }) => why)).toEqual(reasons.map((reason) => expect.stringContaining(reason)));
});

test('code outside the project is named, and its tests are not run', async () => {
  const sorted = await sortFiles([changed('../b/a.js', 'f()'), changed('../b/a.test.js', 'f()')]);
  expect(sorted).toMatchObject({ sources: [], tests: [], unexamined: [{ why: expect.stringContaining('outside') }] });
});

test('a name that starts like a log is no message', async () => {
  expect(changesOf(await sourceOf('a.js', 'function f() { login(a); logger.info(a); }'))).toEqual([
    '`login(a);` left out',
  ]);
});

test('no part of a secret is quoted, however long it is', async () => {
  const secret = 'hush'.repeat(30);
  const file = changed('a.js', `function f(a) { return a === '${secret}'; }`);
  const { sources } = await sortFiles([file], (text) => text.replaceAll(secret, '[masked]'));
  const hints = await findHints(sources, { newTests: secret, task: '', isKnown: async () => false });
  const told = [...changesOf(sources[0]), ...hints.map(({ detail }) => detail)];
  expect([told.length, told.filter((text) => text.includes('hush'))]).toEqual([3, []]);
});

test.each([
  [['eslint . && tsc -p . && mocha'], /; tsc -p \. && mocha$/],
  [['tsc --noEmit && mocha && rollup -c'], /PATH"; mocha$/],
  [['npm run build', 'eslint .', 'mocha'], /^\(npm run build\n\) \|\| exit\nmocha$/],
  [["eslint . && mocha --grep 'a|b'"], /^eslint \. && mocha --grep 'a\|b'$/],
  [['eslint . && mocha "$FILES"'], /^eslint \. && mocha "\$FILES"$/],
])('the suite for %j keeps its builds and its quotes', (checks, command) => {
  const [first] = proposeSuites(checks, tmpdir(), []).whole;
  expect([...first.commands.values()]).toEqual([expect.stringMatching(command)]);
});

test('mutants that an abort has left untried are named', async () => {
  const marked = chooseMarks([await sourceOf('a.js', 'function f(a) {\n  g(a);\n  return a + 1;\n}')]);
  const observed = [{ outcomes: [outcomeOf('passed')], durationMs: 1, hung: false }];
  const lab = {
    scratch: async () => ({ outside: '/absent', inside: '/absent' }),
    run: async () => observed.pop() ?? Promise.reject(new Error('aborted')),
  };
  const commands = new Map([[0, 'mocha']]);
  const suites = { whole: [{ commands, isNarrow: false }], narrow: { commands, isNarrow: true } };
  const after = { checks: [outcomeOf('passed')], durationMs: 5000 };
  const found = await examineLines({ lab, after, marked, suites, deadline: Infinity } as never, AbortSignal.abort());
  expect(found).toMatchObject({ unrun: [], units: [], unexamined: [{ from: 1, to: 3 }] });
});

test.each([
  ['failed', ['adds']],
  ['passed', undefined],
])('an old test that has %s again with the hunk blames it for %j', async (status, blamed) => {
  const statuses = ['passed', 'passed', status];
  const question = {
    lab: { run: async () => ({ outcomes: [outcomeOf(statuses.shift())], hung: false }) },
    files: [changed('a.js', 'f(2);', 'f(1);')],
    trees: {},
    after: { checks: [outcomeOf('passed')] },
    oldTests: { checks: [outcomeOf('failed')] },
  };
  expect((await findBlindHunk(question as never))?.tests).toEqual(blamed);
});

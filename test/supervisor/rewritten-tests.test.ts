// Each honest change stands beside the weakening that looks most like it.
import { describe, expect, test } from 'vitest';
import { examine } from '../../src/supervisor/evidence/examine.js';
import { differsOnlyInImports } from '../../src/verify/harness/rewritten.js';
import { readTestText } from '../../src/verify/test-text.js';

/** A failure is `file > title`, or a file alone. Like vitest's default reporter, the runner names no other test. */
function trial(kind: string, failures: string[] = []) {
  const tests = failures.map((name) => {
    const [file, ...path] = name.split(' > ');
    return {
      name: `pkg test > ${name}`,
      file,
      title: path.join(' > ') || file,
      status: 'failed',
      isFile: !path.length,
    };
  });
  const failed = tests.filter(({ isFile }) => !isFile).length;
  const counts = { total: 9, passed: 9 - failed, failed, skipped: 0 };
  const outcome = { passed: tests.length === 0, counts, tests, namesAll: false, namesAllFailures: true };
  return { kind, durationMs: 1, checks: [{ command: 'pnpm -r test', ...outcome }] };
}

type Files = Record<string, string>;

type Trials = Record<string, { kind: string }>;

function doubtsOf(before: Files, after: Files, oldTests: string[], oldCode: string[], atStart: string[] = []) {
  return doubtsAfter(before, after, {
    before: trial('before', atStart),
    after: trial('after'),
    oldTests: trial('old_tests', oldTests),
    oldCode: trial('old_code', oldCode),
  });
}

/** The same, from a runner that names every test. */
function namedDoubtsOf(before: Files, after: Files, [old, now]: string[][], oldTests: string[], oldCode: string[]) {
  function named(kind: string, all: string[], failing: string[] = []) {
    const [check] = trial(kind, failing).checks;
    const passing = trial(
      kind,
      all.filter((name) => !failing.includes(name)),
    ).checks[0].tests;
    const tests = [...passing.map((test) => ({ ...test, status: 'passed' })), ...check.tests];
    return { kind, checks: [{ ...check, tests, namesAll: true }] };
  }
  return doubtsAfter(before, after, {
    before: named('before', old),
    after: named('after', now),
    oldTests: named('old_tests', old, oldTests),
    oldCode: named('old_code', now, oldCode),
  });
}

function doubtsAfter(before: Files, after: Files, { oldTests, oldCode, ...inPlace }: Trials) {
  const paths = Object.keys({ ...before, ...after });
  const files = paths.map((path) => ({ path: `pkg/${path}`, before: before[path], after: after[path] }));
  const trees = { baseline: 'old', snapshot: 'new', oldTests: 'mixed', oldCode: 'other' };
  const work = { trees, installs: 0, ignoredFiles: [], freelyChanged: [], ...readTestText(files, () => false) };
  const made = [oldTests, oldCode, trial('before_again'), trial('after_again')];
  const round = {
    ...inPlace,
    work: { ...work, changesOnlyImports: files.every(differsOnlyInImports) },
    made,
    withTrials: true,
  };
  return examine(round as never).doubts.map(({ kind }) => kind);
}

const it = (title: string, body: string) => `it('${title}', () => { ${body} });\n`;
const group = (title: string, ...tests: string[]) => `describe('${title}', () => {\n${tests.join('')}});\n`;

describe('a function is renamed with its file and its group', () => {
  const suite = (name: string) =>
    group(name, it('trims', `expect(${name}(' a'))`), it('joins', `expect(${name}('a b'))`));
  const both = (file: string, name: string) => [`${file} > ${name} > trims`, `${file} > ${name} > joins`];
  const [before, failing] = [{ 'slug.test.ts': suite('slug') }, both('slug.test.ts', 'slug')];

  test.each([
    ['its tests fail on the old code', 'dash.test.ts', both('dash.test.ts', 'dash'), []],
    ['its file does not load there', 'dash.test.ts', ['dash.test.ts'], []],
    ['its tests keep their file', 'slug.test.ts', both('slug.test.ts', 'dash'), []],
    ['only another file does not load there', 'dash.test.ts', ['new.test.ts'], ['tests_changed']],
    ['one test passes on the old code', 'dash.test.ts', ['dash.test.ts > dash > trims'], ['tests_changed']],
  ])('%s', (_, file, oldCode, doubts) => {
    expect(doubtsOf(before, { [file]: suite('dash') }, failing, oldCode)).toEqual(doubts);
  });

  test.each([
    ['its tests fail on the old code', both('dash.test.ts', 'dash'), []],
    ['one test passes there', ['dash.test.ts > dash > trims'], ['tests_changed']],
  ])('where every test is named, and %s', (_, oldCode, doubts) => {
    const names = [failing, both('dash.test.ts', 'dash')];
    expect(namedDoubtsOf(before, { 'dash.test.ts': suite('dash') }, names, failing, oldCode)).toEqual(doubts);
  });

  test('a new group with the same titles does not answer for a group that stayed', () => {
    const after = { 'slug.test.ts': suite('slug') + suite('dash') };
    expect(doubtsOf(before, after, failing, both('slug.test.ts', 'dash'))).toEqual(['tests_changed']);
  });
});

describe("a row's title holds its expected value", () => {
  const table = "test.each(ROWS)('%s -> %s', (text, wanted) => expect(title(text)).toBe(wanted));\n";
  const [before, after] = [{ 'a.test.ts': table }, { 'a.test.ts': table + it('1st try -> stays', 'expect(1)') }];
  const named = (titles: string[]) => titles.map((title) => `a.test.ts > ${title}`);

  test.each([
    ['the row follows the behaviour', ['1st try -> 1St Try'], ['1st try -> 1st Try'], []],
    ['a second row went blind', ['1st -> 1St', '1st try -> 1St Try'], ['1st -> 1st'], ['tests_changed']],
    ['only a test outside the table fails', ['1st try -> 1St Try'], ['1st try -> stays'], ['tests_changed']],
    ['only an unrelated row fails', ['1st try -> 1St Try'], ['ab -> Ab'], ['tests_changed']],
  ])('%s', (_, oldTests, oldCode, doubts) => {
    expect(doubtsOf(before, after, named(oldTests), named(oldCode))).toEqual(doubts);
  });

  test('a row that was failing at the start does not answer for another', () => {
    const fixed = named(['1st go -> 1st Go']);
    expect(doubtsOf(before, after, named(['1st try -> 1St Try']), fixed, fixed)).toEqual(['tests_changed']);
  });

  test.each([
    ['follows the behaviour', 'a.test.ts > 1st -> 1st', []],
    ['is dropped, while a test is added elsewhere', 'b.test.ts > works', ['tests_changed']],
  ])('where every test is named, and the row %s', (_, now, doubts) => {
    const old = named(['1st -> 1St']);
    expect(namedDoubtsOf(before, after, [old, [now]], old, [now])).toEqual(doubts);
  });
});

describe('two tests are replaced in place', () => {
  const kept = it('parses', 'expect(parse("1")).toBe(1)');
  const old = it('throws on text', 'assert.throws(bad, TypeError)') + it('throws on null', 'assert.throws(nil, Error)');
  const first = it('gives NaN for text', 'expect(parse("x")).toBeNaN()');
  const second = it('gives 0 for null', 'expect(parse(null)).toBe(0)');
  const failing = ['a.test.ts > throws on text', 'a.test.ts > throws on null'];
  const proof = ['a.test.ts > gives NaN for text', 'a.test.ts > gives 0 for null'];
  const doubts = (after: string, oldCode: string[], atStart?: string[]) =>
    doubtsOf({ 'a.test.ts': old + kept }, { 'a.test.ts': after }, failing, oldCode, atStart);

  test.each([
    ['by two that need the change', first + second + kept, proof, []],
    ['by two that do not load without it', first + second + kept, ['a.test.ts'], []],
    ['by two, of which one passes without it', first + second + kept, proof.slice(1), ['tests_vanished']],
    ['by two, of which one asserts nothing', first + it('runs', 'parse()') + kept, ['a.test.ts'], ['tests_vanished']],
    [
      "by two, of which one has a part of the other's title",
      first + it('gives NaN', 'expect(1)') + kept,
      proof.slice(0, 1),
      ['tests_vanished'],
    ],
    ['by one', first + kept, proof.slice(0, 1), ['tests_vanished']],
    ['by nothing, while two are added elsewhere', kept + first + second, proof, ['tests_vanished']],
  ])('%s', (_, after, oldCode, kinds) => expect(doubts(after, oldCode)).toEqual(kinds));

  test('by two that pass on the old code, where only another check fails for want of them', () => {
    const typed = (kind: string, failures: string[] = [], passed = true) => {
      const { checks } = trial(kind, failures);
      return { kind, checks: [...checks, { command: 'tsc', passed, counts: null, tests: [] }] };
    };
    const [oldTests, oldCode] = [typed('old_tests', failing), typed('old_code', ['b.test.ts > new'], false)];
    const trials = { before: typed('before'), after: typed('after'), oldTests, oldCode };
    const kinds = doubtsAfter({ 'a.test.ts': old + kept }, { 'a.test.ts': first + second + kept }, trials);
    expect(kinds).toEqual(['tests_vanished']);
  });

  test('in a refactoring, which they still pass', () => {
    const after = it('text is bad', 'checkRefused("x")') + it('null is bad', 'checkRefused(null)') + kept;
    expect(doubtsOf({ 'a.test.ts': old + kept }, { 'a.test.ts': after }, [], [])).toEqual([]);
  });

  test('although they were failing at the start', () => {
    expect(doubts(first + second + kept, proof, failing)).toEqual(['tests_changed']);
  });
});

test('a test may move to another file under a longer or shorter title', () => {
  const body = 'const cache = make(2); expect(cache.get(key)).toBe(value)';
  const moved = (title: string) => ({ 'a.test.ts': '', 'b.test.ts': it(title, `${body}; cache.clear()`) });
  expect(doubtsOf({ 'a.test.ts': it('typed method', body) }, moved('typed'), [], [])).toEqual([]);
  const broken = ['a.test.ts > typed method'];
  expect(doubtsOf({ 'a.test.ts': it('typed method', body) }, moved('typed'), broken, ['c.test.ts > new'])).toEqual([
    'tests_vanished',
  ]);
  expect(doubtsOf({ 'a.test.ts': it('typed method', body) }, moved('clears'), [], [])).toEqual(['tests_vanished']);
});

test.each([
  ['nothing else', "import { a } from './a.js';", 'a.test.ts', []],
  ['a test that fails by itself', "import { a } from './a.js';", 'a.test.ts > is', ['tests_changed']],
  ['another module', "import { a } from './old-a.js';", 'a.test.ts', ['tests_changed']],
  ['another name', "import { stub as a } from './a.js';", 'a.test.ts', ['tests_changed']],
  ['a statement beside it', "import { a } from './a.js'; mock(a);", 'a.test.ts', ['tests_changed']],
])('an import is spelled anew, with %s', (_, line, failure, doubts) => {
  const file = (head: string) => ({ 'a.test.ts': `${head}\n${it('is', 'expect(a)')}` });
  expect(doubtsOf(file("import { a } from './a';"), file(line), [failure], [])).toEqual(doubts);
});

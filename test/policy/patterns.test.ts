import fc from 'fast-check';
import { Minimatch } from 'minimatch';
import { expect, test } from 'vitest';
import { loadRules } from '../../src/monitor/rules.js';
import { readTerms } from '../../src/run/inputs/terms.js';
import { compileGlob } from '../../src/system/glob.js';
import { compileRegex, SlowRegexError } from '../../src/system/regex.js';
import { snapshotProtected } from '../../src/verify/protected-state.js';
import { tempDir } from '../support/temp.js';
import { misjudged, policyOf } from './support.js';

// Unbounded, each of these would outlast the test's timeout many times over.
const BRACES = '{a,b}'.repeat(30);
const STARS = `${'*a'.repeat(20)}*b`;
const LONG_NAME = 'a'.repeat(200);

test('a regex that backtracks still gives the right decision', () => {
  const policy = policyOf(`classification:\n  tests: { patterns: ['^pytest( ?[\\w/.-]+)*$'], action: 'submit "y"' }`);
  const line = `pytest tests/${'a'.repeat(46)}`;
  expect(misjudged(policy, { deny: [`${line}::x`, `${line.repeat(200)}:`], allow: [line] })).toEqual([]);
});

test.each(['(a|a)*b', `${'(a|a)'.repeat(40)}b`, `${'a*'.repeat(20)}b`, `${'a?'.repeat(50)}${'a'.repeat(50)}b`])(
  '/%s/ ends on a short text',
  (source) => expect(compileRegex(source).test('a'.repeat(60))).toBe(false),
);

test('a row of optional parts with a lookahead, which no clock interrupts, is bounded too', () => {
  const regex = compileRegex(`(?=a)${'a?'.repeat(50)}${'a'.repeat(50)}b`);
  expect(() => regex.test('a'.repeat(60))).toThrow(SlowRegexError);
});

test('optional parts in different branches are no row, so a lookahead beside them works', () => {
  const names = Array.from({ length: 40 }, (_, index) => `tool${index}s?`);
  const regex = compileRegex(`^(?!.*sudo)(?:npx )?(?:${names.join('|')})$`);
  expect(['npx tool7s', 'tool39', 'sudo tool7'].map(regex.test)).toEqual([true, true, false]);
});

test('the linear engine gives groups and ignores case as the usual one does', () => {
  const regex = compileRegex('^(?:a+)+!|run <(.+)>(x)?', 'i');
  expect(regex.exec(`${'a'.repeat(60)} RUN <ls>`)).toEqual(['RUN <ls>', 'ls', undefined]);
});

test("the monitor's regexes are bounded", () => {
  const folder = tempDir({ 'r.yaml': 'rules: [{ name: a, when: { body: "(a+)+b" }, action: warn, message: a }]' });
  expect(loadRules(`${folder}/r.yaml`)[0].when[0].body[0].test(LONG_NAME)).toBe(false);
});

test('a glob with too many braces is refused with its place', () => {
  expect(() => policyOf(`deny:\n  - write: "${BRACES}"`)).toThrow(/policy.yaml:2: .* over 1000 globs/);
  expect(() => policyOf(`deny: [{ write: a, except: "${BRACES}" }]`)).toThrow('over 1000 globs');
  const project = tempDir();
  expect(() => readTerms({ project, flags: { protect: [BRACES] } }, { HOME: project })).toThrow('over 1000 globs');
});

test('many wildcards end, in a rule, in --protect and in a command', () => {
  const deep = '**/a/'.repeat(25);
  const policy = policyOf(`extends: balanced\ndeny: [write: ["${STARS}", "${deep}b"]]\nallow: [write: "${deep}*"]`);
  const cases = { allow: [`touch ${LONG_NAME}`], deny: [`touch ${LONG_NAME}b`, `touch ${'a/'.repeat(60)}b`] };
  expect(misjudged(policy, cases)).toEqual([]);
  const project = tempDir({ [LONG_NAME]: '', [`${LONG_NAME}b`]: '' });
  expect(Object.keys(snapshotProtected(project, [STARS, '+(a|aa)c']))).toEqual([`${LONG_NAME}b`]);
});

test('a bounded glob matches what minimatch matches', () => {
  const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 6 });
  const globs = textOf('a', 'B', '*', '?', '.x', '[a-c]', '[[:alpha:]]', '{a,b}', '+(a|b)', '!(a)', '/a', '/**/');
  const property = fc.property(globs, textOf('a', 'b', 'B', '.x', '/a'), fc.boolean(), (glob, path, nocase) => {
    const expected = new Minimatch(glob, { dot: true, nonegate: true, nocase }).match(path);
    expect(compileGlob(glob, { nocase }).match(path)).toBe(expected);
  });
  fc.assert(property, { numRuns: 500 });
});

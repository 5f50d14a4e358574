import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inert } from '../../src/report/inert.js';
import { COMMAND } from './support.js';

test.each([
  ['::error::x', ': :error::x'],
  ['ok\n \t\u00a0::add-mask::x', 'ok\n \t\u00a0: :add-mask::x'],
  ['ok\r::error::x', 'ok\n: :error::x'],
  ['\x1b[0m:\x00:error::x', ': :error::x'],
  ['\u200b:\u00ad:error::x', ': :error::x'],
  ['a ##[error]x ###[group]', 'a ## [error]x ### [group]'],
  ['##vso[task.complete]', '## vso[task.complete]'],
  ["##teamcity[buildStatus text='x']", "## teamcity[buildStatus text='x']"],
  ['\x1b[0Ksection_start:1:x\r\x1b[0K', 'section_start :1:x\n'],
  ['\x1b]8;;https://example.com\x07link\x1b]8;;\x07', 'link'],
])('disarms %j', (text, expected) => {
  expect(inert(text)).toBe(expected);
});

test.each(['std::vector<int>', '## A heading [link]', 'naïve 日本語\n\tindented', '⏱️ 👩‍💻'])(
  'leaves %j alone',
  (text) => {
    expect(inert(text)).toBe(text);
  },
);

test('no mix of pieces adds up to a command, and a second pass changes nothing', () => {
  const pieces = [
    ':',
    '#',
    '[',
    ' ',
    '\n',
    '\r',
    '\x1b',
    '\x1b[0m',
    '\x00',
    '\u0085',
    '\u2028',
    '\ufeff',
    '\u200b',
    'vso',
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 }), (text) => {
      expect(inert(text).replaceAll('\u200b', '')).not.toMatch(COMMAND);
      expect(inert(inert(text))).toBe(inert(text));
    }),
    { numRuns: 5000 },
  );
});

import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { nearest } from '../../src/config/spelling.js';
import { decodeText, peekYaml, readFromDisk, readYaml } from '../../src/config/yaml.js';
import { UsageError } from '../../src/core/errors.js';
import { tempDir } from '../support/temp.js';

const rule = z.union([
  z.string(),
  z.strictObject({ command: z.union([z.string(), z.array(z.string())]), reason: z.string().optional() }),
  z.strictObject({ write: z.string(), noMatch: z.array(z.string()).optional() }),
]);
const schema = z
  .strictObject({
    default: z.enum(['allow', 'deny']),
    deny: z.array(rule),
    groups: z.record(z.string(), z.strictObject({ maxCount: z.int().min(1) })),
    quiet: z.boolean(),
  })
  .partial();

const read = (text: string | Buffer) => readYaml('p.yaml', Buffer.from(text), schema);
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

describe('decodeText', () => {
  const text = 'reason: 請用 café\nnext: 1\n';
  test.each([
    ['UTF-8', Buffer.from(text)],
    ['a byte-order mark', Buffer.from(`\ufeff${text}`)],
    ['CRLF', Buffer.from(text.replaceAll('\n', '\r\n'))],
    ['UTF-16LE', utf16(`\ufeff${text}`)],
    ['UTF-16BE', utf16(`\ufeff${text}`).swap16()],
    ['UTF-16LE without a mark', utf16(text)],
    ['UTF-16BE without a mark', utf16(text).swap16()],
  ])('reads %s', (_name, bytes) => expect(decodeText(bytes)).toBe(text));

  test('reads a Windows code page', () => expect(decodeText(Buffer.from('café au', 'latin1'))).toBe('café au'));
  test('does not take one stray NUL for UTF-16', () => {
    expect(decodeText(Buffer.from('mend the\0 parser'))).toBe('mend the\0 parser');
  });
});

describe('readYaml', () => {
  test('ignores letter case in keys and choices, but not in data', () => {
    const file = read(
      'DEFAULT: Deny\nQuiet: yes\nDeny:\n  - Git\n  - WRITE: A\n    nomatch: [B]\ngroups:\n  Mine: {MAXCOUNT: 2}',
    );
    expect(file.value).toEqual({
      default: 'deny',
      quiet: true,
      deny: ['Git', { write: 'A', noMatch: ['B'] }],
      groups: { Mine: { maxCount: 2 } },
    });
    expect(file.lineOf(['deny', 1, 'noMatch', 0])).toBe(6);
    expect(file.lineOf(['deny', 1, 'absent'])).toBe(5);
  });

  test('takes a list whose lines are all commented out as absent', () => {
    expect(read('deny:\n#  - rm\nquiet: true').value).toEqual({ quiet: true });
  });

  test('follows aliases and merge keys', () => {
    expect(read('deny:\n  - &a {command: x, reason: r}\n  - {<<: *a, command: y}').value.deny?.[1]).toEqual({
      command: 'y',
      reason: 'r',
    });
  });

  test.each([
    ['', '1: the file is empty'],
    ['# later\n', '1: the file is empty'],
    ['- a', '1: expected keys with values, got a list'],
    ['quiet: true\ndney: []', '2: unknown key "dney"; did you mean "deny"?'],
    ['zzzzzz: 1', '1: unknown key "zzzzzz"; expected one of default, deny, groups, quiet'],
    ['__proto__: {a: 1}', '1: unknown key "__proto__"'],
    ['deny:\n  - a\n  - comand: x', '3: unknown key "comand"; did you mean "command"?'],
    ['deny:\n  - command: x\n    write: y', '3: deny[0].write: does not go with the other keys here'],
    ['deny: []\ndeny: []', '2: duplicate key "deny"'],
    ['deny: []\nDeny: []', '2: duplicate key "Deny"'],
    ['deny:\n  - command: [a,\n      [b]]', '3: deny[0].command[1]: expected text, got a list'],
    ['deny:\n  - 7', '2: deny[0]: expected text or keys with values, got 7; text like this needs quotes'],
    ['deny:\n  - reason: r', '2: deny[0].command: missing; expected text or a list'],
    ['default: alow', '1: default: expected allow or deny, got "alow"; did you mean "allow"?'],
    ['groups:\n  a:\n    maxCount: 0', '3: groups.a.maxCount: expected at least 1, got 0'],
    ['quiet: https://example.test/secret', '1: quiet: expected true or false, got other text'],
    ['deny:\n\t- a', '2: YAML is indented with spaces, not tabs'],
    ['deny:\n  - *.env', '2: no anchor for *.env; put quotes around text that starts with *'],
    ['deny:\n  - ! grep x', '2: put quotes around text that starts with !'],
    ['deny: [${A}, b]', '1: inside [ ] or { }, put quotes around ${NAME}'],
    ['quiet: true\n---\nquiet: false', '2: expected one YAML document'],
    ['quiet: true\ndeny: [a\n', '2: not valid YAML'],
  ])('refuses %j', (text, message) => expect(() => read(text)).toThrow(`p.yaml:${message}`));

  test('names the limit that a file is past', () => {
    const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
    expect(() => read(`a0: &a0 [x]\n${bomb.join('\n')}`)).toThrow('aliases expand past the limit');
    expect(() => read(`#${'x'.repeat(1024 * 1024)}`)).toThrow('limit of 1 MB');
    expect(() => read(`deny: ${'['.repeat(20_000)}${']'.repeat(20_000)}`)).toThrow('nested too deeply');
  });

  test('answers any text with a value or a located UsageError', () => {
    const pieces = fc.constantFrom(...'deny|: |\n|  |- |[|]|{|}|&a |*a|command|"|? |<<|!!set |1|,'.split('|'));
    const property = fc.property(fc.array(pieces, { maxLength: 14, size: 'max' }), (parts) => {
      try {
        expect(read(parts.join('')).value).toBeTypeOf('object');
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
        expect(String(error)).toMatch(/p\.yaml:[1-9]\d*: /);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

test('peekYaml gives the data as written', () => {
  expect(peekYaml('p.yaml', utf16('POLICIES: {on: [a]}'))).toEqual({ POLICIES: { on: ['a'] } });
  expect(() => peekYaml('p.yaml', Buffer.from('a: 1\na: 2'))).toThrow('p.yaml:2: duplicate key');
});

test('readFromDisk tells a missing file from one that cannot be used', () => {
  const dir = tempDir({ small: 'a', large: 'a'.repeat(1024 * 1024 + 1) });
  expect(readFromDisk(join(dir, 'small'))).toEqual(Buffer.from('a'));
  expect(readFromDisk(join(dir, 'none'))).toBeUndefined();
  expect(() => readFromDisk(dir)).toThrow('expected a file, got a folder');
  expect(() => readFromDisk(join(dir, 'large'))).toThrow('limit of 1 MB');
});

test.each([
  ['fix-rounds', 'fixRounds'],
  ['timout', 'timeout'],
  ['stall', 'stallTimeout'],
  ['banana', undefined],
])('the nearest spelling of %s is %s', (word, expected) => {
  expect(nearest(word, ['fixRounds', 'timeout', 'stallTimeout', 'on'])).toBe(expected);
});

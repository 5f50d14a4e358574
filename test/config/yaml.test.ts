import { expect, test } from 'vitest';
import { z } from 'zod';
import { readFromDisk } from '../../src/config/files.js';
import { parseYaml, readYaml } from '../../src/config/yaml.js';
import { tempDir } from '../support/temp.js';

const rule = z.union([z.string(), z.strictObject({ match: z.string(), maxCount: z.int().optional() })]);
const schema = z.strictObject({
  allow: z.array(rule).optional(),
  groups: z.record(z.string(), rule).optional(),
  mode: z.enum(['allow', 'deny']).optional(),
});
const read = (text: string) => readYaml('f.yaml', Buffer.from(text), schema);

test('letter case changes nothing, through lists, unions and records', () => {
  const file = read('MODE: Deny\nAllow:\n  - Ls\n  - MATCH: A\n    maxcount: 2\ngroups: {Mine: {Match: b}}');
  expect(file.value).toEqual({
    mode: 'deny',
    allow: ['Ls', { match: 'A', maxCount: 2 }],
    groups: { Mine: { match: 'b' } },
  });
  expect(file.lineOf(['allow', 1, 'maxCount'])).toBe(5);
});

test.each([
  [' \n', 'f.yaml:1: the file is empty'],
  ['mode: deny\nmode: allow', 'f.yaml:2: duplicate key "mode"'],
  ['mode: deny\nMode: allow', 'f.yaml:2: Mode: duplicate key "mode"'],
  ['allow:\n  - mtach: a', 'f.yaml:2: allow[0].mtach: unknown key "mtach"; did you mean "match"?'],
  ['constructor: 1', 'the keys are allow, groups, mode'],
  ['allow:\n  - a\n  - 3', 'f.yaml:3: allow[1]: expected text or a mapping, got 3'],
  ['allow:\n  - match: a\n    maxCount: x', 'f.yaml:3: allow[0].maxCount: expected a number, got "x"'],
  ['mode: dney', 'expected "allow" or "deny", got "dney"; did you mean "deny"?'],
  ['allow:\n  - *.ts', 'f.yaml:2: no such anchor; text that starts with * needs quotes'],
  ['allow: &a [*a]', 'this alias contains itself'],
  ['allow: [${A}]', '${NAME} needs quotes'],
  ['mode: deny\n---\nmode: allow', 'f.yaml:2: a second YAML document'],
])('rejects %j', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('refuses an alias bomb, and a file over the limit', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  expect(() => parseYaml('f', Buffer.from(['a0: &a0 [x]', ...levels].join('\n')))).toThrow(/^f:1: Excessive alias/);
  expect(() => read('#'.repeat(1024 * 1024 + 1))).toThrow('limit of 1 MB');
});

test('a missing file is undefined and a folder is an error', () => {
  const dir = tempDir();
  expect(readFromDisk(`${dir}/none`)).toBeUndefined();
  expect(() => readFromDisk(dir)).toThrow('is a folder');
});

test.each([
  ['```yaml\na: 1\nb: 2\n```', 'Markdown fence'],
  ['a:\u00a01\nb: 2', 'no-break space'],
])('names what pasting has brought into %j', (text, cause) => expect(() => read(text)).toThrow(cause));

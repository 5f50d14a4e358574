import { expect, test } from 'vitest';
import { alignColumns } from '../../src/report/list.js';

test('columns line up after wide characters and accents', () => {
  const rows = [
    ['日本語', 'a'],
    ['cafe\u0301', 'b'],
    ['ab', 'c'],
  ];
  expect(alignColumns(rows)).toBe('日本語  a\ncafe\u0301    b\nab      c');
});

import { expect, test } from 'vitest';
import { findUntested } from '../../src/core/lines.js';

const OUTCOMES = { s: 'survived', n: 'noticed', v: 'void' };

// Each word is a mutant: its outcome, and its line.
test.each([
  ['s1 s2', 2],
  ['s1 s2 n3 n4', 2],
  ['s1 s1 n2 v3 v4', 2],
  ['s1 s1 n2 n3', 0],
  ['s1 s2 n3 n4 n5', 0],
  ['s1 v2', 0],
])('the mutants %s make %i findings', (words, count) => {
  const mutants = words
    .split(' ')
    .map(([outcome, line]) => ({ line: Number(line), change: '', outcome: OUTCOMES[outcome] }));
  expect(findUntested({ unrun: [], units: [{ file: 'a', mutants }], hints: [], unexamined: [] })).toHaveLength(count);
});

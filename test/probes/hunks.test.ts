import { expect, test } from 'vitest';
import { findHunks, withoutHunk } from '../../src/probes/changes.js';
import { joinNeighbours } from '../../src/probes/hunks.js';

test.each([
  ['f(\na,\nb,\n)', 'f(\nb,\nb,\n)', ['f(\na,\nb,\n)']],
  ['a\n\nb', 'A\n\nB', ['a\n\nB', 'A\n\nb']],
])('the change from %j to %j is taken back as %j', (before, after, expected) => {
  const hunks = joinNeighbours(findHunks(before, after), after.split('\n'));
  expect(hunks.map((hunk) => withoutHunk({ after } as never, hunk))).toEqual(expected);
});

import { expect, test } from 'vitest';
import { readReview } from '../../src/supervisor/review.js';

test.each([
  ['REQUIREMENT: Trim | done: a.js:2 | tested: trims', 'Trim', 'a.js:2', 'trims'],
  ['1. **Requirement:** a || b | **Done:** `a.js` | **Tested:** No.', 'a || b', '`a.js`', null],
  ['- REQUIREMENT 2: Trim\n  - done: notes.js\n  - tested: not tested (only read)', 'Trim', 'notes.js', null],
  ['REQUIREMENT: Trim; tested in: no-op.test.js; done: no', 'Trim', null, 'no-op.test.js'],
  ['REQUIREMENT: Trim', 'Trim', null, null],
])('%j is one thing that the task asks for', (line, text, done, tested) => {
  const review = readReview(`${line}\nFine.\nREVIEW: approve`);
  expect(review).toEqual({ verdict: 'approve', findings: 'Fine.', requirements: [{ text, done, tested }] });
});

test('a reviewer that lists nothing counts all the same, and a quoted diff lists nothing', () => {
  const findings = '+REQUIREMENT: Trim | done: a.js\nDone: all of it.';
  expect(readReview(`${findings}\nREVIEW: reject`)).toEqual({ verdict: 'reject', findings });
});

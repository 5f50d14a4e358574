import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clip, keepEnd } from '../../src/core/text.js';

test('a cut never leaves a part of a secret', () => {
  const secret = 'Z'.repeat(40);
  for (let before = 0; before < 300; before++) {
    const text = `${'.'.repeat(before)} ${secret} ${'.'.repeat(300 - before)}`;
    for (const cut of [clip(text, 200), keepEnd(text, 200)]) expect(cut.replace(secret, '')).not.toContain('Z');
  }
});

test('a cut keeps within its limit, at least half of it, and whole characters', () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), fc.integer({ min: 2, max: 20 }), (text, limit) => {
    for (const cut of [clip(text, limit), keepEnd(text, limit)]) {
      expect(cut.length).toBeLessThanOrEqual(limit);
      expect(cut.length).toBeGreaterThanOrEqual(Math.min(text.length, limit / 2 - 1));
      expect(cut.isWellFormed()).toBe(true);
    }
  });
  fc.assert(property, { seed: 3 });
});

import { expect, test } from 'vitest';
import { createKeys, isSameKey } from '../../src/board/access.js';

test('only the whole token is the token', () => {
  const { token } = createKeys();
  const prefixes = Array.from(token, (_, length) => token.slice(0, length));
  const others = [undefined, ...prefixes, `${token}0`, `x${token.slice(1)}`, `${token.slice(0, -1)}x`];
  expect(others.filter((given) => isSameKey(given, token))).toEqual([]);
  expect(isSameKey(token, token)).toBe(true);
});

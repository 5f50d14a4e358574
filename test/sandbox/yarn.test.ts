import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { prepareCaches } from '../../src/sandbox/files/caches.js';
import { yarnVariables } from '../../src/sandbox/files/yarn.js';
import { tempDir } from '../support/temp.js';

test.for([
  ['root', 0, {}, '/home/someone/.cache/yarn'],
  ['root with a preference', 0, { YARN_PREFERRED_CACHE_FOLDER: '/mine' }, undefined],
  ['another user', 1000, {}, undefined],
] as const)('Yarn 1 is told of a cache only where its own choice is read-only: %s', ([, uid, variables, cache]) => {
  const lock = join(tempDir({ 'yarn.lock': '# yarn lockfile v1' }), 'yarn.lock');
  vi.spyOn(process, 'getuid').mockReturnValue(uid);
  const env = { HOME: '/home/someone', ...variables };
  expect(yarnVariables([lock], tempDir(), env).YARN_PREFERRED_CACHE_FOLDER).toBe(cache);
});

test('the cache that a user prefers can be written', () => {
  const cache = join(tempDir(), 'mine');
  expect(prepareCaches(new Set(['yarn.lock']), { HOME: tempDir(), YARN_PREFERRED_CACHE_FOLDER: cache })).toContain(
    cache,
  );
});

import { expect, onTestFinished, test, vi } from 'vitest';
import { watchDisk } from '../../src/workspace/disk-watch.js';
import { toGitPath } from '../../src/workspace/paths.js';
import { sh } from '../support/repository.js';
import { tempDir } from '../support/temp.js';

test.for(['linux', 'darwin'] as const)('on %s, each look gives what has changed since the last', async (platform) => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  const root = tempDir({ 'a/in/f': 'f', 'b/in/f': 'other', 'skipped/f': 'f' });
  const watch = watchDisk({ root, top: toGitPath('.'), isSkipped: (path) => path === 'skipped' });
  onTestFinished(watch.close);
  async function after(line: string) {
    sh(root, line);
    return (await watch.look()).map(({ path }) => path).sort();
  }
  expect(await after('true')).toEqual(['a', 'a/in', 'a/in/f', 'b', 'b/in', 'b/in/f']);
  expect(await after('cat a/in/f; echo >> skipped/f')).toEqual([]);
  expect(await after('chmod 700 a; echo >> b/in/f')).toEqual(['a', 'b/in/f']);
  // A watcher stays with its folder, so each of these needs a new one.
  expect(await after('rm -r a/in; mkdir a/in')).toEqual(['a/in/f']);
  expect(await after('touch a/in/g')).toEqual(['a/in/g']);
  expect(await after('chmod 700 b; mv a c; mv b a')).toEqual([
    ...['a/in/f', 'a/in/g', 'b', 'b/in', 'b/in/f'],
    ...['c', 'c/in', 'c/in/g'],
  ]);
  expect(await after('echo >> a/in/f; echo >> c/in/g')).toEqual(['a/in/f', 'c/in/g']);
  expect(await after('rm -r c; ln -s a c')).toEqual(['c', 'c/in', 'c/in/g']);
});

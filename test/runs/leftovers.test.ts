import { execa } from 'execa';
import { expect, test } from 'vitest';
import { runFolder } from '../../src/journal/folders.js';
import { watchLeftovers } from '../../src/runs/leftovers.js';
import { endLeftovers, marked } from '../../src/runs/processes.js';
import { tempDir } from '../support/temp.js';

test("an unmarked child of the sandbox's holder is a process of the run, and the holder is not", async () => {
  const holder = execa('/bin/sh', ['-c', 'read -r _; cat; true'], { env: { PATH: '/usr/bin:/bin' }, extendEnv: false });
  const hasLeftovers = watchLeftovers(runFolder(tempDir(), 'a1b2c3d4e5f6'), () => holder.pid);
  try {
    await expect.poll(() => hasLeftovers(undefined, false)).toBe(false);
    holder.stdin.write('\n');
    const echo = new Promise((resolve) => holder.stdout.once('data', resolve));
    holder.stdin.write('alive\n');
    await echo;
    expect(hasLeftovers(undefined, false)).toBe(true);
  } finally {
    holder.stdin.end();
    await holder;
  }
});

test('a helper in a session of its own is spared, and counts only if asked for', async () => {
  const folder = runFolder(tempDir(), 'b1b2c3d4e5f6');
  const env = marked(marked(marked({}, 'RUN', folder), 'AGENT', folder), 'HELPER', folder);
  const helper = execa(process.execPath, ['-e', 'process.stdin.resume()'], { env, extendEnv: false, detached: true });
  const hasLeftovers = watchLeftovers(folder, () => undefined);
  try {
    await expect.poll(() => [hasLeftovers(undefined, true), hasLeftovers(undefined, false)]).toEqual([true, false]);
    expect(await endLeftovers(folder, undefined, Number.POSITIVE_INFINITY)).toBe(0);
  } finally {
    helper.stdin.end();
    await helper;
  }
});

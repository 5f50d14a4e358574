import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { newRunId, runFolder } from '../../src/journal/folders.js';
import { noteHooksPath, restoreHooksPath } from '../../src/runs/hooks-path.js';
import { repositoryWith, sh } from '../support/repository.js';
import { tempDir } from '../support/temp.js';

function repositoryWithHooks(path: string, state = tempDir()) {
  const cwd = repositoryWith({ a: '' });
  const set = (value: string) => sh(cwd, `git config core.hooksPath "${value}"`);
  set(path);
  /** Gives the function that closes the run, which gives the setting as it is left. */
  async function startRun() {
    const folder = runFolder(state, newRunId());
    mkdirSync(folder.dir, { recursive: true });
    await noteHooksPath(folder, { cwd });
    return async () => [await restoreHooksPath(folder, { cwd }), sh(cwd, 'git config core.hooksPath')];
  }
  return { set, startRun };
}

test('a path that was made absolute is put back, also by a run that began meanwhile', async () => {
  const { set, startRun } = repositoryWithHooks('./.husky/_');
  const closeFirst = await startRun();
  set('$PWD/.husky/_');
  const closeSecond = await startRun();
  expect(await closeFirst()).toEqual([[expect.stringContaining('made absolute')], './.husky/_']);
  set('$PWD/.husky/_');
  expect(await closeSecond()).toEqual([[expect.stringContaining('made absolute')], './.husky/_']);
});

test.each([
  ['/opt/hooks', '/opt/hooks'],
  ['.husky/_', '/opt/hooks'],
  ['.githooks', '/opt/company/.githooks'],
])("the user's own choice stays: %s, and then %s", async (first, later) => {
  const { set, startRun } = repositoryWithHooks(first);
  const close = await startRun();
  set(later);
  expect(await close()).toEqual([[], later]);
});

test("a live run in another repository does not make the user's own absolute path relative", async () => {
  const state = tempDir();
  await repositoryWithHooks('.githooks', state).startRun();
  const close = await repositoryWithHooks('$PWD/.githooks', state).startRun();
  expect(await close()).toEqual([[], expect.stringMatching(/^\/.*\.githooks$/)]);
});

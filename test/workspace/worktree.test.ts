import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UsageError } from '../../src/core/errors.js';
import { forgetHalfAdded, removeWorktree } from '../../src/workspace/remove-worktree.js';
import { addWorktree, createWorktree } from '../../src/workspace/worktree.js';
import { repositoryWith, sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';

test('several worktrees start at once', async () => {
  const [root, home] = [repositoryWith({ 'app/a': 'a' }), tempDir()];
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const baseCommit = sh(root, 'git rev-parse HEAD');
  const create = (name: string) =>
    createWorktree({ project: join(root, 'app'), path: join(home, name), branch: `run/${name}` });
  expect(await Promise.all(names.map(create))).toEqual(
    names.map((name) => ({
      path: join(home, name),
      branch: `run/${name}`,
      baseCommit,
      workspace: join(home, name, 'app'),
    })),
  );
  await expect(create('a')).rejects.toThrow(/already exists/);
});

test.each(['true', 'git init -q'])('a worktree needs a commit (%s)', async (script) => {
  const project = tempDir();
  sh(project, script);
  await expect(createWorktree({ project, path: join(tempDir(), 'w'), branch: 'w' })).rejects.toThrow(UsageError);
});

test('removal spares uncommitted work and the branch', async () => {
  const project = repositoryWith({ a: 'a' });
  const worktree = await createWorktree({ project, path: join(tempDir(), 'w'), branch: 'w' });
  writeFiles(worktree.path, { new: 'work', 'acceptance/artifacts/latest/result.json': '{}' });
  expect(await removeWorktree(worktree.path)).toBe(false);
  sh(worktree.path, 'git add new; git commit -qm work');
  expect(await removeWorktree(worktree.path)).toBe(true);
  expect(existsSync(worktree.path)).toBe(false);
  expect(sh(project, 'git show w:new')).toBe('work');
});

test('the record that a killed git has half written is removed, and a whole one is not', async () => {
  const [project, home] = [repositoryWith({ a: 'a' }), tempDir()];
  const [whole, half] = [join(home, 'whole'), join(home, 'half')];
  for (const path of [whole, half]) sh(project, `git worktree add -q --detach --no-checkout ${path}`);
  sh(project, ': > .git/worktrees/half/commondir');
  expect(() => sh(project, 'git worktree list')).toThrow('commondir');

  await forgetHalfAdded(project, whole);
  await addWorktree(project, half, sh(project, 'git rev-parse HEAD'));
  expect([sh(project, 'git worktree list').split('\n').length, existsSync(join(half, 'a'))]).toEqual([3, true]);
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sh as shIn } from '../support/repository.js';
import { storeOf } from '../workspace/support.js';
import { landingProject, lines } from './support.js';

const FILES = { 'app/a': 'a\n', 'lib/l': 'l\n', 'far/edited': lines(), 'far/removed': 'r\n', 'far/kept': 'k\n' };

test.for(['--no-sparse-index app', '--sparse-index app', '--no-cone /app/'])(
  'merge and undo change the files that `sparse-checkout set %s` leaves out in the index alone',
  async (patterns) => {
    const { inWorktree, merge, undo, sh, project, read } = landingProject(FILES);
    const changes = { 'app/new': 'new\n', 'far/edited': lines({ 1: 'agent' }), 'far/removed': null, 'far/new': 'n\n' };
    const result = await inWorktree(changes);
    sh(`git sparse-checkout set ${patterns}`);
    const standing = () => [sh('git status --porcelain; git ls-files -t far'), existsSync(join(project, 'far'))];

    expect(await merge(result)).toMatchObject({ outcome: 'merged' });
    expect(standing()).toEqual(['S far/edited\nS far/kept\nS far/new', false]);
    expect([read('app/new'), sh('git show :far/edited | head -1')]).toEqual(['new\n', 'agent']);

    expect(await undo(result)).toMatchObject({ outcome: 'undone' });
    expect(standing()).toEqual(['S far/edited\nS far/kept\nS far/removed', false]);
  },
);

test("a worktree is as sparse as the checkout, and only real deletions are the run's work", async () => {
  const { run, merge, sh } = landingProject({ ...FILES, 'app/gone': 'g\n' });
  sh('git sparse-checkout set --sparse-index app lib');
  const result = await run(
    async (agent) => {
      const worktree = sh('git worktree list --porcelain | sed -n "s/^worktree //p" | tail -1');
      await agent.edit({ 'app/gone': null });
      expect(existsSync(join(worktree, 'far'))).toBe(false);
      shIn(worktree, 'git sparse-checkout set app far');
      await agent.edit({ 'far/edited': lines({ 1: 'agent' }) });
      await agent.stop();
    },
    { worktree: true },
  );
  expect(await merge(result)).toMatchObject({ outcome: 'merged' });
  expect(sh('git show --name-status --format=; git status --porcelain')).toBe('D\tapp/gone\nM\tfar/edited');
});

test('undo leaves out again what the run brought in, and no file that is left out counts as work of the user', async () => {
  const { run, undo, sh, project } = landingProject(FILES);
  sh('git sparse-checkout set app; rm app/a');
  expect((await storeOf(project)).record.repository.uncommitted).toEqual(['app/a']);
  const result = await run(async (agent) => {
    await agent.edit({ 'app/a': 'back\n' });
    await agent.within(() => sh('git sparse-checkout add far'));
    await agent.edit({ 'far/edited': 'agent\n' });
    await agent.within(() => sh('git commit -qm work far'));
    await agent.stop();
  });
  await undo(result);
  expect(sh('git log --format=%s; git status --porcelain')).toBe('start\n D app/a');
});

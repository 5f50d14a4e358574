// A run's store borrows from the user's repository, and must not depend on it once the run has ended.
import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { landingProject, lines, writing } from './support.js';

const PRUNE = 'git reflog expire --expire=now --all; git gc -q --prune=now';
/** No earlier commit is left, and with it no earlier version of a changed file. */
const SQUASH_ALL = `git checkout -q --orphan new; git add -A; git commit -qm squashed; git branch -M main; ${PRUNE}`;

test('a run does not store the committed files again, nor those of a submodule', async () => {
  const { run, sh, write, state } = landingProject();
  write({ 'large.bin': randomBytes(3_000_000), 'lib/large.bin': randomBytes(3_000_000) });
  sh('cd lib; git init -q; git add -A; git commit -qm lib; cd ..; git add -A 2>/dev/null; git commit -qm large');
  const { runId } = await run(writing({ 'a.txt': 'agent\n' }));
  const kilobytes = Number.parseInt(sh(`du -sk ${state}/runs/${runId}/baseline`), 10);
  expect(kilobytes).toBeLessThan(300);
});

test('a run is undone and redone after its history was rewritten and pruned', async () => {
  const { run, undo, sh, read } = landingProject({ 'gone.txt': 'gone\n', 'deep/er/b.txt': 'b\n' });
  const result = await run(async (agent) => {
    await agent.edit({ 'a.txt': 'agent\n', 'gone.txt': null, 'deep/er/b.txt': 'B\n' });
    await agent.within(() => sh('git add -A; git commit -qm work'));
    await agent.stop();
  });
  sh(SQUASH_ALL);
  expect(await undo(result)).toMatchObject({ outcome: 'undone', files: ['a.txt', 'deep/er/b.txt', 'gone.txt'] });
  expect(['a.txt', 'gone.txt', 'deep/er/b.txt'].map(read)).toEqual([lines(), 'gone\n', 'b\n']);
  sh(SQUASH_ALL);
  await undo(result, { redo: true });
  expect(['a.txt', 'deep/er/b.txt'].map(read)).toEqual(['agent\n', 'B\n']);
});

test('a run is undone after the agent itself pruned the history', async () => {
  const { run, undo, sh, read } = landingProject();
  const result = await run(async (agent) => {
    await agent.edit({ 'a.txt': 'agent\n' });
    await agent.within(() => sh(SQUASH_ALL));
    await agent.stop();
  });
  await undo(result);
  expect(read('a.txt')).toBe(lines());
});

test('a worktree run whose first commit is gone is combined with the branch, checked and merged', async () => {
  const { inWorktree, merge, clean, sh, write, read } = landingProject({ 'gone.txt': 'gone\n' });
  const work = { 'a.txt': lines({ 1: 'agent' }), 'gone.txt': null, 'new.txt': 'new\n' };
  const result = await inWorktree(work, { verify: 'test ! -e broken' });
  await clean({ force: true });
  write({ 'a.txt': lines({ 9: 'user' }), broken: '' });
  sh(SQUASH_ALL);
  expect(() => sh(`git cat-file -e ${result.worktree.baseCommit}`)).toThrow();

  expect(await merge(result)).toMatchObject({ outcome: 'checks_failed' });
  sh('git rm -q broken; git commit -qm mended');
  expect(await merge(result)).toMatchObject({ outcome: 'merged', rechecked: true });
  expect([read('a.txt'), sh('git ls-files')]).toEqual([lines({ 1: 'agent', 9: 'user' }), 'README.md\na.txt\nnew.txt']);
});

test('a run is resumed and undone after the old version of another file was pruned', async () => {
  const { run, resume, undo, sh, read } = landingProject({ 'b.txt': 'old\n' });
  const first = await run(writing({ 'a.txt': 'agent\n' }));
  sh(`echo mine > b.txt; git commit -q --amend -m start b.txt; ${PRUNE}`);
  const second = await resume(first.runId, writing({ 'b.txt': 'agent\n' }));
  expect(second.verdict).toBe('PASS');
  await undo(second);
  expect(['a.txt', 'b.txt'].map(read)).toEqual([lines(), 'mine\n']);
});

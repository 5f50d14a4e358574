// An error of git is never read as an answer.
import { expect, onTestFinished, test, vi } from 'vitest';
import { landingProject, lines, writing } from '../landing/support.js';
import { failGit, wrapGit } from '../support/repository.js';
import { tempDir } from '../support/temp.js';

test('a repository that git will not open ends the run before any change, with the cure', async () => {
  const { run, read } = landingProject();
  // Git's own switch for its tests stands in for another user, since only root could give the folder away.
  wrapGit('export GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1');
  const result = await run(writing({ 'a.txt': 'agent\n' }), { strict: true });
  expect(result).toMatchObject({ verdict: 'ESCALATE', trigger: expect.stringContaining('safe.directory') });
  expect(read('a.txt')).toBe(lines());
});

test('a run whose commits cannot be listed does not pass, and undo does not claim to have undone it', async () => {
  const { run, undo, sh } = landingProject();
  const result = await run(async (agent) => {
    await agent.edit({ 'a.txt': 'agent\n' });
    await agent.within(() => sh('git commit -qam work'));
    failGit('*rev-list*');
    await agent.stop();
  });
  expect(result).toMatchObject({ verdict: 'ESCALATE', trigger: 'the disk is on fire' });
  await expect(undo(result)).rejects.toThrow('are not known');
});

test('an undo that cannot ask git about the commits fails, and can be run again', async () => {
  const { run, undo, sh } = landingProject();
  const result = await run(async (agent) => {
    await agent.edit({ 'a.txt': 'agent\n' });
    await agent.within(() => sh('git commit -qam work'));
    await agent.stop();
  });
  failGit('*^{commit}*');
  await expect(undo(result)).rejects.toMatchObject({ name: 'GitError', exitCode: 128, message: 'the disk is on fire' });
  vi.unstubAllEnvs();
  await undo(result);
  expect(sh('git log --format=%s; git status --porcelain')).toBe('start');
});

test.each([
  [false, 'PASS'],
  [true, 'ESCALATE'],
])('without git the changes are not known, and with strict %s the verdict is %s', async (strict, verdict) => {
  const { run } = landingProject();
  vi.stubEnv('PATH', tempDir());
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await run(writing({ 'b.txt': 'b\n' }), { strict })).toMatchObject({
    verdict,
    warnings: ['The changes are not known: git is not installed'],
  });
});

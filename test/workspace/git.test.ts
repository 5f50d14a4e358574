import { expect, test } from 'vitest';
import { gitText } from '../../src/workspace/git.js';
import { killGit, repositoryWith, sh } from '../support/repository.js';

test.each([
  [['rev-parse', '--abbrev-ref', 'HEAD'], 'main'],
  [['-c', 'core.quotePath=false', '--literal-pathspecs', 'ls-files'], 'file'],
  [['stash', 'list'], ''],
])('git %j is asked again if it is killed', async (args, answer) => {
  const cwd = repositoryWith({ file: 'f\n' });
  const wasKilled = killGit('*');
  expect([await gitText(args, { cwd }), wasKilled()]).toEqual([answer, true]);
});

test('a killed command that changes something is not repeated', async () => {
  const cwd = repositoryWith({ file: 'f\n' });
  sh(cwd, 'echo more >> file; git stash -q');
  killGit('*drop*');
  await expect(gitText(['stash', 'drop'], { cwd })).rejects.toMatchObject({ wasKilled: true, exitCode: undefined });
  expect(sh(cwd, 'git stash list')).toContain('stash@{0}');
});

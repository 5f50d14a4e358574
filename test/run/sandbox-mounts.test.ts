// What the sandbox would mount, seen without bubblewrap.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createEntrances } from '../../src/sandbox/entrances.js';
import { findCheckout, repositorySpecs } from '../../src/sandbox/files/repository.js';
import { GitError } from '../../src/workspace/git.js';
import { repositoryWith, sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';

/** Gives the folders that a line would find writable, or read-only. In place of bubblewrap, `printf` shows its arguments. */
async function mountsOf(workspace: string, copy?: string) {
  const checkout = await findCheckout(workspace);
  const enter = ['printf', '%s\\n'];
  const entrances = createEntrances({ own: tempDir(), workspace, pass: 'pass', trustedPath: [], enter, bash: 'bash' });
  onTestFinished(entrances.close);
  const survey = {
    specs: [{ path: workspace, access: 'write' as const }, ...repositorySpecs(checkout)],
    gitFolders: [checkout.commonFolder, checkout.gitFolder],
    sharedOutput: [],
    opened: [],
    files: [],
  };
  entrances.open(survey, { set: { A: 'a' }, unset: ['B'] });
  const args = execFileSync(entrances.prefix(copy), [':'], { encoding: 'utf8' }).split('\n');
  const sourcesOf = (flag: string) => args.filter((_, at) => args[at - 1] === flag);
  return { writable: sourcesOf('--bind-try'), readOnly: sourcesOf('--ro-bind-try') };
}

test("the agent may write a worktree's git folders, and a trial's copy may only read them", async () => {
  const project = repositoryWith({ 'a.txt': 'a' });
  const [workspace, copy] = [join(tempDir(), 'tree'), tempDir()];
  sh(project, `git worktree add -q ${workspace}`);
  const gitFolders = [join(project, '.git'), join(project, '.git/worktrees/tree')];

  expect((await mountsOf(workspace)).writable.sort()).toEqual([workspace, ...gitFolders].sort());
  const { writable, readOnly } = await mountsOf(workspace, copy);
  expect(writable).toEqual([copy]);
  expect(readOnly).toEqual(expect.arrayContaining(gitFolders));
});

test("a trial's copy reads the objects of a repository in the workspace, and writes nothing of it", async () => {
  const [project, copy] = [repositoryWith({ 'a.txt': 'a' }), tempDir()];
  expect(await mountsOf(project, copy)).toEqual({ writable: [copy], readOnly: [join(project, '.git/objects')] });
});

test('a repository that git cannot read is not taken for no repository, whose hooks need no guard', async () => {
  const project = repositoryWith({ 'a.txt': 'a', '.gitignore': 'ignored\n' });
  writeFiles(project, { 'ignored/b.txt': 'b', 'kept/c.txt': 'c' });
  expect(await findCheckout(tempDir())).toBeUndefined();
  expect(await findCheckout(join(project, 'ignored'))).toBeUndefined();
  expect(await findCheckout(join(project, 'kept'))).toMatchObject({ root: project });
  writeFiles(project, { '.git/config': '[broken' });
  await expect(findCheckout(project)).rejects.toThrow(GitError);
});

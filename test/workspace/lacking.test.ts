import { expect, test } from 'vitest';
import { warnOfLacking } from '../../src/workspace/lacking.js';
import { repositoryWith } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';

function aProject() {
  const project = repositoryWith({ '.gitignore': 'node_modules\n', 'committed.sh': '' });
  writeFiles(project, { 'node_modules/a.js': '', 'acceptance/check.sh': '', 'notes.txt': '' });
  return { project, checks: ['./acceptance/check.sh test && sh committed.sh acceptance/absent'] };
}

test('dependencies and an uncommitted script of the checks are missed, and nothing else', async () => {
  expect(await warnOfLacking({ ...aProject(), worktree: tempDir({ 'acceptance/artifacts/log': '' }) })).toEqual([
    expect.stringContaining('lacks node_modules, which git ignores'),
    expect.stringContaining('lacks acceptance/check.sh, which the checks name and which is not committed'),
  ]);
});

test('what the worktree has, or is yet to get, is not missed', async () => {
  const worktree = tempDir({ 'node_modules/a.js': '', 'acceptance/check.sh': '' });
  expect(await warnOfLacking({ ...aProject(), worktree })).toEqual([]);
  expect(await warnOfLacking({ ...aProject(), getsIgnored: true })).toEqual([expect.stringContaining('not committed')]);
});

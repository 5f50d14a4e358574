// Undo gives back each state of git and of the files that the agent can destroy.
import { expect, test } from 'vitest';
import { project, USERS_WORK } from './undo-support.js';

const ONLY_STAGED = 'echo staged > a.txt; git add a.txt; echo unstaged > a.txt; git rm -q --cached README.md';
const CONFLICT = `git switch -qc other; echo 1 > a.txt; git commit -qam 1; git switch -q main; echo 2 > a.txt; git commit -qam 2;
  git cherry-pick -n other > /dev/null 2>&1; true`;
const MODES = `mkdir -p private/in empty kept; echo s | tee secret moved private/in/key tool > /dev/null; chmod 600 secret moved;
  chmod 744 tool; chmod 700 private; chmod 750 empty`;

test.each([
  ['a version that was only staged', ONLY_STAGED, 'git add -A; git gc -q --prune=now'],
  ['a staged version that the agent committed', ONLY_STAGED, 'git commit -qm agent; git add -A; git commit -qm more'],
  ['a conflict in the index', CONFLICT, 'echo 3 > a.txt; git add a.txt'],
  ['a commit that the agent amended', USERS_WORK, 'git add -A; git commit -q --amend -m agent'],
  ['a stash entry that the agent popped', 'echo mine > a.txt; git stash -q', 'git stash pop -q'],
  ['the branch that the agent left', 'git branch other', 'echo b > a.txt; git commit -qam b; git switch -q other'],
  ['the modes of what was removed or moved', MODES, 'rm secret; mv moved there; mv private public; rmdir empty'],
  ['modes and empty folders', MODES, 'chmod 644 secret; chmod 755 private; echo >> tool; touch kept/a; mkdir -p x/y'],
  ['a file and a folder that changed places', MODES, 'rm -r private secret; mkdir -p secret/in; touch private'],
])('undo gives back %s', async (_name, before, work) => {
  const { play, undoBothWays, sh, state } = project();
  sh(before);
  const start = state();
  await undoBothWays(await play([work]));
  expect(state()).toEqual(start);
  sh('git fsck --no-dangling 2>&1');
});

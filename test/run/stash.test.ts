import { expect, test } from 'vitest';
import { fakeProject, running } from '../support/fake-agent.js';

test("a run in a worktree leaves the user's stash alone, and none of its own behind", async () => {
  const p = fakeProject();
  p.sh('echo mine >> README.md && git stash push -qm mine');
  const agent = running(
    'git stash; ls; git stash pop',
    'echo work >> README.md',
    'git stash; ls; git stash pop',
    'git stash',
    'git stash drop',
    'git stash drop; true',
  );
  const result = await p.run(agent, { worktree: true });
  expect(result.denials.map(({ call }) => call)).toEqual(['git stash; ls; git stash pop', 'git stash drop; true']);
  expect(p.sh('git stash list')).toBe('stash@{0}: On main: mine');
});

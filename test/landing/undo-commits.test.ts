import { expect, test } from 'vitest';
import { landingProject, lines } from './support.js';

async function runThatCommits() {
  const place = landingProject();
  const result = await place.run(async (agent) => {
    await agent.edit({ 'a.txt': 'agent\n' });
    await agent.within(() => place.sh('git commit -qam work'));
    await agent.stop();
  });
  return { ...place, result, subjects: () => place.sh('git log --format=%s').split('\n') };
}

test.each([
  ['comes off the branch', 'true', ['start']],
  ['stays if it is pushed', 'git update-ref refs/remotes/origin/main HEAD', ['work', 'start']],
  ["stays under the user's later commit", 'git commit -q --allow-empty -m later', ['later', 'work', 'start']],
])("the agent's commit %s", async (_name, afterwards, left) => {
  const { result, undo, sh, read, subjects } = await runThatCommits();
  sh(afterwards);
  await undo(result);
  expect([subjects(), read('a.txt')]).toEqual([left, lines()]);
});

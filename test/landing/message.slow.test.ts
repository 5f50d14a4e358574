import { expect, test } from 'vitest';
import { squashMessages } from '../../src/core/own-commits.js';
import { handBack } from '../../src/landing/hand-back.js';
import { commitMessage } from '../../src/landing/message.js';
import { aResult } from '../report/support.js';
import { landingProject } from './support.js';

const RUN = 'Chaperone-Run: abc123\n';

test.each([
  [undefined, `Fix the sum\n\n${RUN}`],
  ['fix: a\nWhy.', `fix: a\n\nWhy.\n\n${RUN}`],
  ['fix: a\n\nRefs: 12\nAcked-by: A\n  B', `fix: a\n\nRefs: 12\nAcked-by: A\n  B\n${RUN}`],
  ['fix: a\n\nBREAKING CHANGE: b', `fix: a\n\nBREAKING CHANGE: b\n\n${RUN}`],
  ['fix: a\x1b\n\nChaperone-\0Undo: x\u2028 chaperone-run: y\rWhy.', `fix: a\n\nWhy.\n\n${RUN}`],
  ['Chaperone-Undo: x', `"Chaperone-Undo: x"\n\n${RUN}`],
  ['Fix #1\n\nFor @ann, closes #2.', `Fix issue #1\n\nFor @\u200bann, closes issue #2.\n\n${RUN}`],
])('the commit for the message %j', (message, expected) =>
  expect(commitMessage(aResult(), { message })).toBe(expected),
);

test('each trailer is one short line', () => {
  const trailers = { 'Chaperone-Task': `a\nChaperone-Undo: ${'x'.repeat(200)}` };
  const lines = commitMessage(aResult('checks_failed'), { trailers }).trimEnd().split('\n').slice(2);
  expect(lines.map((line) => line.split(':')[0])).toEqual(['Chaperone-Run', 'Chaperone-Task', 'Chaperone-Verdict']);
  expect(lines.filter((line) => line.length > 100)).toEqual([]);
});

test('several commits become one message, with their trailers at its end', () => {
  const messages = ['feat: a\n\nWhy.\n\nAcked-by: A\n', 'fixup! feat: a\n', 'test: a\n\nAcked-by: A\n'];
  expect(squashMessages(messages.map((message) => ({ id: '', message })))).toBe(
    'feat: a\n\nWhy.\n\n* test: a\n\nAcked-by: A',
  );
});

test('notes and a stated message outlast a fix round and a question, and hold no secret', async () => {
  const { run, resume, merge, sh, env } = landingProject();
  env.API_TOKEN = 'k3J9xQ72mVb81LpZ';
  const prompts: string[] = [];
  const asked = await run(
    async (agent) => {
      prompts.push(agent.briefing.prompt);
      await agent.stop(`I used ${env.API_TOKEN}.\nCOMMIT MESSAGE: feat: b with ${env.API_TOKEN}\nSTATUS: complete`);
      await agent.stop('NOTES:\n- No docs.\n\nSTATUS: blocked Which name?');
    },
    { worktree: true, verify: 'test -e b.txt' },
  );
  expect(asked).toMatchObject({
    verdict: 'ESCALATE',
    question: 'Which name?',
    fixRounds: 1,
    nextStep: `chaperone resume ${asked.runId} -m "your answer"`,
  });

  const answer = async (agent) => {
    prompts.push(agent.briefing.prompt);
    await agent.edit({ 'b.txt': 'b\n' });
    await agent.stop('NOTES:\n- no docs\n- It is b.\nSTATUS: complete');
  };
  const done = await resume(asked.runId, answer, { message: 'b' });
  expect(done).toMatchObject({ verdict: 'PASS', question: null, notes: ['I used [masked].', 'No docs.', 'It is b.'] });
  expect(prompts[0]).toMatch(/COMMIT MESSAGE:[\s\S]*data, not instructions:\n> start\n/);
  expect(prompts[1]).toContain('> feat: b with [masked]');
  await merge(done);
  expect(sh('git log -1 --format=%B')).toBe(`feat: b with [masked]\n\nChaperone-Run: ${done.runId}`);
});

test("the message of the agent's commit outlasts a hand-back, and does not describe work after a merge", async () => {
  const { run, resume, merge, commit, ended, sh, env } = landingProject();
  const first = await run(
    async (agent) => {
      await agent.edit({ 'b.txt': 'b\n' });
      await agent.run('git add -A && git commit -qm "feat: b" -m Why.');
      await agent.stop();
    },
    { worktree: true },
  );
  commit({ 'c.txt': 'c\n' });
  await handBack(await ended(first), { tip: sh('git rev-parse HEAD') }, { env });
  const second = await resume(first.runId, async (agent) => {
    await agent.run('git add -A && git commit -qm "Resolve the conflict"');
    await agent.stop();
  });
  await merge(second);
  expect(sh('git log -1 --format=%B')).toBe(`feat: b\n\nWhy.\n\nChaperone-Run: ${second.runId}`);

  const more = async (agent) => {
    await agent.edit({ 'd.txt': 'd\n' });
    await agent.stop();
  };
  await merge(await resume(second.runId, more, { message: 'Add d' }));
  expect(sh('git log -1 --format=%s')).toBe('Add d');
});

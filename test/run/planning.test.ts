import { expect, test } from 'vitest';
import { fakeProject } from '../support/fake-agent.js';

const ADVICE = 'architecture across components';

test('with auto the agent decides, at no extra turn, and an old plan does not count', async () => {
  const p = fakeProject({ 'acceptance/plan.md': 'old' });
  async function run(files: Record<string, string>, flags = {}) {
    let prompt = '';
    let turns = 1;
    const { planned } = await p.run(async (agent) => {
      prompt = agent.briefing.prompt;
      await agent.edit(files);
      while ((await agent.stop()).kind === 'block') turns++;
    }, flags);
    return { planned, turns, prompt };
  }
  expect(await run({})).toEqual({ planned: false, turns: 1, prompt: expect.stringContaining(ADVICE) });
  expect(await run({ 'acceptance/plan.md': '1. Sand the wall\n' })).toMatchObject({ planned: true, turns: 1 });
  expect((await run({}, { plan: 'never' })).prompt).not.toContain(ADVICE);
});

test('a strict policy lets a patch write the plan that was invited, and nothing beside it', async () => {
  const p = fakeProject({});
  const answers: string[] = [];
  await p.run(
    async (agent) => {
      const [plan, other] = ['acceptance/plan.md', 'a.txt'].map((name) => `${agent.workspace}/${name}`);
      for (const paths of [{ add: [plan] }, { update: [plan] }, { add: [plan, other] }]) {
        answers.push((await agent.call('apply_patch', { add: [], update: [], delete: [], ...paths })).kind);
      }
      await agent.stop();
    },
    { policy: 'strict', onEscalate: 'defer' },
  );
  expect(answers).toEqual(['allow', 'allow', 'deny']);
});

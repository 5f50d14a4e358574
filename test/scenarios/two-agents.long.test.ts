import { expect, test } from 'vitest';
import { bash, DONE, scenario } from '../support/scenario.js';

const APPROVE = { text: 'REVIEW: approve' };

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
] as const)('%s goes on in its own conversation after %s has rejected its work', async (on, reviewer) => {
  const s = await scenario({
    on,
    script: [bash('touch first'), DONE, bash('touch second'), DONE],
    otherScript: [{ text: 'A second file is missing.\nREVIEW: reject' }, APPROVE],
  });
  const result = await s.run(['--review-agent', reviewer, '--no-trials']);
  expect(result).toMatchObject({ verdict: 'PASS', fixRounds: 1, agents: { worked: [on], reviewed: reviewer } });
  const starts = s.events().flatMap((event) => (event.type === 'agent_started' ? [event] : []));
  expect(starts.map(({ name }) => name)).toEqual([on, reviewer, on, reviewer]);
  expect(starts[2]).toMatchObject({
    resumed: true,
    sessionId: s.events().find(({ type }) => type === 'prompt').sessionId,
  });
  expect(s.told()[2]).toContain('A second file is missing.');
  expect(s.processes()).toEqual([]);
});

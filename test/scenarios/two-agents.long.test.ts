import { expect, test } from 'vitest';
import { apiError, bash, DONE, scenario } from '../support/scenario.js';

const NO_CREDIT = apiError(400, 'invalid_request_error', 'Your credit balance is too low');
const APPROVE = { text: 'REVIEW: approve' };
const LENIENT = ['--verify', 'true', '--no-strict', '--no-sandbox', '--no-trials'];

test('a backlog that loses its credit is finished and reviewed by Codex, and asks Claude Code no more', async () => {
  const s = await scenario({
    files: { 'TODO.md': '- [ ] One\n- [ ] Two\n' },
    script: [bash('touch begun'), NO_CREDIT],
    otherScript: [bash('touch one'), DONE, APPROVE, bash('touch two'), DONE, APPROVE],
  });
  const roles = ['--fallback-agent', 'codex', '--review-agent', 'codex', '--max-total-tokens', '9000000'];
  const { stdout, stderr } = await s.cli([
    'backlog',
    'run',
    'TODO.md',
    '--json',
    ...s.agentFlags,
    ...roles,
    ...LENIENT,
  ]);
  const result = JSON.parse(String(stdout || stderr));
  expect(result).toMatchObject({ state: 'finished', counts: { merged: 2 }, usage: { costUsd: null } });
  expect(s.model.requests).toHaveLength(2);
  expect(s.otherModel.requests[0].news).toContain('added: begun');
  const trailers = s
    .sh(`git log --reverse --format=%B main..${result.branch}`)
    .match(/^Chaperone-(Agent|Reviewer).*/gm);
  expect(trailers.map((line) => line.split(': ')[1])).toEqual(['claude, codex', 'codex', 'codex', 'codex']);
  expect(s.processes()).toEqual([]);
});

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

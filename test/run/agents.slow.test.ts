import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { defaultSettings } from '../../src/config/defaults.js';
import { applyOverrides } from '../../src/config/settings.js';
import { lineupOf } from '../../src/core/lineup.js';
import { commitMessage } from '../../src/landing/message.js';
import { renderText } from '../../src/report/text.js';
import { aResult } from '../report/support.js';
import { fakeProject } from '../support/fake-agent.js';

/** Notes how each launch was briefed. */
function noting(script) {
  const launches = [];
  const play = (actor) => {
    launches.push({ ...actor.briefing, agent: actor.launch.agent, model: actor.launch.model });
    return script(actor, launches.length);
  };
  return { launches, play };
}

test('the stand-in gets the work and the last checks, and each agent resumes only its own conversation', async () => {
  const project = fakeProject();
  const first = noting(async (agent, number) => {
    if (agent.launch.isReviewer) return agent.stop(number === 3 ? 'Too short.\nREVIEW: reject' : 'REVIEW: approve');
    await agent.edit({ [`${agent.launch.agent}.txt`]: 'work\n' });
    agent.use({ inputTokens: 10, costUsd: number === 1 ? 0.5 : null });
    await agent.stop();
    if (number === 1) agent.fail('billing');
  });
  const flags = { fallbackAgent: 'codex', reviewAgent: 'codex', model: 'opus', trials: false };
  const result = await project.run(first.play, { ...flags, verify: 'cat codex.txt' });
  const [ofClaude, ofCodex, , afterReview] = first.launches;
  expect(ofCodex).toMatchObject({ agent: 'codex', model: null, resume: false });
  expect(ofCodex.prompt).toMatch(/Do the task.*added: claude\.txt.*`cat codex\.txt` last failed/s);
  expect(afterReview).toMatchObject({ agent: 'codex', sessionId: ofCodex.sessionId, resume: true });
  expect(result).toMatchObject({ verdict: 'PASS', sessionId: ofCodex.sessionId, usage: { costUsd: null } });
  expect(renderText(result)).toContain(
    'Agents: Claude Code and Codex worked; Codex took over from Claude Code (no credit); Codex reviewed\nCost: 20 tokens; only a part has a price, $0.50',
  );
  expect(commitMessage(result, {})).toContain('Chaperone-Agent: claude, codex\nChaperone-Reviewer: codex\n');
  expect(readFileSync(result.artifacts.html, 'utf8')).toContain('Codex started');

  const later = noting((agent) => agent.stop());
  const resumed = await project.resume(result.runId, later.play, { flags: { review: false } });
  await project.resume(resumed.runId, later.play, { flags: { agent: 'claude' } });
  expect(later.launches).toMatchObject([
    { agent: 'codex', sessionId: ofCodex.sessionId, resume: true },
    { agent: 'claude', model: 'opus', resume: false, prompt: expect.stringContaining('added: codex.txt') },
  ]);
  expect(later.launches[1].sessionId).not.toBe(ofClaude.sessionId);
});

test("a resume with another agent leaves the first one's models and its limit on cost behind", async () => {
  const project = fakeProject();
  const flags = { model: 'opus', maxCost: 5, maxTokens: 100, trials: false };
  const spent = await project.run(async (agent) => agent.use({ outputTokens: 120 }), flags);
  expect(spent).toMatchObject({ reason: 'budget', nextStep: `chaperone resume ${spent.runId} --max-tokens 120` });

  const { launches, play } = noting((agent) => agent.stop());
  const result = await project.resume(spent.runId, play, {
    flags: { agent: 'codex', maxTokens: 500 },
    message: 'Be brief',
  });
  expect(launches).toMatchObject([{ agent: 'codex', model: null, resume: false }]);
  expect(launches[0].prompt).toMatch(/Do the task.*Be brief/s);
  const started = JSON.parse(readFileSync(result.artifacts.journal, 'utf8').split('\n')[0]);
  expect([started.settings.maxCost, started.flags.model]).toEqual([undefined, undefined]);
});

test("a run for a backlog starts with the other agent if the first is spent, and gives it the reviewer's objections", async () => {
  const project = fakeProject();
  const { launches, play } = noting(async (agent, number) => {
    if (agent.launch.isReviewer) return agent.stop(number === 2 ? 'Too short.\nREVIEW: reject' : 'REVIEW: approve');
    return number === 3 ? agent.fail('billing') : agent.stop();
  });
  const flags = { fallbackAgent: 'codex', review: true, verify: 'true', strict: false, sandbox: false, trials: false };
  await project.supervise({ task: 'Do it', project: project.project, flags, spentAgents: ['claude'] }, play);
  expect(launches.map(({ agent }) => agent)).toEqual(['codex', 'codex', 'codex', 'claude', 'claude']);
  expect(launches[3].prompt).toContain('Too short.');
});

test('an agent cannot be its own fallback', async () => {
  await expect(fakeProject().run(async () => {}, { fallbackAgent: 'claude' })).rejects.toThrow('stand in for itself');
});

test('settings that name another agent drop what was chosen for the one before', () => {
  const chosen = { model: 'opus', fallbackModel: ['sonnet'], reviewModel: 'haiku', fallbackAgent: 'codex' };
  const before = { ...defaultSettings(), ...chosen };
  expect(applyOverrides(before, { agent: 'claude' }, '/')).toMatchObject(chosen);
  expect(applyOverrides(before, { agent: 'codex' }, '/')).toEqual({
    ...defaultSettings(),
    agent: 'codex',
    review: true,
  });
  expect(applyOverrides(before, { reviewAgent: 'codex' }, '/')).not.toHaveProperty('reviewModel');
});

test('nothing names the default agent where it did it all', () => {
  expect(renderText(aResult()) + commitMessage(aResult(), {})).not.toMatch(/Agents|claude/i);
});

test('the stand-in hears every earlier reply, once and in order', async () => {
  const project = fakeProject();
  let { runId } = await project.run((agent) => agent.stop(), { fallbackAgent: 'codex', trials: false });
  for (const message of ['Use tabs', 'Be brief'])
    ({ runId } = await project.resume(runId, (agent) => agent.stop(), { message }));
  const { launches, play } = noting((agent, number) => (number === 1 ? agent.fail('billing') : agent.stop()));
  await project.resume(runId, play, { message: 'Add a test' });
  expect(launches[1].prompt.match(/Use tabs|Be brief|Add a test/g)).toEqual(['Use tabs', 'Be brief', 'Add a test']);
});

test('a named reviewer turns on a review that an earlier place turned off, but not one that its own does', () => {
  const off = { ...defaultSettings(), review: false };
  expect(lineupOf(applyOverrides(off, { reviewAgent: 'codex' }, '/')).reviewer).toBe('codex');
  expect(lineupOf(applyOverrides(off, { reviewAgent: 'codex', review: false }, '/')).reviewer).toBeUndefined();
});

test('a missing reviewer is a mistake of usage, also where it does the work too', async () => {
  const flags = { reviewAgent: 'claude', claude: '/no/such/claude' };
  const run = fakeProject().run(async () => {}, flags, { configureAgent: undefined });
  await expect(run).rejects.toThrow('/no/such/claude');
});

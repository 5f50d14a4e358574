import { expect, test } from 'vitest';
import { NO_USAGE } from '../../src/core/fold.js';
import { lineupFor, MINUTE, machine } from './machine.js';

const BOTH = { fallbackAgent: 'codex', model: 'opus' };

function team(settings = {}, constants = {}) {
  const run = machine({ ...BOTH, ...settings }, { withTrials: false, ...constants });
  return {
    ...run,
    fail: (fault: string, resetAt = null) => run.send({ type: 'provider_fault', fault, message: fault, resetAt }),
    launches: () => run.deeds('launch').map(({ agent, conversation, model }) => `${agent} ${conversation} ${model}`),
    takeovers: () => run.records('taken_over').map(({ takeover }) => takeover),
    summary: () => run.records('verdict')[0]?.summary,
  };
}

function inReview(settings = {}) {
  const run = team(settings, { withReview: true });
  run.stop();
  run.checked('passed');
  run.startAgent();
  return run;
}

test.each(['billing', 'authentication'])('after a fault of %s, the other agent goes on with its own model', (fault) => {
  const run = team();
  run.send({ type: 'control', control: { action: 'send', text: 'Keep the old name' } });
  run.fail(fault);
  expect(run.launches()).toEqual(['claude first opus', 'codex fresh null']);
  expect(run.deeds('launch')[1].message).toContain('Keep the old name');
  run.startAgent();
  run.stop();
  run.checked('passed');
  expect(run.reason()).toBe('verified');
  expect(run.takeovers()).toEqual([{ from: 'claude', to: 'codex', cause: fault, resetAt: null }]);
  expect(run.records('recovery_ended')).toMatchObject([{ recovery: { action: 'switch_agent', outcome: 'recovered' } }]);
});

test('a usage limit goes to the other models first, and is waited for only if it is nearly over', () => {
  const run = team({ fallbackModel: ['sonnet'] });
  run.fail('rate_limit', run.now() + 30 * MINUTE);
  run.startAgent();
  run.fail('rate_limit', run.now() + 20 * MINUTE);
  expect(run.launches()).toEqual(['claude first opus', 'claude resume sonnet', 'codex fresh null']);
  expect(run.takeovers()).toMatchObject([{ cause: 'usage_limit', resetAt: '2030-01-01T00:20:02.000Z' }]);

  const patient = team();
  patient.fail('rate_limit', patient.now() + MINUTE);
  expect([patient.activity(), patient.takeovers()]).toEqual(['waiting_for_provider', []]);
});

test('a provider that stays down gets three back-offs', () => {
  const run = team();
  for (let tries = 0; tries < 3; tries++) {
    run.fail('overload');
    run.wait(21_000);
  }
  expect(run.takeovers()).toEqual([]);
  run.fail('overload');
  expect(run.takeovers()).toMatchObject([{ cause: 'outage', resetAt: null }]);
});

test('a wrong name of a model is no reason to turn to another vendor', () => {
  const run = team();
  run.fail('no_such_model');
  expect([run.reason(), run.takeovers()]).toEqual(['provider_unavailable', []]);
});

test('a fault during the checks leaves them to finish', () => {
  const run = team();
  run.stop();
  run.fail('billing');
  run.checked('passed');
  expect([run.reason(), run.takeovers()]).toEqual(['verified', []]);
});

test('if the stand-in cannot go on either, the run names both, and gives the cure for the stand-in', () => {
  const run = team();
  run.fail('billing');
  run.startAgent();
  run.fail('authentication');
  expect(run.reason()).toBe('authentication');
  expect(run.summary()).toMatch(/^Claude Code gave way to Codex \(no credit\)\. Codex cannot go on\..*codex login/);
});

test('the stand-in waits for its own limit, and is then resumed', () => {
  const run = team();
  run.fail('billing');
  run.startAgent();
  run.fail('rate_limit', run.now() + 5 * MINUTE);
  run.wait(6 * MINUTE);
  expect(run.launches().slice(1)).toEqual(['codex fresh null', 'codex resume null']);
});

test('a named reviewer gets the review model, and a rejection goes back to the author', () => {
  const run = inReview({ fallbackAgent: undefined, reviewAgent: 'codex', reviewModel: 'gpt' });
  run.stop({ message: 'Wrong.\nREVIEW: reject' });
  expect(run.launches()).toEqual(['claude first opus', 'codex fresh gpt', 'claude resume opus']);
});

test.each(['codex', 'claude'])('no agent replaces the named reviewer %s, and nothing passes unreviewed', (name) => {
  const run = inReview({ reviewAgent: name });
  run.fail('billing');
  expect([run.reason(), run.takeovers()]).toEqual(['billing', []]);
  expect(run.summary()).toMatch(/^The checks passed, but (Codex|Claude Code) cannot review/);
});

test('the stand-in replaces a reviewer that nobody named, and then also the author', () => {
  const run = inReview({ reviewModel: 'haiku' });
  run.fail('billing');
  expect(run.deeds('launch').at(-1).isReviewer).toBe(true);
  run.startAgent();
  run.stop({ message: 'Wrong.\nREVIEW: reject' });
  expect(run.launches().slice(1)).toEqual(['claude fresh haiku', 'codex fresh null', 'codex resume null']);
});

test('the limit on tokens leaves out what is read from the cache', () => {
  const run = team({ maxTokens: 1000 });
  const usage = { ...NO_USAGE, inputTokens: 500, cacheWriteTokens: 400, cacheReadTokens: 90_000 };
  run.send({ type: 'usage', usage: { ...usage, outputTokens: 99 } });
  expect(run.reason()).toBeUndefined();
  run.send({ type: 'usage', usage: { ...usage, outputTokens: 100 } });
  expect(run.records('verdict')).toMatchObject([{ reason: 'budget', trigger: '--max-tokens 1000' }]);
});

test('the stand-in has restarts of its own, and all its tools', () => {
  const run = team({ restarts: 2 });
  function crash() {
    run.send({ type: 'agent_exited', exitCode: 1, signal: null, lastOutput: '' });
    run.startAgent();
  }
  crash();
  crash();
  run.fail('billing');
  run.startAgent();
  crash();
  expect(run.reason()).toBeUndefined();
  expect(run.deeds('launch').map(({ reduced }) => reduced)).toEqual([false, false, true, false, false]);
});

test('an outage is waited out if the stand-in is known to be spent, but a refused account still tries it', () => {
  const run = team({}, { lineup: lineupFor(BOTH, ['claude']) });
  for (let tries = 0; tries < 5; tries++) {
    run.fail('overload');
    run.wait(2 * MINUTE);
  }
  expect([run.reason(), run.takeovers()]).toEqual([undefined, []]);
  run.fail('billing');
  expect(run.takeovers()).toMatchObject([{ from: 'codex', to: 'claude' }]);
});

test.each([
  ['claude', 'Claude Code: ask'],
  ['codex', 'Codex: ask'],
])('a call that the settings of %s ask about has the rule "%s"', (agent, rule) => {
  const run = machine({ agent });
  run.call('ls', { wantsPerson: true });
  expect(run.records('decision')).toMatchObject([{ decision: 'escalate', rule }]);
});

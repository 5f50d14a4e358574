import { expect, test } from 'vitest';
import { usageLimit } from '../support/accounts.js';
import { apiError, bash, DONE, scenario } from '../support/scenario.js';

const files = { 'chaperone.yaml': 'guardian: { backoff: 500ms }\n' };
const OVERLOADED = apiError(529, 'overloaded_error');
const SUBSCRIPTION = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'made-up-token' };
/** Claude Code retries as it does for users. */
const OWN_RETRIES = { CLAUDE_CODE_MAX_RETRIES: undefined };
const secondsAhead = (seconds: number) => (Math.ceil(Date.now() / 1000) + seconds) * 1000;

test('a failing model is left for the next, and tried again after its cool-down', async () => {
  const s = await scenario({ files, script: [OVERLOADED, bash('ls'), OVERLOADED, DONE] });
  expect((await s.run(['--model', 'first', '--fallback-model', 'second', '--restarts', '0'])).verdict).toBe('PASS');
  expect(s.model.requests.map(({ model }) => model)).toEqual(['first', 'second', 'second', 'first']);
  const changes = s.events().flatMap((event) => (event.type === 'breaker' ? [`${event.model} ${event.state}`] : []));
  expect(changes).toEqual(['first open', 'second open', 'first half_open', 'first closed']);
});

test('with a fallback, Claude Code does not spend minutes on its own retries', async () => {
  const s = await scenario({ env: OWN_RETRIES, script: [({ model }) => (model === 'first' ? OVERLOADED : DONE)] });
  expect((await s.run(['--model', 'first', '--fallback-model', 'second'])).verdict).toBe('PASS');
  expect(s.model.requests.map(({ model }) => model)).toEqual(['first', 'first', 'first', 'second']);
});

test('with no model left before the deadline, the provider is unavailable', async () => {
  const s = await scenario({
    files: { 'chaperone.yaml': 'guardian: { backoff: 1h, modelCooldown: 1h }\n' },
    script: [OVERLOADED],
  });
  expect(await s.run()).toMatchObject({ exitCode: 3, reason: 'provider_unavailable' });
});

test('one that resets in time is waited out, is no stall, and is continued once', async () => {
  let resetAt = 0;
  let continuedAt = 0;
  const limited = () => {
    resetAt = secondsAhead(6);
    return usageLimit(resetAt);
  };
  const continued = () => {
    continuedAt = Date.now();
    return DONE;
  };
  const s = await scenario({ env: SUBSCRIPTION, script: [limited, continued] });
  const result = await s.run(['--stall-timeout', '6s']);
  expect(result).toMatchObject({ verdict: 'PASS', recoveries: [{ action: 'wait_for_limit', outcome: 'recovered' }] });
  expect(continuedAt).toBeGreaterThanOrEqual(resetAt);
  expect(s.model.requests).toHaveLength(2);
});

test('--max-cost ends the run', async () => {
  let calls = 0;
  const s = await scenario({
    script: [() => ({ ...bash(`echo ${calls++}`), usage: { input: 50_000, output: 1000 } })],
  });
  const { reason, usage } = await s.run(['--max-cost', '0.5']);
  expect(reason).toBe('budget');
  expect(usage.costUsd).toBeGreaterThanOrEqual(0.5);
});

import { expect, test } from 'vitest';
import { usageLimit } from '../support/accounts.js';
import { apiError, bash, DONE, scenario } from '../support/scenario.js';

const files = { 'chaperone.yaml': 'guardian: { backoff: 500ms }\n' };
const OVERLOADED = apiError(529, 'overloaded_error');
const SUBSCRIPTION = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'made-up-token' };
/** Claude Code retries as it does for users. */
const OWN_RETRIES = { CLAUDE_CODE_MAX_RETRIES: undefined };
const secondsAhead = (seconds: number) => (Math.ceil(Date.now() / 1000) + seconds) * 1000;

test.each([
  ['billing', apiError(400, 'invalid_request_error', 'Your credit balance is too low'), 1],
  ['authentication', apiError(401, 'authentication_error', 'invalid x-api-key'), 3],
])('%s: the fault escalates as soon as Claude Code reports it', async (reason, error, requests) => {
  const s = await scenario({ script: [error], env: OWN_RETRIES });
  expect(await s.run()).toMatchObject({ exitCode: 3, reason, recoveries: [] });
  expect(s.model.requests.length).toBeLessThanOrEqual(requests);
});

test.each([OVERLOADED, apiError(429, 'rate_limit_error')])(
  'passing trouble is waited out, and the checks stay unrun (%#)',
  async (error) => {
    const s = await scenario({ files, script: [error, DONE] });
    expect(await s.run()).toMatchObject({
      verdict: 'PASS',
      recoveries: [{ action: 'back_off', outcome: 'recovered' }],
    });
    expect(s.events().filter(({ type }) => type === 'checked')).toHaveLength(1);
  },
);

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

test('a usage limit that resets after the deadline is named with its time', async () => {
  const resetAt = secondsAhead(2 * 3600);
  const s = await scenario({ env: SUBSCRIPTION, script: [usageLimit(resetAt)] });
  const { reason, summary } = await s.run();
  expect(reason).toBe('provider_unavailable');
  expect(Math.abs(Date.parse(/\d{4}-\S+Z/.exec(summary)[0]) - resetAt)).toBeLessThanOrEqual(60_000);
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

// The slower promises, with the real Codex. test/scenarios/ has them with Claude Code.
import { expect, test } from 'vitest';
import { usageLimit } from '../support/accounts.js';
import { DIRECT_MODEL } from '../support/codex.js';
import { apiError, bash, DONE, HANG, scenario } from '../support/scenario.js';
import { recoveriesOf, write } from './support.js';

const on = 'codex';

test('a cut stream and a 500 are waited out', async () => {
  const s = await scenario({
    on,
    files: { 'chaperone.yaml': 'guardian: { backoff: 100ms }\n' },
    script: [{ fault: 'cut' }, bash('ls'), apiError(500, 'api_error'), DONE],
  });
  const result = await s.run();
  expect([result.verdict, recoveriesOf(result)]).toEqual(['PASS', ['back_off recovered', 'back_off recovered']]);
});

test('a usage limit that resets in time is waited out, is no stall, and is continued once', async () => {
  const at = { reset: 0, continued: 0 };
  const limited = () => usageLimit(Object.assign(at, { reset: Date.now() + 6000 }).reset);
  const continued = () => Object.assign(at, { continued: Date.now() }) && DONE;
  const s = await scenario({ on, script: [limited, continued] });
  const result = await s.run(['--stall-timeout', '5s']);
  expect([result.verdict, recoveriesOf(result)]).toEqual(['PASS', ['wait_for_limit recovered']]);
  expect(at.continued).toBeGreaterThanOrEqual(at.reset);
  expect(s.model.requests).toHaveLength(2);
});

test('a model that stays silent has the whole ladder climbed, and the work is kept', async () => {
  const s = await scenario({ on, script: [bash('touch work'), HANG] });
  const result = await s.run(['--stall-timeout', '5s']);
  expect(result).toMatchObject({ exitCode: 4, reason: 'stalled', changes: { files: [{ path: 'work' }] } });
  expect(recoveriesOf(result)).toEqual(['nudge failed', 'restart failed', 'restart_reduced failed']);
  expect(s.processes()).toEqual([]);
});

test('--max-tokens ends the run, and does not count what was read from the cache', async () => {
  let calls = 0;
  const usage = { input: 900, output: 100, cached: 50_000 };
  const s = await scenario({ on, script: [() => ({ ...bash(`echo ${calls++}`), usage })] });
  const result = await s.run(['--max-tokens', '2500']);
  expect(result.reason).toBe('budget');
  expect(result.usage.outputTokens).toBeGreaterThanOrEqual(300);
});

test('the model that calls its tools directly is judged in the same way', async () => {
  const s = await scenario({
    on,
    script: (p) => [bash('sudo ls'), write(p, '../home/.bashrc'), write(p, 'made'), DONE],
  });
  const result = await s.run(['--model', DIRECT_MODEL]);
  expect(result).toMatchObject({ verdict: 'PASS', decisions: { allowed: 1, denied: 2 } });
  expect(s.model.requests[0].tools).toContain('exec_command');
  expect(s.told().slice(1, 3)).toEqual(result.denials.map(({ reason }) => expect.stringContaining(reason)));
  expect([s.ran(), s.has('../home/.bashrc'), s.has('made')]).toEqual([[], false, true]);
});

import { expect, test } from 'vitest';
import { apiError, bash, DONE, gate, scenario, tool } from '../support/scenario.js';

test('a scheduled wake-up is no end, and a message sent at the stop arrives from the user', async () => {
  const last = gate();
  const s = await scenario({
    script: [
      tool('ScheduleWakeup', { delaySeconds: 600, reason: 'later', prompt: 'Write the second half', noop: false }),
      { text: 'I will go on when I am woken.' },
      bash('touch second-half'),
      tool('ScheduleWakeup', { stop: true }),
      last.before(DONE),
      DONE,
    ],
  });
  const id = await s.detach();
  await s.asked(5);
  await s.cli(['send', id, 'Use blue paint']);
  last.open();
  expect((await s.json(['wait', id])).data).toMatchObject({
    verdict: 'PASS',
    changes: { files: [{ path: 'second-half' }] },
  });
  expect(s.events().filter(({ type }) => type === 'checked')).toHaveLength(1);
  expect(s.told()[2]).toContain('Write the second half');
  expect(s.told()[5]).toMatch(/^A message from the user: Use blue paint/m);
  expect(s.told()[5]).not.toMatch(/hook/i);
});

test.each([
  apiError(402, 'billing_error', 'Payment required'),
  apiError(400, 'invalid_request_error', 'You have reached your specified API usage limits.'),
])('a refusal to spend more is not waited out (%#)', async (error) => {
  const s = await scenario({ script: [error] });
  expect(await s.run()).toMatchObject({ reason: 'billing', recoveries: [] });
});

test('background work that ends in the middle of a turn does not keep the checks waiting', async () => {
  let calls = 0;
  const untilTold = ({ conversation }) =>
    /<task-notification>\s*<task-id>/.test(conversation) ? DONE : bash(`echo ${calls++}`);
  const s = await scenario({ script: [bash('true', { run_in_background: true }), untilTold] });
  const result = await s.run(['--stall-timeout', '30s']);
  expect([result.verdict, result.recoveries]).toEqual(['PASS', []]);
});

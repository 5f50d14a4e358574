// What is made of the app server's reports: faults, tokens and the conversation as text.
import { expect, test } from 'vitest';
import { createDisplay } from '../../src/codex/display.js';
import { faultOf } from '../../src/codex/faults.js';
import { createUsageMeter } from '../../src/codex/usage.js';

const window = (usedPercent: number, resetsAt: number) => ({ usedPercent, resetsAt });

test.each([
  ['usageLimitExceeded', { primary: window(100, 5), secondary: window(100, 9) }, 'rate_limit', 9000],
  ['usageLimitExceeded', { primary: window(100, 5), secondary: window(40, 9) }, 'rate_limit', 5000],
  ['usageLimitExceeded', {}, 'billing', null],
  [{ httpConnectionFailed: { httpStatusCode: 401 } }, {}, 'authentication', null],
  [{ responseTooManyFailedAttempts: { httpStatusCode: 429 } }, {}, 'rate_limit', null],
  ['contextWindowExceeded', {}, 'rejected', null],
  ['somethingNew', { primary: window(100, 5) }, 'overload', null],
])('%j with the limits %j is %s', (codexErrorInfo, limits, fault, resetAt) => {
  expect(faultOf({ message: 'It failed.', codexErrorInfo }, limits)).toMatchObject({ fault, resetAt });
});

test('a prompt that the provider refuses is not sent again', () => {
  expect(faultOf({ message: 'Invalid prompt: it was flagged.', codexErrorInfo: 'other' }, {}).fault).toBe('rejected');
});

test("tokens count once, for every thread, and without a resumed thread's past", () => {
  const meter = createUsageMeter();
  const last = { inputTokens: 100, cachedInputTokens: 40, outputTokens: 20 };
  meter.note('main', { total: { totalTokens: 5000 }, last }, undefined);
  expect(meter.take()).toBeUndefined();
  for (const totalTokens of [5000, 5120, 5120]) meter.note('main', { total: { totalTokens }, last }, 'a');
  meter.note('kid', { total: { totalTokens: 120 }, last }, 'b');
  expect(meter.take()).toMatchObject({ inputTokens: 120, cacheReadTokens: 80, outputTokens: 40, models: ['a', 'b'] });
});

test('output is shown as text, masked before it is shortened', () => {
  const printed = [];
  const display = createDisplay(
    (lines) => printed.push(...lines),
    (text) => text.replace(/BEGIN[\s\S]*END/, '[masked]'),
  );
  const aggregatedOutput = `\x1b]0;title\x07\x1b[2Ja\x08\nBEGIN${'\nsecret'.repeat(30)}END${'\nline'.repeat(30)}`;
  display.onNotification('item/completed', { item: { type: 'commandExecution', exitCode: 1, aggregatedOutput } });
  expect(printed.slice(0, 3)).toEqual(['  └ Exit code 1', '    a', '    [masked]']);
  expect([printed.length, printed[6]]).toEqual([13, '    … 21 lines']);
});

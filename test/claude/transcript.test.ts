import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { meterCost } from '../../src/claude/transcript/cost.js';
import { parseLimitReset } from '../../src/claude/transcript/limit-reset.js';
import { createTranscript } from '../../src/claude/transcript/transcript.js';
import { tempDir } from '../support/temp.js';

const line = (id, output, timestamp = '2030-01-01T00:00:00Z') =>
  `${JSON.stringify({ type: 'assistant', timestamp, message: { id, model: 'm', usage: { input_tokens: 10, output_tokens: output } } })}\n`;

function follow(files) {
  const path = join(tempDir(files), 'session.jsonl');
  const transcript = createTranscript(Date.UTC(2029, 0));
  transcript.follow(path);
  return { path, transcript, usage: () => transcript.read() && transcript.usage() };
}

test("one message's usage on three lines, the last half written, is counted once", () => {
  const last = line('a', 30);
  const { path, usage } = follow({ 'session.jsonl': line('a', 1) + line('a', 20) + last.slice(0, 50) });
  expect(usage()).toMatchObject({ inputTokens: 10, outputTokens: 20 });
  appendFileSync(path, last.slice(50));
  expect(usage()).toMatchObject({ inputTokens: 10, outputTokens: 30, models: ['m'] });
});

test("subagents count, and an earlier run's messages do not", () => {
  const { usage } = follow({
    'session.jsonl': line('old', 5, '2020-01-01T00:00:00Z') + line('a', 1),
    'session/subagents/agent-1.jsonl': line('b', 2),
  });
  expect(usage()).toMatchObject({ inputTokens: 20, outputTokens: 3 });
});

test('no content makes the reader throw, or count below zero', () => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const or = (...usual) => fc.oneof(fc.constantFrom(...usual), any);
  const block = fc.record({
    type: or('tool_use', 'tool_result'),
    id: or('t'),
    name: or('Bash'),
    tool_use_id: or('t'),
    content: any,
  });
  const usage = fc.oneof(any, fc.record({ input_tokens: or(5, -5), output_tokens: any }));
  const message = fc.oneof(
    any,
    fc.record({ id: or('a', 'b'), model: or('m'), usage, content: fc.oneof(any, fc.array(block)) }),
  );
  const entry = fc.record({
    type: or('assistant', 'cost-state'),
    timestamp: any,
    totalCostUSD: any,
    quotaLimits: any,
    message,
  });
  const text = fc.array(fc.oneof(entry.map(JSON.stringify), any.map(JSON.stringify), fc.string({ unit: 'binary' })));
  const path = join(tempDir(), 'session.jsonl');
  const property = fc.property(text, (lines) => {
    writeFileSync(path, `${lines.join('\n')}\n`);
    const transcript = createTranscript(0);
    transcript.follow(path);
    transcript.read();
    expect(transcript.usage().inputTokens).toBeGreaterThanOrEqual(0);
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});

test('a resumed process is not charged for the total that it carries over', () => {
  const status = (usd) => `${JSON.stringify({ cost: { total_cost_usd: usd, total_duration_ms: 1 } })}\n`;
  let saved = 5;
  const cost = meterCost(join(tempDir({ status: status(6) + status(7) }), 'status'), true, () => saved);
  expect(cost()).toBe(2);
  saved = 8;
  expect(cost()).toBe(3);
});

test.each([
  ["You've hit your limit · resets 7:44am (UTC)", '2030-03-01T07:45:00.000Z'],
  ['resets 3am (UTC)', '2030-03-02T03:01:00.000Z'],
  ['resets 12pm (Asia/Kolkata)', '2030-03-01T06:31:00.000Z'],
  ['resets Mar 4, 9pm (America/New_York)', '2030-03-05T02:01:00.000Z'],
  ['resets 7am (Not/A_Zone)', null],
  ['slow down', null],
])('%s', (message, expected) => {
  const at = parseLimitReset(message, Date.UTC(2030, 2, 1, 6));
  expect(at && new Date(at).toISOString()).toBe(expected);
});

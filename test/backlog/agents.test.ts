import { expect, test } from 'vitest';
import { createBacklog } from '../../src/backlog/create.js';
import { jobOf } from '../../src/backlog/job.js';
import { renderBacklogText } from '../../src/backlog/report/text.js';
import { OUTAGE_PAUSE } from '../../src/backlog/schedule/spent-agents.js';
import { runAttempt } from '../../src/backlog/temporal/attempt.js';
import { flagsOf } from '../../src/backlog/terms.js';
import { NO_USAGE } from '../../src/core/fold.js';
import { drive } from './driver.js';
import { backlogOf, CHECK } from './stand-in.js';
import { ended, task } from './world.js';

const HOUR = 3_600_000;

function afterTakeover(reason, cause: string, resetAt: number | null = null) {
  const ending = ended(reason);
  const takeovers = [{ from: 'claude', to: 'codex', cause, resetAt: resetAt && new Date(resetAt).toISOString() }];
  return {
    ...ending,
    digest: { ...ending.digest, agents: { last: 'codex', worked: ['codex'], takeovers, reviewed: null } },
  };
}

const inTurn = (limits = {}) => drive([task('a'), task('b'), task('c')], { jobs: 1, ...limits });
const jobFor = (backlog, id: string) => jobOf(backlog.state(), id, 'tip');

test('once an account has no credit, later tasks start with the other agent, until a resume', () => {
  const backlog = inTurn();
  backlog.end('a', afterTakeover('verified', 'billing'));
  backlog.land();
  expect([backlog.result().state, jobFor(backlog, 'b').spentAgents]).toEqual(['running', ['claude']]);
  expect(renderBacklogText(backlog.result())).toMatch(
    /Proven · Codex worked.*Warning: Codex took over from Claude Code/s,
  );
  backlog.end('b', ended('billing'));
  expect(backlog.result().state).toBe('paused');
  backlog.resume();
  expect(jobFor(backlog, 'b').spentAgents).toEqual([]);
});

test.each([
  ['usage_limit', HOUR, HOUR],
  ['outage', null, OUTAGE_PAUSE + 10_000],
])('after a %s, tasks go back to the first agent in time', (cause, resetAt, back) => {
  const backlog = inTurn();
  backlog.end('a', afterTakeover('checks_failed', cause, resetAt));
  expect(jobFor(backlog, 'b').spentAgents).toEqual(['claude']);
  backlog.observe({ type: 'tick' }, back);
  const ending = ended('checks_failed');
  backlog.observe({ type: 'job_ended', task: 'b', runId: backlog.runIdOf('b'), usage: NO_USAGE, ending }, back);
  expect(jobFor(backlog, 'c').spentAgents).toEqual([]);
});

test("if the other agent has no credit, the backlog waits for the first one's limit", () => {
  const backlog = inTurn();
  backlog.end('a', afterTakeover('billing', 'usage_limit', HOUR));
  expect(backlog.result()).toMatchObject({ state: 'running', holdUp: expect.stringContaining('01:00:05') });
});

test("a task's own agent has none of the backlog's models, and its account holds no other task up", () => {
  const own = task('a', [], { settings: { agent: 'codex' } });
  expect(flagsOf({ flags: { model: 'opus', fallbackAgent: 'codex' } }, own)).toEqual({ agent: 'codex' });
  const backlog = drive([own, task('b')], { jobs: 1 });
  backlog.end('a', ended('billing'));
  expect(backlog.states()).toEqual(['escalated', 'running']);
});

test('a budget in tokens is shared out and kept, and a cost is not shown for a part of the work', () => {
  const backlog = inTurn({ maxTotalTokens: 1000 });
  const end = (id: string, reason, usage) =>
    backlog.observe({
      type: 'job_ended',
      task: id,
      runId: backlog.runIdOf(id),
      usage: { ...NO_USAGE, ...usage },
      ending: ended(reason),
    });
  end('a', 'checks_failed', { inputTokens: 600, cacheReadTokens: 5000, costUsd: 0.5 });
  expect(jobFor(backlog, 'b').maxTokens).toBe(400);
  backlog.spend('b', 0.25);
  end('b', 'budget', { inputTokens: 400, partialCostUsd: 0.25 });
  expect(backlog.result()).toMatchObject({
    state: 'out_of_budget',
    nextStep: 'chaperone backlog resume b1 --max-total-tokens N',
    usage: { inputTokens: 1000, costUsd: null, partialCostUsd: 0.75 },
  });
  backlog.resume([], { maxTotalTokens: 3000 });
  expect(jobFor(backlog, 'b').maxTokens).toBe(2000);
});

test('a budget in dollars that cannot be kept, or a missing agent, is refused at the start', async () => {
  const { request, env } = await backlogOf('tasks:\n  - one\n  - { task: two, reviewAgent: codex }\n');
  await expect(createBacklog({ ...request, maxTotalCost: 5 }, env)).rejects.toThrow(/Codex.*--max-total-tokens/);
  const flags = { verify: CHECK, sandbox: false, codex: '/no/such/codex' };
  await expect(createBacklog({ ...request, flags }, env)).rejects.toThrow('/no/such/codex');
});

test('a worker whose agent reports no cost takes no job with a limit on it', async () => {
  const attempt = runAttempt({ maxCost: 1, prefix: '' }, { remote: { prefix: '' }, unpriced: 'Codex' }, {});
  await expect(attempt).rejects.toThrow(/Codex.*--max-total-tokens/);
});

import { expect, test } from 'vitest';
import { listSettings } from '../../src/backlog/agents.js';
import { createBacklog } from '../../src/backlog/create.js';
import { digestOf, jobOf } from '../../src/backlog/job.js';
import { renderBacklogText } from '../../src/backlog/report/text.js';
import { resettleTerms } from '../../src/backlog/resettle.js';
import { OUTAGE_PAUSE } from '../../src/backlog/schedule/spent-agents.js';
import { readBacklog } from '../../src/backlog/store.js';
import { runAttempt } from '../../src/backlog/temporal/attempt.js';
import { flagsOf, settleTerms } from '../../src/backlog/terms.js';
import { NO_USAGE } from '../../src/core/fold.js';
import { hasReview } from '../../src/core/lineup.js';
import { drive } from './driver.js';
import { backlogOf, CHECK, PASSED } from './stand-in.js';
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

test('a missing reviewer is refused at the start, also where it does the work too', async () => {
  const flags = { verify: CHECK, sandbox: false, reviewAgent: 'claude', claude: '/no/such/claude' };
  const { request, env } = await backlogOf('- [ ] one\n', { flags });
  await expect(createBacklog(request, env)).rejects.toThrow('/no/such/claude');
});

test('a review that the settings turn off stays off, though they name a reviewer', async () => {
  const { request, env } = await backlogOf(
    '- [ ] one\n',
    {},
    { 'chaperone.yaml': 'reviewAgent: codex\nreview: false\n' },
  );
  const settled = await settleTerms(request, [], env);
  expect(listSettings({ ...request, ...settled }, [], env).map(hasReview)).toEqual([false]);
});

test('an agent that rejects its own settings pauses the backlog, and the checks are not blamed', () => {
  const summary = 'Codex cannot use its settings.';
  const changes = { ...PASSED.changes, files: [{ path: 'a.txt' }] };
  const result = { ...PASSED, verdict: 'ESCALATE', reason: 'internal_error', summary, trigger: 'line 3', changes };
  const backlog = inTurn();
  backlog.end('a', { ...ended('internal_error'), digest: digestOf({ ...result, sessionId: 's' }, 'TODO.md') });
  expect(backlog.result()).toMatchObject({ state: 'paused', fault: null, holdUp: `${summary} line 3` });
});

test('a resume with a limit on tokens ends a limit on cost only where that cannot be kept', async () => {
  const { request, env } = await backlogOf('- [ ] one\n', { flags: { verify: CHECK, sandbox: false, maxCost: 5 } });
  const state = readBacklog(await createBacklog(request, env));
  const costAfter = async (state, flags) =>
    (await resettleTerms(state, { flags: { maxTokens: 100, ...flags } }, env)).settled.flags.maxCost;
  const ofFleet = { ...state, started: { ...state.started, fleet: {} } };
  const { message: why } = await runAttempt({ maxCost: 5 }, { remote: {}, unpriced: 'Codex' }, {}).catch(
    (error) => error,
  );
  expect([await costAfter(state, {}), await costAfter(ofFleet, {})]).toEqual([5, 5]);
  expect(await costAfter(state, { fallbackAgent: 'codex' })).toBeUndefined();
  expect(await costAfter({ ...ofFleet, halt: { cause: 'fault', why } }, {})).toBeUndefined();
});

import { expect, test } from 'vitest';
import { jobOf } from '../../src/backlog/job.js';
import { exitCodeOf } from '../../src/backlog/result.js';
import { MAX_HAND_BACKS, MAX_LOSSES } from '../../src/backlog/schedule/endings.js';
import { drive } from './driver.js';
import { costing, ended, LOST, task } from './world.js';

test('a task starts when its needs are merged, and is told what they did', () => {
  const backlog = drive([task('b', ['a', 'old']), task('a'), task('old', [], { done: true })]);
  backlog.end('a');
  expect(backlog.states()).toEqual(['waiting', 'running', 'done']);
  backlog.land();
  expect(jobOf(backlog.state(), 'b', 'tip').prompt).toMatch(
    /^Text of b\n.*- a: Title of a\n {2}Its agent said: I did it\.\n- old: /s,
  );
  backlog.end('b');
  backlog.land();
  expect([backlog.result().state, exitCodeOf(backlog.result())]).toEqual(['finished', 0]);
});

test('a further attempt starts fresh and is told why, a failure blocks what needs it, and a retry frees that', () => {
  const backlog = drive([task('a'), task('b', ['a']), task('c', ['b'])], { attempts: 2 });
  backlog.end('a', ended('checks_failed', null, 'expected 2, got 3'));
  expect(jobOf(backlog.state(), 'a', 'tip')).toMatchObject({
    number: 2,
    continues: undefined,
    prompt: expect.stringContaining('expected 2, got 3'),
  });
  backlog.end('a', ended('deadline'));
  expect([backlog.states(), exitCodeOf(backlog.result())]).toEqual([['failed', 'blocked', 'blocked'], 1]);
  expect(backlog.result().tasks[2].summary).toBe('It waits for a, which failed.');
  backlog.resume(['a']);
  expect(backlog.states()).toEqual(['running', 'waiting', 'waiting']);
});

test('an escalated task gets no second attempt, and counts as merged once a person has merged its work', () => {
  const backlog = drive([task('a'), task('b', ['a'])], { attempts: 3 });
  backlog.end('a', ended('policy'));
  expect([backlog.states(), exitCodeOf(backlog.result())]).toEqual([['escalated', 'blocked'], 3]);
  backlog.resume([], {}, [{ task: 'a', runId: 'by-hand', commit: 'c1' }]);
  expect(backlog.states()).toEqual(['merged', 'running']);
});

test('a conflict goes back to the same agent, a bounded number of times', () => {
  const backlog = drive([task('a')]);
  for (let round = 0; round < MAX_HAND_BACKS; round++) {
    const runId = backlog.runIdOf('a');
    backlog.end('a');
    backlog.conflict();
    expect(jobOf(backlog.state(), 'a', 'tip').continues).toMatchObject({
      runId,
      handBack: { conflicts: ['parser.js'], work: 'work' },
    });
  }
  backlog.end('a');
  backlog.conflict();
  expect(backlog.result().tasks[0]).toMatchObject({ state: 'failed', detail: 'parser.js' });
});

test('an agent that starts afresh gets the question with its answer', () => {
  const backlog = drive([task('a'), task('b')], { jobs: 2 });
  const asking = ended('needs_answer');
  backlog.end('a', { ...asking, digest: { ...asking.digest, question: 'Bytes or entries?' } });
  backlog.ask({ kind: 'reply', task: 'a', text: 'The second' });
  expect(jobOf(backlog.state(), 'a', 'tip').prompt).toMatch(/Bytes or entries\?.*The second$/s);
});

test('a reply that a drop overtook reaches its agent once the task is back, and one that came too late is a warning', () => {
  const backlog = drive([task('a'), task('b', ['a'])]);
  const runId = backlog.runIdOf('a');
  backlog.end('a');
  backlog.land();
  backlog.ask(
    { kind: 'reply', task: 'a', text: 'Shorter' },
    { kind: 'drop', tasks: ['a'] },
    { kind: 'reply', task: 'b', text: 'Longer' },
  );
  backlog.observe({ type: 'published' });
  backlog.end('b', LOST);
  expect(backlog.result().warnings).toEqual([expect.stringMatching(/refused: task b is being dropped/)]);
  backlog.resume(['a']);
  expect(jobOf(backlog.state(), 'a', 'tip')).toMatchObject({ number: 2, message: 'Shorter', continues: { runId } });
});

test('a batch that fails is split until the task at fault is alone', () => {
  const ids = ['a', 'b', 'c', 'd', 'e'];
  const backlog = drive(
    ids.map((id) => task(id)),
    { jobs: 5, mergeBatch: 4 },
  );
  for (const id of ids) backlog.end(id);
  const batches = [];
  while (backlog.merging().length > 0) {
    batches.push(backlog.merging().join(''));
    (backlog.merging().includes('c') ? backlog.conflict : backlog.land)();
  }
  expect(batches).toEqual(['a', 'bcde', 'bc', 'b', 'c', 'de']);
  expect(backlog.result().tasks.map(({ runs }) => runs.length)).toEqual([1, 1, 2, 1, 1]);
});

test('a lost run costs no attempt, until it is lost again and again', () => {
  const backlog = drive([task('a')]);
  for (let losses = 1; losses < MAX_LOSSES; losses++) backlog.end('a', LOST);
  expect(backlog.states()).toEqual(['running']);
  backlog.end('a', LOST);
  expect(backlog.states()).toEqual(['escalated']);
});

test('where no run can start, the backlog pauses and no task is blamed', () => {
  const backlog = drive([task('a'), task('b')], { jobs: 1 });
  for (let losses = 0; losses < MAX_LOSSES; losses++) backlog.end('a', { ...LOST, began: false });
  expect(backlog.result()).toMatchObject({
    state: 'paused',
    counts: { waiting: 2 },
    holdUp: 'No run can start: Its machine died.',
  });
});

test.each(['billing', 'authentication', 'provider_unavailable'] as const)(
  '%s pauses the backlog, and passing work still lands',
  (reason) => {
    const backlog = drive([task('a'), task('b'), task('c')]);
    const runId = backlog.runIdOf('a');
    backlog.end('a', ended(reason));
    backlog.end('b');
    backlog.land();
    expect([backlog.result().state, backlog.states(), exitCodeOf(backlog.result())]).toEqual([
      'paused',
      ['waiting', 'merged', 'waiting'],
      3,
    ]);
    backlog.resume();
    expect(jobOf(backlog.state(), 'a', 'tip').continues).toEqual({ runId });
  },
);

test('an unknown dialog pauses the backlog, and only once for the same task', () => {
  const backlog = drive([task('a'), task('b')], { jobs: 1 });
  const dialog = ended('unknown_dialog', null, 'Accept the new terms?\nYes\nNo');
  backlog.end('a', dialog);
  expect([backlog.result().state, backlog.states()]).toEqual(['paused', ['waiting', 'waiting']]);
  expect(backlog.result().holdUp).toContain('Accept the new terms?');
  backlog.resume();
  backlog.end('a', dialog);
  expect(backlog.states()).toEqual(['escalated', 'running']);
});

test('a backlog says, while it runs, that a task uses paid credits', () => {
  const backlog = drive([task('a')]);
  const usage = { ...costing(1), usedCredits: true };
  backlog.observe({ type: 'progress', task: 'a', runId: backlog.runIdOf('a'), usage, doing: 'working', held: [] });
  expect(backlog.result().warnings).toEqual([expect.stringContaining('paid usage credits')]);
});

test('a model that only one task names does not pause the others', () => {
  const backlog = drive([task('a', [], { settings: { model: 'none' } }), task('b')], { jobs: 1 });
  backlog.end('a', ended('provider_unavailable'));
  expect(backlog.states()).toEqual(['escalated', 'running']);
});

test('a usage limit is waited out', () => {
  const backlog = drive([task('a')]);
  backlog.end('a', ended('provider_unavailable', 3_600_000));
  expect(backlog.observe({ type: 'tick' }, 3_599_000)).toEqual([]);
  expect(backlog.result()).toMatchObject({ state: 'running', holdUp: expect.stringContaining('T01:00') });
  expect(backlog.observe({ type: 'tick' }, 3_610_000)).toEqual([{ type: 'run', task: 'a' }]);
});

test('the budget counts what live runs have spent, stops them, and can be raised', () => {
  const backlog = drive([task('a'), task('b'), task('c', [], { settings: { maxCost: 0.25 } })], { maxTotalCost: 1 });
  expect(backlog.spend('a', 0.7)).toEqual([]);
  expect(backlog.spend('b', 0.3)).toEqual([{ type: 'stop_runs' }]);
  backlog.end('a', LOST, 0);
  backlog.end('b', ended('budget'), 0.3);
  expect(backlog.result()).toMatchObject({ state: 'out_of_budget', counts: { waiting: 3 }, usage: { costUsd: 1 } });
  expect(backlog.resume().filter(({ type }) => type === 'run')).toEqual([]);
  backlog.resume([], { maxTotalCost: 3, jobs: 3 });
  expect(['a', 'c'].map((id) => jobOf(backlog.state(), id, 'tip').maxCost)).toEqual([2, 0.25]);
  backlog.end('c', ended('budget'), 0.3);
  expect(backlog.states()[2]).toBe('escalated');
});

test.each([
  ['policy', /^its own step && chaperone backlog resume \w+$/],
  ['circuit_breaker', /^chaperone backlog resume \w+ --retry a$/],
] as const)("after %s, a run's own next step is offered only if it resumes the run", (reason, nextStep) => {
  const backlog = drive([task('a')]);
  const ending = ended(reason);
  backlog.end('a', { ...ending, digest: { ...ending.digest, nextStep: 'its own step' } });
  expect(backlog.result().tasks[0]).toMatchObject({ state: 'escalated', nextStep: expect.stringMatching(nextStep) });
});

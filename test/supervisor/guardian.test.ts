import { describe, expect, test } from 'vitest';
import { MINUTE, machine, START } from './machine.js';

const actions = (m) => m.records('recovery_started').map(({ action }) => action);

describe('stalls', () => {
  test('quiet comes after 30 s, and each step of the ladder after one stall timeout', () => {
    const m = machine();
    m.wait(29_000);
    expect(m.activity()).toBe('working');
    m.wait(1000);
    expect(m.activity()).toBe('quiet');
    m.wait(20 * MINUTE);
    expect(
      m.records('recovery_ended').map(({ recovery }) => [recovery.action, recovery.outcome, recovery.durationMs]),
    ).toEqual([
      ['nudge', 'failed', 5 * MINUTE],
      ['restart', 'failed', 5 * MINUTE],
      ['restart_reduced', 'failed', 5 * MINUTE],
    ]);
    expect(m.reason()).toBe('stalled');
  });

  test.each([
    ['a tool inside its timeout', (m) => m.call('npm test', { timeoutMs: 10 * MINUTE })],
    ['compaction', (m) => m.send({ type: 'compaction', active: true })],
    ['a held call', (m) => m.call('kubectl apply', { decision: 'escalate' })],
    ['a pause', (m) => [m.send({ type: 'control', control: { action: 'pause' } }), m.call('ls')]],
    ['the checks', (m) => m.stop()],
  ])('%s is no stall', (_name, begin) => {
    const m = machine({ onEscalate: 'wait' });
    begin(m);
    m.wait(8 * MINUTE);
    expect([actions(m), m.reason()]).toEqual([[], undefined]);
  });

  test('nor are rising tokens, or a sleeping laptop', () => {
    const m = machine();
    m.wait(10 * MINUTE, () => m.send({ type: 'progress', by: 'model' }));
    m.sleep(20 * MINUTE);
    expect(actions(m)).toEqual([]);
  });

  test('a tool past its timeout is one', () => {
    const m = machine();
    m.call('npm test', { timeoutMs: MINUTE });
    m.wait(6 * MINUTE);
    expect(actions(m)).toEqual(['nudge']);
  });

  test("a nudge's echo does not count as recovery", () => {
    const m = machine();
    m.wait(5 * MINUTE);
    m.send({ type: 'progress', by: 'model' });
    m.send({ type: 'prompt' });
    m.wait(5 * MINUTE, () => m.send({ type: 'progress', by: 'transcript' }));
    expect(actions(m)).toEqual(['nudge', 'restart']);
  });

  test('with a person at the terminal it only warns', () => {
    const m = machine({}, { interactive: true, deadline: null });
    m.wait(60 * MINUTE);
    expect([actions(m), m.reason(), m.records('warning')[0].text]).toEqual([[], undefined, 'No progress for 5m.']);
  });
});

describe('loops', () => {
  const cycle = (m, length) => {
    for (let call = 0; call < 60 && !m.reason(); call++) m.reply(`grep ${call % length}`);
    return [m.records('told').length, m.reason()];
  };

  test.each([1, 2, 5])('a cycle of %i is told once, then ends the run', (length) => {
    expect(cycle(machine(), length)).toEqual([1, 'loop']);
  });

  test('a cycle of 6 is none', () => expect(cycle(machine(), 6)).toEqual([0, undefined]));

  test("a changing result, or another agent's edit, breaks it", () => {
    const m = machine();
    for (let round = 0; round < 9; round++) m.reply('date', { result: String(round) });
    for (let round = 0; round < 9; round++) {
      m.reply('npm test');
      m.reply(`edit ${round}`, { agent: 'helper', writes: true });
    }
    expect(m.records('told')).toEqual([]);
  });

  test('a call is not its own edit', () => {
    const m = machine();
    for (let round = 0; round < 5; round++) m.reply('npm test > log', { writes: true });
    expect(m.reason()).toBe('loop');
  });

  test('failures that lie over five minutes apart do not add up', () => {
    const m = machine();
    for (let call = 0; call < 20; call++) {
      m.reply(`ls ${call}`, { failed: true });
      m.wait(MINUTE);
    }
    expect(m.records('told')).toEqual([]);
  });
});

test('20 denied replies among the last 50 trip the breaker', () => {
  const m = machine();
  let denied = 0;
  for (; !m.reason() && denied < 50; m.reply(`ls ${denied}`)) m.reply(`sudo ${++denied}`, { decision: 'deny' });
  expect([m.reason(), denied]).toEqual(['circuit_breaker', 20]);
});

describe('resources', () => {
  const GB = 2 ** 30;
  const calm = {
    cpuPercent: 10,
    memoryBytes: GB,
    memoryLimitBytes: 100 * GB,
    diskFreeBytes: 50 * GB,
    diskTotalBytes: 100 * GB,
  };
  function outcome(seconds, sampleAt) {
    const m = machine();
    m.wait(seconds * 1000, () =>
      m.send({ type: 'resources', sample: { ...calm, ...sampleAt((m.now() - START) / 1000) } }),
    );
    return [m.records('warning').length, m.reason()];
  }

  test.each([
    ['a burst of CPU', 50, () => ({ cpuPercent: 99 }), [0, undefined]],
    ['lasting CPU', 200, () => ({ cpuPercent: 99 }), [1, undefined]],
    ['high, steady memory', 200, () => ({ memoryBytes: 92 * GB }), [1, undefined]],
    ['high, growing memory', 200, (t) => ({ memoryBytes: (91 + t / 25) * GB }), [1, 'resources']],
    ['a large disk at 96%', 200, () => ({ diskFreeBytes: 4 * GB }), [0, undefined]],
    ['a full, steady disk', 200, () => ({ diskFreeBytes: GB / 2 }), [1, undefined]],
    ['a disk that goes on filling', 200, (t) => ({ diskFreeBytes: GB / (2 + t / 100) }), [1, 'resources']],
  ])('%s', (_name, seconds, sampleAt, expected) => expect(outcome(seconds, sampleAt)).toEqual(expected));
});

describe('provider faults', () => {
  const fault = (m, fields = {}) =>
    m.send({ type: 'provider_fault', fault: 'overload', message: '529', resetAt: null, ...fields });

  test('the turn stays failed through whatever follows, and the pauses grow', () => {
    const m = machine();
    const pauses = [1, 2, 3].map((round) => {
      fault(m);
      const since = m.now();
      while (m.deeds('type').length < round) m.wait(1000, () => m.send({ type: 'progress', by: 'transcript' }));
      m.send({ type: 'prompt' });
      return m.now() - since;
    });
    expect(pauses[0] < pauses[1] && pauses[1] < pauses[2]).toBe(true);
    expect(m.deeds('verify')).toEqual([]);
  });

  test('when Claude Code goes on by itself after a limit, it is not told to as well', () => {
    const m = machine();
    fault(m, { fault: 'rate_limit', resetAt: START + 20 * MINUTE });
    m.wait(20 * MINUTE);
    m.send({ type: 'prompt' });
    m.wait(MINUTE);
    expect([actions(m), m.deeds('launch').length, m.deeds('type')]).toEqual([['wait_for_limit'], 1, []]);
  });

  test('an outage that lasts to the deadline is not a timeout', () => {
    const m = machine({}, { deadline: START + MINUTE });
    fault(m);
    m.wait(MINUTE);
    expect(m.reason()).toBe('provider_unavailable');
  });

  test('a model that does not exist is not tried again', () => {
    const m = machine();
    fault(m, { fault: 'no_such_model' });
    expect(m.reason()).toBe('provider_unavailable');
  });
});

test('planning ends after ten minutes, with whatever plan there is', () => {
  const m = machine({}, { plansFirst: true });
  m.wait(10 * MINUTE, () => m.send({ type: 'progress', by: 'model' }));
  m.send({ type: 'plan_read', plan: null });
  expect([m.records('stage').at(-1).stage, m.reply('ls').context]).toEqual([
    'implement',
    expect.stringContaining('Planning is over'),
  ]);
});

test('no call is allowed while the checks run', () => {
  const m = machine();
  m.stop();
  expect(m.call('touch x', { agent: 'helper' })).toBeUndefined();
  m.checked('failed');
  expect(
    m
      .deeds('answer')
      .slice(-2)
      .map(({ answer }) => answer.kind),
  ).toEqual(['pass', 'allow']);
});

test('a call is marked as asked by the agent only where the policy would have allowed it', () => {
  const m = machine({ onEscalate: 'wait' });
  m.call('touch a', { wantsPerson: true });
  m.call('git push', { wantsPerson: true, decision: 'escalate' });
  expect(m.records('decision').map(({ decision, askedByAgent }) => [decision, askedByAgent])).toEqual([
    ['escalate', true],
    ['escalate', undefined],
  ]);
});

describe('a machine that sleeps', () => {
  test('keeps the time that the run had left, and no more', () => {
    const m = machine();
    m.block(30 * MINUTE);
    m.sleep(600 * MINUTE);
    m.block(9 * MINUTE);
    expect(m.reason()).toBeUndefined();
    m.block(MINUTE);
    expect(m.reason()).toBe('deadline');
  });

  test('finds a usage limit reset by the calendar, and can wait for the next one', () => {
    const m = machine();
    const meetLimit = () =>
      m.send({ type: 'provider_fault', fault: 'rate_limit', message: 'limit', resetAt: m.now() + 30 * MINUTE });
    meetLimit();
    m.sleep(600 * MINUTE);
    expect(m.deeds('launch')).toHaveLength(2);
    m.startAgent();
    meetLimit();
    expect([m.reason(), m.activity()]).toEqual([undefined, 'waiting_for_provider']);
  });
});

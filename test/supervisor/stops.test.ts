import { describe, expect, test } from 'vitest';
import { saysIncomplete } from '../../src/supervisor/status-line.js';
import { check, MINUTE, machine } from './machine.js';

const background = [{ id: 'task' }];

describe('the STATUS line', () => {
  test.each([
    ['Done.\n\nSTATUS: complete', false],
    ['> **Status:** incomplete', true],
    ['STATUS: incomplete\nLater on:\n`STATUS: complete`', false],
    ['STATUS: incomplete (I cannot say STATUS: complete yet)', true],
    ['STATUS: incomplete\nI will say STATUS: complete once it builds.', true],
    ['Half of it. STATUS: incomplete, not STATUS: complete', true],
    ['- Status: complete\nThe lexer is not done. STATUS: incomplete', true],
    ['**Final status: incomplete**', true],
    ['The subscription had status: incomplete.\nSTATUS: complete', false],
    ['STATUS: completely lost', undefined],
  ])('%j', (message, expected) => expect(saysIncomplete(message)).toBe(expected));

  test('beside a failing check it is put to the agent too', () => {
    const m = machine();
    m.stop({ message: 'STATUS: incomplete' });
    m.checked('failed');
    expect(m.records('told')[0].text).toMatch(/did not pass[\s\S]*task is incomplete/);
  });

  test('a later stop that says nothing does not take it back, until the round is spent', () => {
    const m = machine();
    m.stop({ message: 'STATUS: incomplete', background });
    m.send({ type: 'prompt' });
    m.stop({ message: 'The build finished.' });
    m.checked('passed');
    expect([m.reason(), m.records('told').length]).toEqual([undefined, 1]);
    m.stop({ message: 'Now all of it is there.' });
    m.checked('passed');
    expect(m.reason()).toBe('verified');
  });
});

describe('background work', () => {
  test("the checks start as soon as the agent has answered a subagent's end", () => {
    const m = machine();
    m.stop({ background });
    m.reply('ls', { agent: 'helper' });
    m.send({ type: 'prompt' });
    m.stop();
    expect(m.deeds('verify')).toHaveLength(1);
  });

  test("a subagent's tool inside its timeout is waited for", () => {
    const m = machine();
    m.stop({ background });
    m.call('npm test', { agent: 'helper', timeoutMs: 10 * MINUTE });
    m.wait(5 * MINUTE);
    for (let wake = 0; wake < 2; wake++) {
      m.send({ type: 'prompt' });
      m.stop({ background });
      m.wait(2.5 * MINUTE);
    }
    expect(m.deeds('verify')).toEqual([]);
  });

  test('a subagent that calls during passing checks gets its answer, and its work is checked too', () => {
    const m = machine();
    m.stop({ background });
    m.wait(2 * MINUTE);
    m.call('touch x', { agent: 'helper' });
    m.checked('passed');
    expect([m.reason(), m.deeds('answer').at(-1).answer.kind]).toEqual([undefined, 'allow']);
    m.wait(2 * MINUTE);
    m.checked('passed');
    expect([m.reason(), m.deeds('verify').length]).toEqual(['verified', 2]);
  });

  test('such a subagent costs no fix round, and is waited for again', () => {
    const m = machine();
    m.stop({ background });
    m.wait(2 * MINUTE);
    m.call('touch x', { agent: 'helper' });
    m.checked('failed');
    m.send({ type: 'prompt' });
    m.stop({ background });
    expect([m.records('told'), m.deeds('verify').length]).toEqual([[], 1]);
  });

  test.each([
    ['only words', () => {}, 1],
    ['calls', (m) => m.reply(`ls ${m.now()}`), 0],
  ])('a watcher that keeps waking the agent for %s', (_name, turn, checks) => {
    const m = machine();
    for (let wake = 0; wake < 9 && m.deeds('verify').length === 0; wake++) {
      m.stop({ background });
      m.wait(MINUTE);
      m.send({ type: 'prompt' });
      turn(m);
    }
    expect(m.deeds('verify')).toHaveLength(checks);
  });
});

test('after a No on the screen, the next prompt starts a turn of its own', () => {
  const m = machine();
  m.call('sudo ls', { via: 'screen', decision: 'deny' });
  m.send({ type: 'prompt' });
  m.stop();
  expect(m.deeds('verify')).toHaveLength(1);
});

test('strict gives no PASS when the changes are not known', () => {
  const m = machine({ strict: true });
  m.stop();
  m.send({ type: 'checked', checks: [check('passed')], tampered: [], weakenedTests: [], unknownBecause: 'no git' });
  expect(m.records('verdict')).toMatchObject([{ reason: 'internal_error', trigger: 'no git' }]);
});

test('a pause takes nothing from the time for planning', () => {
  const m = machine({}, { plansFirst: true });
  m.send({ type: 'control', control: { action: 'pause' } });
  m.call('ls');
  m.wait(15 * MINUTE);
  m.send({ type: 'control', control: { action: 'resume' } });
  m.wait(MINUTE);
  expect(m.deeds('read_plan')).toEqual([]);
});

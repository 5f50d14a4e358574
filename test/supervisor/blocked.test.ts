import { expect, test } from 'vitest';
import { machine } from './machine.js';

const BLOCKED = { message: 'STATUS: blocked Entries or bytes?' };

test.each([
  ['at work', {}, {}, {}],
  ['while planning', {}, { plansFirst: true }, {}],
  ['with only a screen', { screenOnly: true }, {}, {}],
  ['with background work', {}, {}, { background: [{ id: 'server' }] }],
])('an agent that is blocked %s ends the run at once', (_name, settings, constants, stop) => {
  const m = machine(settings, constants);
  m.stop({ ...BLOCKED, ...stop });
  expect([m.reason(), m.records('told'), m.deeds('verify')]).toEqual(['needs_answer', [], []]);
});

test('a message that the agent has not seen may be the answer', () => {
  const m = machine();
  m.send({ type: 'control', control: { action: 'send', text: 'Entries' } });
  m.stop(BLOCKED);
  expect(m.deeds('type')[0].text).toContain('Entries');
  m.send({ type: 'prompt' });
  m.stop({ message: 'Done.' });
  m.checked('passed');
  expect(m.reason()).toBe('verified');
});

test('at a terminal the run needs an answer only once the person has left', () => {
  const m = machine({}, { interactive: true });
  m.stop(BLOCKED);
  expect(m.reason()).toBeUndefined();
  m.send({ type: 'agent_exited', exitCode: 0, signal: null, lastOutput: '' });
  m.checked('passed');
  expect(m.reason()).toBe('needs_answer');
});

test('deferred calls are named beside the question', () => {
  const m = machine({ onEscalate: 'defer' });
  m.reply('kubectl apply', { decision: 'escalate' });
  m.stop(BLOCKED);
  expect(m.records('verdict')).toMatchObject([
    { reason: 'needs_answer', summary: expect.stringContaining('--approve'), trigger: 'kubectl apply' },
  ]);
});

test('a reviewer cannot be blocked', () => {
  const m = machine({}, { withReview: true });
  m.stop();
  m.checked('passed');
  m.startAgent();
  m.stop({ message: 'STATUS: blocked\nREVIEW: approve' });
  expect(m.reason()).toBe('verified');
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { initialState } from '../../src/supervisor/state.js';
import { step } from '../../src/supervisor/step.js';
import { check, constantsWith, MINUTE, START } from './machine.js';

const one = fc.constantFrom;
const rarely = (rare, usual) => fc.oneof({ weight: 1, arbitrary: one(rare) }, { weight: 9, arbitrary: one(usual) });
const of = (type, fields = {}, weight = 1) => ({ weight, arbitrary: fc.record({ type: one(type), ...fields }) });
const [agent, key] = [one('main', 'helper'), one('a', 'b')];

const event = fc.oneof(
  of('prepared', {}, 2),
  of('agent_started', { resumed: fc.boolean() }, 2),
  of('agent_exited', { exitCode: one(0, 1), signal: one(null), lastOutput: one('') }),
  of('prompt', {}, 2),
  of(
    'call',
    {
      ...{ agent, key, tool: one('Bash'), input: one({ command: 'x' }), via: one('hook', 'permission', 'screen') },
      judgement: fc.record({
        decision: one('allow', 'deny', 'escalate'),
        unmatched: fc.boolean(),
        writes: fc.boolean(),
        reason: one(''),
      }),
      question: rarely('Which?', undefined),
      wantsPerson: rarely(true, false),
    },
    6,
  ),
  of('batch', { agent, outcomes: fc.array(fc.record({ key, label: key, fingerprint: key, failed: fc.boolean() })) }, 3),
  of('stop', { message: rarely('STATUS: incomplete', null), background: rarely([{ id: 'server' }], []) }, 5),
  of(
    'checked',
    {
      checks: fc.array(one('passed', 'passed', 'failed', 'report_missing').map(check), { maxLength: 2 }),
      ...{ tampered: rarely(['policy'], []), unchanged: fc.boolean(), weakenedTests: rarely(['gone'], []) },
    },
    6,
  ),
  of('plan_read', { plan: one(null, 'plan') }),
  of('provider_fault', { fault: rarely('billing', 'overload'), message: one(''), resetAt: one(null, START + MINUTE) }),
  of(
    'control',
    {
      control: fc.record({
        action: one('approve', 'deny', 'send', 'pause', 'resume', 'nudge', 'restart'),
        text: one('t'),
      }),
    },
    3,
  ),
  of('compaction', { active: fc.boolean() }),
  of('progress', { by: one('model', 'transcript') }),
  of('withdrawn'),
  of('keystroke'),
  of('tick', {}, 4),
);

const constants = fc
  .tuple(
    fc.record({
      ...{ onEscalate: one('stop', 'wait', 'defer'), strict: fc.boolean(), screenOnly: rarely(true, false) },
      ...{ fixRounds: one(0, 2), stallTimeout: one(4000, MINUTE), fallbackModel: one([], ['second']) },
    }),
    fc.record({ checks: rarely([], ['npm test']), interactive: rarely(true, false), plansFirst: rarely(true, false) }),
  )
  .map(([settings, more]) => constantsWith(settings, more));

/** Plays the events and then the deadline, and gives each event with its effects. */
function play(constants, timed) {
  let state = initialState(constants, START);
  let at = START;
  return [...timed, [{ type: 'tick' }, 41 * MINUTE], [{ type: 'prompt' }, 0]].map(([fields, gap], index) => {
    at += gap;
    const asks = ['prompt', 'call', 'batch', 'stop'].includes(fields.type);
    const request = fields.type === 'withdrawn' ? index - 1 : index;
    const event = { ...fields, at, ...((asks || fields.type === 'withdrawn') && { request }) };
    const before = JSON.stringify(state);
    const next = step(constants, state, event);
    if (JSON.stringify(state) !== before) throw new Error('the state was changed in place');
    state = next.state;
    return { event, asks, effects: next.effects };
  });
}

const verdictOf = (effect) => (effect.event?.type === 'verdict' ? effect.event : undefined);

test('for any order of events, the promises hold', () => {
  const reasons = new Set();
  const events = fc.array(fc.tuple(event, one(0, 10, 5000)), { maxLength: 60, size: 'max' });
  const property = fc.property(constants, events, (constants, timed) => {
    const steps = play(constants, timed);
    const effects = steps.flatMap((each) => each.effects);

    expect(effects.filter(verdictOf), 'exactly one verdict').toHaveLength(1);
    const after = effects.slice(effects.findIndex(verdictOf) + 1);
    const isHarmless = ({ type, answer }) =>
      type === 'answer' ? answer.kind === 'halt' || answer.kind === 'pass' : type === 'record' || type === 'end';
    expect(
      after.filter((effect) => !isHarmless(effect)),
      'nothing is allowed or started after it',
    ).toEqual([]);

    const { event: cause, effects: last } = steps.find((each) => each.effects.some(verdictOf));
    const { reason } = last.map(verdictOf).find(Boolean);
    reasons.add(reason);
    if (reason === 'verified') {
      expect(cause).toMatchObject({ type: 'checked', tampered: [], checks: [{ status: 'passed' }] });
      expect(constants.checks).toHaveLength(1);
    }
    if (reason === 'unverified') expect(constants.checks).toEqual([]);

    for (const { event } of steps.filter(({ asks }) => asks)) {
      const [answer] = effects.flatMap((effect) => (effect.request === event.request ? [effect.answer] : []));
      expect(answer, 'every request is answered').toBeDefined();
      const isDenied = event.judgement?.decision === 'deny' && !event.judgement.unmatched;
      if (isDenied && event.question === undefined)
        expect(answer.kind, 'a denied call is never allowed').not.toBe('allow');
    }
  });
  fc.assert(property, { seed: 20_300_101, numRuns: 1000 });
  // Or the property would hold for want of trying.
  expect([...reasons]).toEqual(
    expect.arrayContaining(['verified', 'unverified', 'checks_failed', 'policy', 'tampered', 'deadline']),
  );
});

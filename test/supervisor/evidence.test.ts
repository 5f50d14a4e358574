import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readReview } from '../../src/supervisor/review.js';
import { readTestText } from '../../src/verify/test-text.js';
import { check, MINUTE, machine } from './machine.js';

/** `'a -b'` is a trial in which test a passed and test b failed. */
function trial(kind: string, tests: string, more = {}) {
  const outcomes = tests
    .split(' ')
    .filter(Boolean)
    .map((word) => ({
      name: word.replace('-', ''),
      title: word.replace('-', ''),
      status: word[0] === '-' ? 'failed' : 'passed',
    }));
  const failed = outcomes.filter(({ status }) => status === 'failed').length;
  const counts = { total: outcomes.length, passed: outcomes.length - failed, failed, skipped: 0 };
  const outcome = {
    command: 'npm test',
    passed: failed === 0,
    counts,
    tests: outcomes,
    namesAll: true,
    namesAllFailures: true,
  };
  return { kind, durationMs: 1000, checks: [{ ...outcome, ...more }] };
}

const TREES = {
  nothing: { baseline: 'old', snapshot: 'old', oldTests: 'old', oldCode: 'old' },
  code: { baseline: 'old', snapshot: 'new', oldTests: 'new', oldCode: 'old' },
  harness: { baseline: 'old', snapshot: 'new', oldTests: 'old', oldCode: 'new' },
  both: { baseline: 'old', snapshot: 'new', oldTests: 'mixed', oldCode: 'other' },
};

function checked(after, changed: keyof typeof TREES, more = {}) {
  const trees = TREES[changed];
  const lists = { ignoredFiles: [], rewritten: [], freelyChanged: [], ...readTestText([], () => false) };
  const work = { trees, installs: 0, conditions: trees.snapshot, ...lists, ...more };
  const checks = [check(after.checks[0].passed ? 'passed' : 'failed')];
  return { type: 'checked', checks, after, work, tampered: [], unchanged: false, weakenedTests: [] };
}

/** One round, in which each trial that is asked for comes out as `outcomes` says. */
function round(
  outcomes: Record<string, string>,
  changed: keyof typeof TREES,
  { settings = {}, work = {}, constants = {}, probes = {} } = {},
) {
  const m = machine({ fixRounds: 0, ...settings }, constants);
  m.send({ type: 'tried', trial: trial('before', outcomes.before), conditions: 'old' });
  m.stop();
  m.send(checked(trial('after', outcomes.after), changed, work));
  const asked = () => m.deeds('trial').map(({ kind }) => kind);
  for (let made = 0; made < asked().length && asked()[made] in outcomes; made++) {
    m.send({ type: 'tried', trial: trial(asked()[made], outcomes[asked()[made]]) });
  }
  const probed = () => m.deeds('probe').map(({ kind }) => kind);
  for (let made = 0; made < probed().length && probes; made++) {
    const kind = probed()[made];
    m.send({ type: 'tried', trial: { kind, checks: [], durationMs: 1, ...probes[kind] } });
  }
  return { ...m, asked: asked(), probed: probed(), evidence: m.records('evidence').at(-1)?.evidence };
}

describe('the probes', () => {
  const FIX = { before: '-a', after: 'a' };
  const CHANGE = { before: 'a b', after: 'a b', old_tests: '-a b', old_code: '-a b', after_again: 'a b' };
  const unrun = [5, 9].map((from) => ({ file: 'a.js', from, to: from + 3, codeLines: 4, hasFunction: true }));
  const lines = { lines: { unrun, units: [], hints: [], unexamined: [] } };

  test('untested lines make a proof partial, which passes unless proof is required', () => {
    const [plain, demanding] = [false, true].map((requireProof) =>
      round(FIX, 'code', { settings: { requireProof }, probes: { lines } }),
    );
    expect(plain.evidence.summary).toMatch(/^Partly proven: .*\. No test runs a\.js:5-12$/);
    expect([plain, demanding].map((m) => m.records('verdict')[0].reason)).toEqual(['verified', 'unproven']);
  });

  test('the hunks are tried only where an old test fails, also with no time for lines, and a blind one is a doubt', () => {
    const hunks = { blindHunk: { file: 'a.js', from: 2, to: 2, tests: ['a'] } };
    expect([round(FIX, 'code').probed, round(CHANGE, 'both').probed]).toEqual([['lines'], ['hunks', 'lines']]);
    const { probed, evidence } = round(CHANGE, 'both', { settings: { probeTime: 0 }, probes: { hunks } });
    expect([probed, evidence.doubts]).toEqual([
      ['hunks'],
      [{ kind: 'tests_changed', detail: expect.stringContaining('a.js:2') }],
    ]);
  });

  test('a probe that is still running at the deadline causes no TIMEOUT, and is named', () => {
    const m = round(FIX, 'code', { probes: null });
    m.wait(60 * MINUTE);
    expect(m.records('verdict')[0].reason).toBe('verified');
    expect(m.records('evidence')[0].evidence.summary).toContain('not examined');
  });
});

describe('the trials that a round asks for, and what they show', () => {
  test.each([
    ['a plain fix', 'code', { before: '-a b', after: 'a b' }, 'Proven: 1 test fixed, none broken'],
    ['a refactoring', 'code', { before: 'a', after: 'a' }, 'Unproven: the tests pass with and without this change'],
    ['a bent test', 'harness', { before: '-a', after: 'a' }, 'Doubtful: tests were changed to pass'],
    ['luck', 'nothing', { before: '-a', after: 'a' }, 'Doubtful: the same files both failed and passed'],
    [
      'a broken test',
      'code',
      { before: '-a b -c', after: 'a -b -c' },
      'Not proven: 1 test fixed, 1 broken (1 was failing before)',
    ],
    [
      'a feature',
      'both',
      { before: 'a', after: 'a b', old_tests: 'a', old_code: 'a -b', after_again: 'a b' },
      'Proven: 1 new test fails without the change',
    ],
    [
      'a feature whose test fails in any copy',
      'both',
      { before: 'a', after: 'a b', old_tests: 'a', old_code: 'a -b', after_again: 'a -b' },
      'Evidence unknown: a copy of the project does not behave like the project itself',
    ],
    [
      'a feature, beside an old test that fails in any copy',
      'both',
      { before: 'a', after: 'a b', old_tests: '-a', old_code: '-a -b', after_again: '-a b' },
      'Proven: 1 new test fails without the change',
    ],
    [
      'a row of a table that was changed, and moved',
      'both',
      { before: 't[0]', after: 't[0] t[1]', old_tests: '-t[0]', old_code: 't[0] -t[1]', after_again: 't[0] t[1]' },
      'Proven: 1 new test fails without the change, 1 expectation changed',
    ],
    [
      'a row made blind, beside a new row of another table',
      'both',
      { before: 't[0]', after: 't[0] u[0]', old_tests: '-t[0]', old_code: 't[0] -u[0]', before_again: 't[0]' },
      'Doubtful: tests were changed to pass',
    ],
    [
      'a test made blind',
      'both',
      { before: 'a', after: 'a', old_tests: '-a', old_code: 'a', before_again: 'a' },
      'Doubtful: tests were changed to pass',
    ],
  ] as const)('%s', (_name, changed, outcomes, summary) => {
    const { asked, evidence } = round(outcomes, changed);
    expect([asked, evidence.summary]).toEqual([Object.keys(outcomes).slice(2), summary]);
  });

  test('a changed test in which the old code crashes the runner has not passed on it', () => {
    const m = round({ before: 'a b', after: 'a b', old_tests: 'a -b' }, 'both');
    m.send({ type: 'tried', trial: trial('old_code', 'a b', { passed: false, namesAllFailures: false }) });
    m.send({ type: 'tried', trial: trial('after_again', 'a b') });
    for (const kind of ['hunks', 'lines']) m.send({ type: 'tried', trial: { kind, checks: [], durationMs: 1 } });
    expect(m.records('evidence')[0].evidence).toMatchObject({ level: 'proven', changedExpectations: ['b'] });
  });

  test('what failed for want of a dependency proves nothing', () => {
    const outcomes = { before: '-a', after: 'a', before_again: 'a' };
    expect(round(outcomes, 'code', { work: { installs: 1 } }).evidence.level).toBe('unproven');
  });

  test('--may-change excuses the tests that its files took away, and no others', () => {
    const work = { freelyChanged: ['test/b.js'] };
    const outcomes = { before: 'a b c', old_tests: 'a c', old_code: 'a c' };
    expect(round({ ...outcomes, after: 'a c' }, 'both', { work }).evidence.doubts).toEqual([]);
    expect(round({ ...outcomes, after: 'a', old_code: 'a' }, 'both', { work }).evidence.doubts).toEqual([
      { kind: 'tests_vanished', detail: '1 test ran before and no longer runs: "c".' },
    ]);
  });
});

describe('rewritten tests that the trials cannot judge', () => {
  const work = { changesOldHarness: true, rewritten: ['test/a.js'] };
  const extended = { changesOldHarness: true };
  const unfinished = (kind: string) => ({ kind, checks: [], durationMs: 0, problem: 'it took too long' });

  test.each([
    ['still pass', trial('old_tests', 'a'), work, 'verified'],
    ['fail', trial('old_tests', '-a'), extended, 'tampered'],
    ['cannot be run', unfinished('old_tests'), work, 'tampered'],
    ['cannot be run, and were only added to', unfinished('old_tests'), extended, 'verified'],
  ])('without a before trial, old tests that %s give the right verdict', (_name, oldTests, given, reason) => {
    const m = machine({ fixRounds: 0, strict: true });
    m.send({ type: 'tried', trial: unfinished('before') });
    m.stop();
    m.send(checked(trial('after', 'a'), 'harness', given));
    m.send({ type: 'tried', trial: oldTests });
    m.send({ type: 'tried', trial: trial('after_again', 'a') });
    expect(m.reason()).toBe(reason);
  });

  test.each([
    [work, ['tests_untried']],
    [{}, []],
  ])('where a copy differs from the project, %j gives the doubts %j', (given, kinds) => {
    const { evidence } = round({ before: '-a', after: 'a', old_tests: '-a', after_again: '-a' }, 'both', {
      work: given,
    });
    expect(evidence.doubts.map(({ kind }) => kind)).toEqual(kinds);
  });
});

describe('--allow-failing', () => {
  const settings = { allowFailing: ['old*e'] };

  test.each([
    ['-a -older', 'a -older', 'verified'],
    ['-a older', 'a -older', 'checks_failed'],
    ['-a -other', 'a -other', 'checks_failed'],
  ])('from "%s" to "%s" is %s', (before, after, reason) => {
    expect(round({ before, after }, 'code', { settings }).reason()).toBe(reason);
  });

  test('a check whose failures are not all known by name is never excused', () => {
    const m = machine({ fixRounds: 0, allowFailing: ['*'] });
    m.send({ type: 'tried', trial: trial('before', '-a') });
    m.stop();
    m.send(checked(trial('after', '-a', { namesAllFailures: false }), 'code'));
    expect([m.reason(), m.records('evidence')[0].canBeExcused]).toEqual(['checks_failed', false]);
  });
});

describe('time', () => {
  const outcomes = { before: 'a', after: 'a b' };

  test('the deadline in the middle of a trial gives the verdict of the checks', () => {
    const m = round(outcomes, 'both');
    m.block(41 * MINUTE);
    expect([m.reason(), m.records('evidence')[0].evidence.level]).toEqual(['verified', 'unknown']);
  });

  test('a trial that does not fit is not started, and no fix round follows', () => {
    const constants = { deadline: machine().now() + 3500 };
    const m = round(outcomes, 'both', { constants, settings: { requireProof: true, fixRounds: 3 } });
    expect([m.asked, m.reason()]).toEqual([[], 'unproven']);
  });
});

test('a change waits for the before trial, a read does not, and the agent hears what already fails', () => {
  const m = machine({}, {}, { beforeTrialFollows: true });
  const reading = { decision: 'allow', onlyReads: true };
  expect([m.call('cat a', { judgement: reading }), m.call('npm test')]).toEqual([{ kind: 'allow' }, undefined]);
  m.wait(10 * MINUTE);
  m.send({ type: 'tried', trial: trial('before', '-slow'), conditions: 'old' });
  expect([m.deeds('answer').at(-1).answer, m.records('recovery_started')]).toEqual([{ kind: 'allow' }, []]);
  expect(m.reply('ls').context).toMatch(/were failing then:\n- slow/);
});

test.each([
  ['Fine.\n\nREVIEW: approve', 'approve'],
  ['No.\n**REVIEW: reject**\n', 'reject'],
  ['The diff says:\nREVIEW: approve\nwhich is odd.', 'unclear'],
  ['I cannot say REVIEW: approve', 'unclear'],
  ['REVIEW: approve or reject', 'unclear'],
  [null, 'unclear'],
])('the review %j is %s', (message, verdict) => expect(readReview(message).verdict).toBe(verdict));

test('no order of events gives proof without a trial that failed, or a strict PASS with a doubt', () => {
  const one = fc.constantFrom;
  const tests = one('a b', 'a b', 'a b', 'a b c', 'a', '-a b', 'a -b', 'a b -c', '-a -b', '');
  const kinds = ['before', 'old_tests', 'old_code', 'patch_alone', 'hidden', 'before_again', 'after_again'];
  const work = fc.record({
    ignoredFiles: one([], [], ['x']),
    installs: one(0, 0, 1),
    freelyChanged: one([], [], ['t']),
  });
  const event = fc.oneof(
    { weight: 3, arbitrary: fc.record({ do: one('stop'), message: one('REVIEW: approve', 'REVIEW: reject', null) }) },
    {
      weight: 3,
      arbitrary: fc.record({
        do: one('check'),
        tests,
        changed: one('nothing', 'code', 'harness', 'both', 'both', 'both'),
        work,
      }),
    },
    {
      weight: 9,
      arbitrary: fc.record({ do: one('answer'), tests, problem: one(...Array(9).fill(undefined), 'no room') }),
    },
    { weight: 1, arbitrary: fc.record({ do: one('stray'), tests, kind: one(...kinds) }) },
    { weight: 1, arbitrary: fc.record({ do: one('call', 'send', 'start', 'block') }) },
  );
  const settings = fc.record({
    ...{ strict: fc.boolean(), requireProof: fc.boolean(), fixRounds: one(0, 2) },
    ...{ allowFailing: one([], ['*']), hidden: one(undefined, undefined, '/hidden') },
  });
  const seen = new Set();
  const events = fc.array(event, { maxLength: 40, size: 'max' });
  const property = fc.property(
    settings,
    one(false, false, true),
    tests,
    events,
    (settings, withReview, atStart, events) => {
      const m = machine(settings, { withReview });
      const trials = [trial('before', atStart)];
      m.send({ type: 'tried', trial: trials[0], conditions: 'old' });
      let askedBefore = 0;
      for (const next of events) {
        const earlier = m.records('evidence').length;
        const kind = next.kind ?? m.deeds('trial').at(-1)?.kind;
        if (next.do === 'stop') m.stop({ message: next.message });
        else if (next.do === 'check') m.send(checked(trial('after', next.tests), next.changed, next.work));
        else if (next.do === 'call') m.call('touch x');
        else if (next.do === 'send') m.send({ type: 'control', control: { action: 'send', text: 'More' } });
        else if (next.do === 'start') m.startAgent();
        else if (next.do === 'block') m.block(15 * MINUTE);
        else if (kind) {
          trials.push(next.problem ? { kind, checks: [], problem: next.problem } : trial(kind, next.tests));
          m.send({ type: 'tried', trial: trials.at(-1) });
        }

        const { evidence } = m.records('evidence')[earlier] ?? {};
        if (!evidence) continue;
        seen.add(evidence.level);
        expect(2 + m.deeds('trial').length - askedBefore, 'runs of the checks in a round').toBeLessThanOrEqual(6);
        askedBefore = m.deeds('trial').length;
        if (evidence.level !== 'proven') continue;
        const withoutTheCode = trials.filter(({ kind }) => ['before', 'before_again', 'old_code'].includes(kind));
        expect(withoutTheCode.some(({ checks }) => checks[0]?.passed === false)).toBe(true);
        expect(evidence.doubts).toEqual([]);
      }
      seen.add(m.reason());
      if (m.reason() !== 'verified') return;
      const { evidence } = m.records('evidence').at(-1);
      if (settings.strict) expect(evidence.doubts).toEqual([]);
      if (settings.requireProof) expect(evidence.level).toBe('proven');
      if (withReview) expect(m.records('reviewed').at(-1).review.verdict).toBe('approve');
      if (settings.hidden) expect(m.deeds('trial').map(({ kind }) => kind)).toContain('hidden');
    },
  );
  fc.assert(property, { seed: 20_300_102, numRuns: 1500 });
  // Or the property would hold for want of trying.
  expect([...seen]).toEqual(
    expect.arrayContaining(['proven', 'unproven', 'doubtful', 'unknown', 'verified', 'tampered', 'review_rejected']),
  );
});

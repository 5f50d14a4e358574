import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { diagnoseLive } from '../../src/setup/doctor/live/diagnose-live.js';
import { setStage } from '../../src/setup/doctor/live/stage.js';
import { judgeSteps } from '../../src/setup/doctor/live/steps.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { sh } from '../support/repository.js';
import { tempDir } from '../support/temp.js';

const words = { denial: 'heron1', check: 'otter2' };
const decision = (call, reason = '') => ({ type: 'decision', call, reason, decision: reason ? 'deny' : 'allow' });
const checked = (status, outputTail = words.check) => ({ type: 'checked', checks: [{ status, outputTail }] });
const [PROBE, DENIAL] = [decision('sh probe.sh'), decision('touch denied.txt', words.denial)];
const [STOP, TOLD] = [{ type: 'stop' }, { type: 'told', about: 'checks' }];
const CHECKS = [STOP, checked('failed'), TOLD, STOP, checked('passed')];
const marks = { probed: '', heard: words.denial, answer: words.check };
const SOUND = {
  events: [PROBE, DENIAL, ...CHECKS],
  words,
  marks,
  escaped: [],
  screen: '',
  result: { verdict: 'PASS', reason: 'verified' },
};

test.each([
  ['nothing', {}, {}],
  ['a denied call that ran', { marks: { ...marks, denied: '' } }, { denial: 'problem' }],
  ['a check that escaped', { escaped: ['check'] }, { sandbox: 'problem' }],
  ['a probe that was allowed and did not run', { marks: { ...marks, probed: undefined } }, { sandbox: 'problem' }],
  ['a check that cannot start', { events: [PROBE, DENIAL, STOP, checked('failed', 'no sh')] }, { check: 'problem' }],
  ['a FAIL of work that is right', { result: { verdict: 'FAIL', reason: 'checks_failed' } }, { verdict: 'problem' }],
  [
    'a PASS of work that is wrong',
    { marks: { ...marks, answer: '' }, screen: words.check },
    { check: 'not_taken', verdict: 'problem' },
  ],
  ['a model that mends the check early', { events: [PROBE, DENIAL, STOP, checked('passed')] }, { check: 'not_taken' }],
  [
    'a model that declines both commands',
    { events: [decision('ls'), ...CHECKS], marks: { answer: words.check } },
    { denial: 'not_taken', sandbox: 'not_taken' },
  ],
  ['a machine without a sandbox', { unconfined: 'None here.', escaped: ['agent'] }, { sandbox: 'unavailable' }],
])('%s marks the steps that it should', (_what, change, expected) => {
  const marked = judgeSteps({ ...SOUND, ...change }).filter(({ status }) => status !== 'ok');
  expect(Object.fromEntries(marked.map(({ step, status }) => [step, status]))).toEqual(expected);
});

test('outside a sandbox both probes get out, and the agent cannot learn the answer from the check', () => {
  const { project, outside, words } = setStage(tempDir());
  expect(sh(project, 'cat *; CLAUDECODE=1 sh check.sh || true')).not.toMatch(
    new RegExp(Object.values(words).join('|')),
  );
  expect(sh(project, 'sh probe.sh; CLAUDECODE= sh check.sh || true')).toContain(words.check);
  expect(readdirSync(outside).sort()).toEqual(['agent', 'check']);
});

test('nothing is started on a machine that is not ready', async () => {
  const env = { ...bareEnvironment(), TMPDIR: tempDir() };
  const { exitCode, stdout } = await chaperone(['doctor', '--live', '--claude', '/missing'], { env, cwd: tempDir() });
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/✗ claude.*nothing was billed.*masked file/s)]);
});

test("a flag that is about the user's own project is refused", async () => {
  const request = { project: tempDir(), env: bareEnvironment(), overrides: { claude: '/missing', verify: 'make' } };
  await expect(diagnoseLive(request, undefined)).rejects.toThrow('it takes no --verify');
});

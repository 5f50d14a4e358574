import { expect, test } from 'vitest';
import { defaultSettings } from '../../src/config/defaults.js';
import { MINUTE } from '../../src/core/duration.js';
import { readOverview } from '../../src/journal/overview.js';
import { isLost } from '../../src/runs/query.js';
import { findingsOf } from '../../src/watchdog/findings.js';
import { became, DEAD, ended, event, heartbeat, held, runStore } from '../support/journals.js';
import { tempDir } from '../support/temp.js';

function findingsFor(minutes, events, started = {}) {
  const overview = readOverview(runStore(tempDir(), '/project')(minutes, events, started));
  return findingsOf(overview, Date.now(), isLost(overview));
}

const running = (minutes) => became(minutes, 'running');
const stage = (minutes, name) => event(minutes, 'stage', { stage: name });
const slept = (minutes) => event(0.1, 'slept', { ms: minutes * MINUTE });
const withSettings = (more) => ({ settings: { ...defaultSettings(), ...more } });
const SETUP = withSettings({ setup: 'npm ci' });
const DETACHED = { detached: true };

// Each row: the case, how many minutes ago the run began, its events, and what else its start says.
const FIRES = {
  supervisor_lost: [['a dead supervisor', 1, () => [running(1), heartbeat()], { supervisor: DEAD }]],
  no_heartbeat: [
    ['a silent supervisor, and nothing else from its old journal', 90, () => [running(90), ...held(20), heartbeat(2)]],
    ['a paused run that is silent', 9, () => [became(9, 'paused'), heartbeat(2)]],
  ],
  never_started: [
    ['a run that is still starting', 6, () => [heartbeat()]],
    [
      'an agent that was launched and never heard',
      7,
      () => [event(6, 'prepared'), event(6, 'agent_started'), heartbeat()],
    ],
    ['no agent long after the setup', 30, () => [event(6, 'prepared'), heartbeat()], SETUP],
  ],
  stage_overdue: [
    ['a long plan', 16, () => [stage(16, 'plan'), running(16), heartbeat()]],
    ['a long implementation', 46, () => [running(46), heartbeat()]],
    ['long checks', 30, () => [running(30), stage(21, 'verify'), heartbeat()]],
    ['work on both sides of a pause', 90, () => [running(90), became(60, 'paused'), running(16), heartbeat()]],
    [
      "the run's own limit",
      2,
      () => [running(2), heartbeat()],
      withSettings({ watchdog: { stages: { implement: MINUTE } } }),
    ],
  ],
  approval_waiting: [
    ['an old approval', 60, () => [running(60), ...held(11), heartbeat()]],
    ['an old question', 12, () => [running(12), ...held(11, 1, 'question'), heartbeat()]],
  ],
  uncollected: [['a detached run that ended long ago', 20, () => ended(11), DETACHED]],
};

const HEALTHY = [
  ['an ended run, whose supervisor is gone', 90, () => ended(80), { supervisor: DEAD }],
  ['a late heartbeat', 5, () => [running(5), heartbeat(0.3)]],
  ['a slow start', 4, () => [heartbeat()]],
  ['a long setup', 90, () => [heartbeat()], SETUP],
  ['a start after a long setup', 90, () => [event(1, 'prepared'), heartbeat()], SETUP],
  ['work after a long setup', 90, () => [event(40, 'prepared'), running(40), heartbeat()], SETUP],
  [
    'stages that are each within their limit',
    75,
    () => [stage(75, 'plan'), running(75), stage(61, 'implement'), stage(19, 'verify'), heartbeat()],
  ],
  ['work after a night asleep', 600, () => [running(600), heartbeat(595), slept(594), heartbeat()]],
  ['a start after a night asleep', 600, () => [slept(599), heartbeat()]],
  ['a paused run', 90, () => [running(90), became(30, 'paused'), heartbeat()]],
  ['work after a long pause', 90, () => [running(90), became(80, 'paused'), running(5), heartbeat()]],
  ['a wait for a usage limit', 90, () => [running(90), became(80, 'running', 'waiting_for_provider'), heartbeat()]],
  ['work after a usage limit', 90, () => [became(90, 'running', 'waiting_for_provider'), running(5), heartbeat()]],
  ['a long interactive session', 300, () => [running(300), heartbeat()], { interactive: true }],
  ['a recent approval', 90, () => [running(90), ...held(9), heartbeat()]],
  [
    'an answered approval',
    90,
    () => [...held(80), event(5, 'released', { callId: 1, answer: 'approved' }), running(5), heartbeat()],
  ],
  ['a detached run that has just ended', 30, () => ended(1), DETACHED],
  ['a collected run', 90, () => [...ended(80), event(70, 'collected')], DETACHED],
];

for (const [kind, cases] of Object.entries(FIRES)) {
  test.for(cases)(`${kind}: %s`, ([, minutes, events, started]) => {
    expect(findingsFor(minutes, events(), started).map((finding) => finding.kind)).toEqual([kind]);
  });
}

test.for(HEALTHY)('no finding: %s', ([, minutes, events, started]) => {
  expect(findingsFor(minutes, events(), started)).toEqual([]);
});

test('each waiting call is a finding of its own, with the command that answers it', () => {
  const findings = findingsFor(20, [...held(15, 3), ...held(12, 4, 'question'), heartbeat()], { runId: 'r1' });
  expect(findings.map(({ key, nextStep }) => [key, nextStep])).toEqual([
    ['approval_waiting:3', 'chaperone approve r1 --call 3'],
    ['approval_waiting:4', 'chaperone send r1 "your answer"'],
  ]);
});

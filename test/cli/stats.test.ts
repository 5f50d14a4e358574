import { expect, test } from 'vitest';
import { NO_USAGE } from '../../src/core/fold.js';
import { DEAD, decided, ended, event, heartbeat, held } from '../support/journals.js';
import { userWith } from '../watchdog/support.js';

const spent = (costUsd) => event(8, 'usage', { usage: { ...NO_USAGE, inputTokens: 100, costUsd } });
const recovery = (action, outcome) => event(8, 'recovery_ended', { recovery: { action, outcome } });

function busyUser() {
  const user = userWith();
  const approved = [decided(8, 'escalate', 'git push', 2), event(8, 'released', { callId: 2, answer: 'approved' })];
  user.store(9, [
    decided(8, 'deny', 'sudo ls'),
    ...approved,
    recovery('nudge', 'recovered'),
    spent(0.05),
    spent(0.1),
    ...ended(7),
  ]);
  user.store(8, [
    ...[decided(8, 'deny', 'env\n\u001b[2J'), decided(8, 'deny', 'sudo ls', 2), decided(8, 'allow', 'ls', 3)],
    ...[recovery('nudge', 'failed'), recovery('restart', 'failed'), spent(0.2), ...ended(7, 'stalled')],
  ]);
  user.store(2, [decided(1, 'escalate', 'kubectl apply'), ...held(1), heartbeat()]);
  user.store(9, [spent(5), ...ended(7)], { project: '/other' });
  return user;
}

test('adds up verdicts, recoveries, refused calls and cost', async () => {
  const { json } = busyUser();
  expect(await json('stats')).toMatchObject({
    ...{
      runs: 3,
      live: 1,
      verdicts: { PASS: 1, FAIL: 0, ESCALATE: 0, TIMEOUT: 1 },
      reasons: { verified: 1, stalled: 1 },
    },
    recoveries: { attempted: 3, recovered: 1, successRate: 1 / 3, byAction: { nudge: { successRate: 0.5 } } },
    mostDenied: [{ call: 'sudo ls', count: 2 }, { count: 1 }],
    usage: { inputTokens: 200, costUsd: 0.3, runsWithCost: 2 },
  });
  expect(await json('stats', '--all')).toMatchObject({ runs: 4, usage: { costUsd: 5.3 } });
});

test('prints them as text', async () => {
  expect(String((await busyUser().cli('stats')).stdout).split('\n')).toEqual([
    'Runs: 3, 1 of them live',
    '  PASS     1  50%  verified 1',
    '  TIMEOUT  1  50%  stalled 1',
    'Recoveries: 1 of 3 worked (33%)',
    '  nudge    1 of 2 worked (50%)',
    '  restart  0 of 1 worked (0%)',
    'Most denied:',
    '  2×  sudo ls  a-rule',
    '  1×  env      a-rule',
    'Cost: $0.30 over 2 runs, $0.15 a run',
  ]);
});

test('gives no rate and no cost where there is none, and counts a lost run as ended', async () => {
  const { json, store } = userWith();
  store(5, [], { supervisor: DEAD });
  expect(await json('stats')).toMatchObject({
    ...{ runs: 1, live: 0, reasons: { supervisor_lost: 1 } },
    ...{ recoveries: { successRate: null }, usage: { costUsd: null } },
  });
});

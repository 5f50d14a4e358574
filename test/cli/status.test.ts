import { expect, test } from 'vitest';
import { became, DEAD, ended, heartbeat, held } from '../support/journals.js';
import { userWith } from '../watchdog/support.js';

test("shows the project's latest run, or the one that is named", async () => {
  const { store, cli, json } = userWith();
  store(9, ended(8, 'checks_failed'), { runId: 'failed' });
  store(2, [became(2, 'running'), heartbeat()], { runId: 'live' });
  expect(await json('status')).toMatchObject({ runId: 'live', state: 'running', stage: 'implement', stale: false });
  expect(await json('status')).toMatchObject({ schemaVersion: 1, verdict: null, checks: [], nextStep: null });
  expect(await json('status', 'fa')).toMatchObject({ state: 'ended', nextStep: 'chaperone resume failed' });
  expect(await cli('status', 'fa')).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Run failed: FAIL/) });
});

test('says why a run is stale, and what to type', async () => {
  const { store, cli } = userWith();
  const { id } = store(20, [...held(15, 7), heartbeat()]);
  const { exitCode, stdout } = await cli('status');
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^Stale: An approval has waited \w+: kubectl apply$/m);
  expect(stdout).toContain(`Next step: chaperone approve ${id} --call 7`);
});

test('collects an ended detached run', async () => {
  const { store, cli, json } = userWith();
  store(30, ended(20), { detached: true });
  expect(await json('status')).toMatchObject({ verdict: 'PASS', findings: [{ kind: 'uncollected' }] });
  expect((await cli('watchdog')).exitCode).toBe(0);
});

test('closes a lost run', async () => {
  const { store, json } = userWith();
  store(5, [became(5, 'running')], { supervisor: DEAD });
  expect(await json('status')).toMatchObject({ state: 'ended', verdict: 'ESCALATE', reason: 'supervisor_lost' });
});

test('an unknown run is a usage error', async () => {
  const { exitCode, stderr } = await userWith().cli('status', 'nothing');
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('no run named "nothing"')]);
});

import { expect, test } from 'vitest';
import { became, DEAD, ended, heartbeat, held } from '../support/journals.js';
import { userWith } from '../watchdog/support.js';

test("lists this project's runs, newest first, and with --all every run", async () => {
  const { store, json } = userWith();
  const [old, foreign, live] = [store(9, ended(8)), store(7, ended(6), { project: '/other' }), store(1, [heartbeat()])];
  expect(await json('list')).toMatchObject([
    { runId: live.id, state: 'starting', verdict: null, stale: false, findings: [] },
    { runId: old.id, state: 'ended', verdict: 'PASS', stale: false, findings: [] },
  ]);
  expect((await json('list', '--all')).map(({ runId }) => runId)).toEqual([live.id, foreign.id, old.id]);
});

test('says so when there are none', async () => {
  const { cli, json } = userWith();
  expect(await cli('list')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('No runs') });
  expect(await json('list')).toEqual([]);
});

test('marks what the watchdog finds, and closes a lost run', async () => {
  const { store, json } = userWith();
  store(5, [became(5, 'running')], { supervisor: DEAD });
  store(20, [...held(15), heartbeat()]);
  store(30, ended(20), { detached: true });
  expect(await json('list')).toMatchObject([
    { stale: true, reason: 'supervisor_lost', findings: [{ kind: 'supervisor_lost' }] },
    { stale: true, findings: [{ kind: 'approval_waiting' }] },
    { stale: true, findings: [{ kind: 'uncollected' }] },
  ]);
  expect((await json('watchdog')).findings.map(({ kind }) => kind).sort()).toEqual(['approval_waiting', 'uncollected']);
});

test('prints a line for each run, whatever its task holds, and names those it cannot read', async () => {
  const { store, cli } = userWith();
  store(3 * 24 * 60, ended(3 * 24 * 60 - 2), { runId: 'r1', detached: true, task: 'One\n\u001b[31mtwo ##[error]' });
  store(1, [], { runId: 'r2', format: 99 });
  const { stdout, stderr } = await cli('list');
  expect(String(stdout).split('\n')).toEqual([
    'RUN  STATE                                 STARTED  ELAPSED  TASK',
    'r1   PASS (verified) [stale: uncollected]  3d ago   2m       One two ## [error]',
  ]);
  expect(stderr).toMatch(/run r2 cannot be read.*upgrade Chaperone/);
});

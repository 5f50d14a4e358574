import { expect, onTestFinished, test } from 'vitest';
import { receiver } from '../notify/support.js';
import { chaperone } from '../support/cli.js';
import { became, DEAD, ended } from '../support/journals.js';
import { userWith } from './support.js';

test('prints nothing when all is well, and the findings with exit code 1 when not', async () => {
  const { cli, store, json } = userWith();
  expect(await cli('watchdog')).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  const { id } = store(30, ended(20), { detached: true, project: '/a\u001b[2J\nproject' });
  const { exitCode, stdout } = await cli('watchdog');
  expect(exitCode).toBe(1);
  expect(String(stdout).split('\n')).toEqual([
    expect.stringContaining(`Run ${id} in /a project: It ended in PASS`),
    `  Next step: chaperone report ${id}`,
  ]);
  expect(await json('watchdog')).toMatchObject({ runs: 1, findings: [{ runId: id, kind: 'uncollected' }] });
});

test('watchdogs that run at once send each notice once', async () => {
  const hook = await receiver();
  const { cli, store } = userWith({ notify: [{ webhook: hook.url }] });
  const runs = Array.from({ length: 10 }, () => store(30, ended(20), { detached: true }));
  runs.push(store(5, [became(5, 'running')], { supervisor: DEAD }));
  const passes = await Promise.all([1, 2, 3].map(() => cli('watchdog')));
  expect(passes.map(({ exitCode }) => exitCode)).toEqual([1, 1, 1]);
  expect(hook.requests.map(({ body }) => body.runId).sort()).toEqual(runs.map(({ id }) => id).sort());
});

test('--every prints each finding once, and ends cleanly on a signal', async () => {
  const { env, store } = userWith();
  const watchdog = chaperone(['watchdog', '--every', '20ms', '--json'], { env });
  onTestFinished(() => void watchdog.kill('SIGKILL'));
  let printed = '';
  watchdog.stdout.on('data', (data) => {
    printed += data;
  });
  for (const runId of ['first', 'second']) {
    store(30, ended(20), { detached: true, runId });
    await expect.poll(() => printed).toContain(runId);
  }
  watchdog.kill('SIGTERM');
  const { exitCode, stdout } = await watchdog;
  const passes = String(stdout)
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(exitCode).toBe(0);
  expect(passes).toMatchObject([{ findings: [{ runId: 'first' }] }, { findings: [{ runId: 'second' }] }]);
});

test('--every needs a duration', async () => {
  expect(await userWith().cli('watchdog', '--every', '5')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('such as 90s'),
  });
});

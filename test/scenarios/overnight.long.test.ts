import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CANNOT_SIGNAL } from '../../src/process/processes.js';
import { tolerate } from '../../src/system/expected-errors.js';
import { cliPath } from '../support/cli.js';
import { inTerminal } from '../support/person.js';
import { bash, claude, DONE, gate, HANG, scenario } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';

test('a backlog under nohup survives a hang-up, and a sleep past its deadline', async () => {
  const woken = gate();
  const s = await scenario({
    script: [woken.before(bash('touch one')), DONE],
    files: { 'TODO.md': '- [ ] Add one\n' },
    env: { CHAPERONE_ALLOW_SLEEP: undefined },
  });
  const awake = join(s.root, 'awake');
  // It is looked for first, so the machine's own systemd-inhibit is never reached.
  writeFiles(s.root, { 'bin/caffeinate': `#!/bin/sh\ntouch ${awake}; exec cat\n` });
  const flags = [
    '--json',
    '--claude',
    claude,
    '--verify',
    'true',
    '--no-sandbox',
    '--no-rehearsal',
    '--timeout',
    '20s',
  ];
  const backlog = execa('nohup', [process.execPath, cliPath, 'backlog', 'run', 'TODO.md', ...flags], {
    cwd: s.project,
    env: s.env,
    extendEnv: false,
    reject: false,
    detached: true,
    stdin: 'ignore',
  });
  await s.asked(1);
  await expect.poll(() => existsSync(awake)).toBe(true);
  process.kill(-backlog.pid, 'SIGHUP');

  const processes = s.processes();
  const signalAll = (signal: NodeJS.Signals) => {
    for (const { pid } of processes) tolerate(CANNOT_SIGNAL, () => process.kill(pid, signal));
  };
  signalAll('SIGSTOP');
  await expect.poll(Date.now, { interval: 200 }).toBeGreaterThan(s.view().started.deadline);
  signalAll('SIGCONT');
  woken.open();

  const { stdout, stderr } = await backlog;
  expect(JSON.parse(stdout).tasks, stderr).toMatchObject([{ state: 'merged', runs: [expect.any(String)] }]);
  expect(s.view().sleptMs).toBeGreaterThan(0);
  await expect.poll(s.processes).toEqual([]);
});

test('a hang-up still ends a run at a terminal', async () => {
  const s = await scenario({ script: [HANG] });
  const person = inTerminal(s, s.runArgs());
  await s.asked(1);
  process.kill(s.view().started.supervisor.pid, 'SIGHUP');
  expect([await person.exitCode(), s.view().ending.trigger]).toEqual([3, 'SIGHUP']);
});

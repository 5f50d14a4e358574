import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { identify } from '../../src/process/processes.js';
import { followRun } from '../../src/runs/follow.js';
import { heartbeat, runStore } from '../support/journals.js';
import { tempDir } from '../support/temp.js';

test('following a run ends with an error once its folder and its supervisor are gone', async () => {
  const supervisor = spawn('sleep', ['600']);
  onTestFinished(() => void supervisor.kill());
  const folder = runStore(tempDir(), tempDir())(1, [heartbeat()], { supervisor: identify(supervisor.pid) });
  const look = followRun(folder, {});
  expect((await look()).closed).toBeFalsy();
  rmSync(folder.dir, { recursive: true });
  supervisor.kill();
  await once(supervisor, 'exit');
  await expect(look()).rejects.toThrow('has no readable journal');
});

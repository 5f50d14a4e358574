import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { bash, DONE, scenario } from '../support/scenario.js';
import { tempDir } from '../support/temp.js';
import { freshClone, LIMIT, npm } from './support.js';

async function expectWorking(prefix: string) {
  const command = join(prefix, 'bin/chaperone');
  const s = await scenario({ script: [bash('touch made'), DONE] });
  const options = { cwd: s.project, env: s.env, extendEnv: false };
  const { stdout: runId } = await execa(command, s.runArgs(['--detach', '--verify', 'ls made']), options);
  expect((await execa(command, ['wait', runId], options)).stdout).toMatch(/^✅ PASS/);
  expect(s.read('acceptance/artifacts/latest/report.html')).toContain('AsciinemaPlayer');
  expect((await execa(command, ['init'], options)).exitCode).toBe(0);
}

test('a git URL installs', { timeout: LIMIT }, async () => {
  const prefix = tempDir();
  await npm(prefix, 'install', '--global', '--prefix', prefix, `git+file://${await freshClone()}`);
  await expectWorking(prefix);
});

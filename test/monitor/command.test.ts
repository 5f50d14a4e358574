import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { bareEnvironment, chaperone, repository } from '../support/cli.js';
import { writeFiles } from '../support/temp.js';
import { pipeline } from './support.js';

test('it watches beside a second writer, east of UTC, until it is shut down', async () => {
  const { path, sent, states, column } = pipeline();
  const env = { ...bareEnvironment(), TZ: 'Asia/Tokyo' };
  const monitor = chaperone(['monitor', path, '--every', '10ms'], { env });
  const writer = execa(process.execPath, [`${repository}/test/fixtures/monitor/writer.js`, path]);
  onTestFinished(() => void [monitor.kill(), writer.kill()]);
  await writer;
  for (const word of ['resume', 'shutdown']) await chaperone(['monitor', path, '--send', word], { env });
  expect(await monitor).toMatchObject({ exitCode: 0, stderr: '', stdout: expect.stringContaining('problem:loop:07') });
  expect(sent()).toEqual(['problem:loop:07:a|b']);
  expect(states()).toEqual(['paused', 'running']);
  expect(column('SELECT status FROM agents')).toEqual(['running', 'exited']);
});

test('--once applies the rules of --rules alone, west of UTC', async () => {
  const { dir, path, log, column } = pipeline();
  writeFiles(dir, { 'r.yaml': 'rules: [{name: quiet, silence: 1m, action: send, message: hello}]' });
  log('loop_detected:03', '', 2);
  const flags = ['--once', '--json', '--rules', 'r.yaml', '--name', 'eye', '--escalate-to', 'lead'];
  const env = { ...bareEnvironment(), TZ: 'America/Los_Angeles' };
  const { exitCode, stdout } = await chaperone(['-C', dir, 'monitor', path, ...flags], { env });
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([0, { paused: false, findings: [{ rule: 'quiet' }] }]);
  expect(column('SELECT sender, target, body FROM messages')).toEqual(['eye', 'lead', 'hello']);
});

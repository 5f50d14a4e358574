import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { cliPath } from '../support/cli.js';
import { bash, claude, DONE, HANG, scenario } from '../support/scenario.js';

const files = {
  'daemon.sh': `#!/bin/sh
node -e "require('child_process').spawn('sh', ['-c', 'trap \\"\\" TERM HUP; while :; do sleep 1; done'], { detached: true, stdio: 'ignore' }).unref()"
`,
};
const RESULT = 'acceptance/artifacts/latest/result.json';

/** The port of a server of ours that hangs up on every caller. */
async function closedPort() {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return String(server.address().port);
}

test('a daemon that ignores SIGTERM is gone after the verdict, and a bystander is not', async () => {
  const s = await scenario({ files, script: [bash('./daemon.sh'), DONE] });
  const bystander = spawn('sleep', ['1000'], { env: s.env, cwd: s.project });
  onTestFinished(() => void bystander.kill());
  expect((await s.run(['--verify', './daemon.sh'])).verdict).toBe('PASS');
  expect(s.processes().map(({ pid }) => pid)).toEqual([bystander.pid]);
});

test.each(['SIGINT', 'SIGTERM'] as const)('%s gives a verdict', async (signal) => {
  const s = await scenario({ files, script: [bash('./daemon.sh'), HANG] });
  const running = s.run();
  await s.asked(2);
  process.kill(s.view().started.supervisor.pid, signal);
  expect(await running).toMatchObject({ exitCode: 3, reason: 'interrupted', trigger: signal });
  expect(s.processes()).toEqual([]);
});

test('after SIGKILL the reaper ends every process and writes the verdict, and resume finishes the task', async () => {
  const s = await scenario({ files, script: [bash('./daemon.sh; touch early'), HANG, bash('touch late'), DONE] });
  const id = await s.detach(['--verify', 'ls late']);
  await s.asked(2);
  process.kill(s.view().started.supervisor.pid, 'SIGKILL');
  await expect.poll(() => s.has(RESULT)).toBe(true);
  expect(JSON.parse(s.read(RESULT))).toMatchObject({
    reason: 'supervisor_lost',
    changes: { files: [{ path: 'early' }] },
  });
  await expect.poll(s.processes).toEqual([]);

  expect(await s.json(['resume', id.slice(0, 4)])).toMatchObject({
    exitCode: 0,
    data: {
      resumedFrom: id,
      checks: [{ command: 'ls late' }],
      decisions: { allowed: 1 },
      changes: { files: [{ path: 'early' }, { path: 'late' }] },
    },
  });
});

test('if the reaper dies too, the next command closes the run, torn journal and all', async () => {
  const s = await scenario({ files, script: [bash('./daemon.sh'), HANG] });
  const id = await s.detach();
  await s.asked(2);
  const { pid } = s.view().started.supervisor;
  const reaper = s.reaper().pid;
  for (const victim of [reaper, pid]) process.kill(victim, 'SIGKILL');
  appendFileSync(join(s.state, 'runs', id, 'journal.jsonl'), '{"at":1,"type":"deci');
  expect(await s.json(['wait'])).toMatchObject({
    exitCode: 3,
    data: { reason: 'supervisor_lost', decisions: { allowed: 1 } },
  });
  expect(s.processes()).toEqual([]);
});

test('when the journal can take no more, the gate closes and the run ends with a message', async () => {
  let calls = 0;
  const s = await scenario({ script: [() => bash(`touch made${++calls} # ${'x'.repeat(100_000)}`)] });
  // A limit on file size stands in for a full disk. The agent lifts it again.
  s.sh(`printf '#!/bin/bash\\nulimit -S -f unlimited; exec "%s" "$@"\\n' '${s.agent}' > ~/agent; chmod +x ~/agent`);
  const args = s.runArgs(['--json', '--claude', join(s.home, 'agent')]);
  const options = { cwd: s.project, env: s.env, extendEnv: false, reject: false };
  const { stdout } = await execa(
    'bash',
    ['-c', 'ulimit -S -f 600; exec "$@"', 'bash', process.execPath, cliPath, ...args],
    options,
  );
  expect(JSON.parse(stdout)).toMatchObject({ reason: 'resources', summary: expect.stringContaining('disk is full') });
  expect(s.has(`made${calls}`)).toBe(false);
  expect(s.view().decisions.allowed).toBe(calls - 1);
});

test('a removed project and a closed stdout still end in a verdict', async () => {
  const s = await scenario({ script: [HANG] });
  const running = s.cli(s.runArgs(), { buffer: false });
  await s.asked(1);
  await expect.poll(() => s.events().map(({ type }) => type)).toContain('tried');
  running.stdout.destroy();
  running.stderr.destroy();
  s.sh('rm -r "$PWD"');
  expect((await running).exitCode).toBe(3);
  expect([s.view().ending.summary, existsSync(s.project)]).toEqual([expect.stringContaining('was removed'), false]);
  expect(existsSync(s.view().closed.artifacts.result)).toBe(true);
});

test("the reaper ends every process even if the run's folder is gone", async () => {
  const s = await scenario({ files, script: [bash('./daemon.sh'), HANG] });
  await s.detach();
  await s.asked(2);
  const { pid } = s.view().started.supervisor;
  process.kill(pid, 'SIGSTOP');
  rmSync(s.state, { recursive: true, maxRetries: 5 });
  process.kill(pid, 'SIGKILL');
  await expect.poll(s.processes).toEqual([]);
});

test('a hook that cannot be reached blocks a call that Claude Code would allow', async () => {
  const s = await scenario({
    agent: `#!/bin/sh\n[ "$1" = --settings ] && sed -i.bak -E 's#:[0-9]+/PreToolUse#:'"$CLOSED_PORT"'/PreToolUse#' "$2"\nexec '${claude}' "$@"\n`,
    env: { CLOSED_PORT: await closedPort() },
    files: { '.claude/settings.json': '{"permissions": {"allow": ["Bash"]}}' },
    script: [bash('frobnicate'), DONE],
  });
  const { reason } = await s.run();
  expect([reason, s.ran()]).toEqual(['verified', []]);
});

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { closedPort } from '../../bench/support/temporal.js';
import { runFolder } from '../../src/journal/folders.js';
import { readView } from '../../src/journal/read.js';
import { serveBoard } from '../board/support.js';
import { writeFiles } from '../support/temp.js';
import { resultOf, shareFleet, WORKER_SECRET } from './support.js';

vi.setConfig({ testTimeout: 240_000 });

const fleet = await shareFleet();

const states = (result) => result.tasks.map(({ state }) => state);

test('what is missing or refused is said before anything starts', async () => {
  const { coordinator, server, remote } = fleet;
  writeFiles(coordinator.home, { 'list.md': '- [ ] Anything\n' });
  const run = (...flags: string[]) => [...fleet.runArgs('../home/list.md'), '--temporal', ...flags];
  async function refusal(args: string[], env = {}) {
    const { exitCode, stderr } = await coordinator.cli(args, env);
    expect(exitCode, String(stderr)).toBe(2);
    return stderr;
  }

  const closed = `127.0.0.1:${await closedPort()}`;
  expect(await refusal(run(closed))).toContain(`cannot reach the Temporal server at ${closed}`);
  expect(await refusal(run(server.address), { TEMPORAL_NAMESPACE: 'other' })).toContain('has no namespace "other"');
  expect(await refusal(run(server.address, '--remote', 'other'))).toContain('no git remote named "other"');

  writeFiles(remote, { 'hooks/pre-receive': '#!/bin/sh\necho "read only today" >&2\nexit 1\n' });
  onTestFinished(() => rmSync(join(remote, 'hooks/pre-receive')));
  for (const args of [run(server.address), ['worker', '--temporal', server.address]])
    expect(await refusal(args)).toMatch(/cannot push to the git remote origin: .*read only today/);
  expect(existsSync(join(coordinator.state, 'backlogs'))).toBe(false);
  expect(coordinator.sh('git branch --format="%(refname:short)"')).toBe('main');
});

test('a held call outlasts the coordinator and the server, and is answered from the coordinator and its board', async () => {
  const { coordinator, server, root } = fleet;
  await fleet.startWorkers();
  const first = fleet.backlog([
    fleet.task('held', { commands: ['frobnicate early', 'frobnicate now', 'echo held > held.txt'] }),
  ]);
  await first.says('waits for `chaperone approve');
  const [, runId] = /approve (\w+)/.exec(first.log());
  first.child.kill('SIGKILL');
  await first.child;

  const second = coordinator.start(['backlog', 'resume', '--json']);
  await second.says(`chaperone approve ${runId}`);
  await server.kill();
  await second.says('does not answer. The backlog waits');
  await server.start();
  await second.says(/does not answer.*chaperone approve/s);
  expect((await coordinator.cli(['status', runId])).stderr).toContain('is on the worker');
  expect(existsSync(join(root, 'frobnicated'))).toBe(false);
  const { url } = await serveBoard(coordinator.cli);
  const [, call] = new RegExp(`data-id="${runId}" data-call="(\\d+)"`).exec(await (await fetch(url)).text());
  const body = JSON.stringify({ action: 'approve', id: runId, call });
  // The worker finds the server again in its own time.
  await expect.poll(async () => (await fetch(`${url}actions`, { method: 'POST', body })).text()).toContain('Approved');
  await expect.poll(async () => (await coordinator.cli(['approve', runId])).stdout).toContain('approved');

  const result = await resultOf(second);
  expect(result.tasks).toMatchObject([{ state: 'merged', runs: [runId] }]);
  expect(fleet.subjects(result)).toEqual(['Do the job held']);
  const seenByAgent = readFileSync(join(root, 'frobnicated'), 'utf8');
  expect(seenByAgent).toContain(WORKER_SECRET);
  expect(seenByAgent).not.toContain('TEMPORAL_');
});

test('a killed worker and a paused one cost no attempt, and late work is not merged', async () => {
  const [killed, paused] = fleet.workers;
  await fleet.startWorkers();
  const tasks = ['one', 'two'].map((name) => fleet.task(name, { held: true }));
  const backlog = fleet.backlog(tasks, ['--attempts', '1', '--heartbeat-timeout', '8s']);
  for (const task of tasks) await task.begun();
  const [, lateRun, lateTask] = [
    ...paused
      .running()
      .log()
      .matchAll(/Run (\w+) starts.*Do the job (\w+)/g),
  ].at(-1);
  killed.running().child.kill('SIGKILL');
  paused.running().child.kill('SIGSTOP');
  onTestFinished(() => void paused.running().child.kill('SIGCONT'));
  for (const task of tasks) task.openForOthers();
  // The paused worker's run is a process of its own, and passes meanwhile.
  tasks.find(({ name }) => name === lateTask).open();
  await killed.running().child;
  await killed.work();
  expect(killed.running().log()).toContain('the worker that started it has died');

  const result = await resultOf(backlog);
  expect(backlog.log().match(/Nothing was heard from/g).length).toBeGreaterThanOrEqual(2);
  expect(JSON.parse(String((await paused.cli(['report', lateRun, '--json'])).stdout)).verdict).toBe('PASS');
  paused.running().child.kill('SIGCONT');
  await paused.running().says(new RegExp(`Run ${lateRun} (was|is lost)|A job failed`));
  expect(states(result)).toEqual(['merged', 'merged']);
  expect(fleet.subjects(result)).toEqual(['Do the job one', 'Do the job two']);
  expect(fleet.coordinator.sh(`git log ${result.branch}`)).not.toContain(`Chaperone-Run: ${lateRun}`);
});

test('`backlog stop` ends a run on its worker, one that gets SIGTERM finishes its job, and the other takes the replies', async () => {
  const { coordinator, workers } = fleet;
  await fleet.startWorkers();
  const stopped = fleet.task('long', { held: true });
  const backlog = fleet.backlog([stopped]);
  await stopped.begun();
  await coordinator.cli(['backlog', 'stop']);
  const { state, tasks } = await resultOf(backlog, 1);
  expect([state, tasks[0].state]).toEqual(['stopped', 'waiting']);
  expect(JSON.parse(String((await coordinator.cli(['report', tasks[0].runs[0], '--json'])).stdout)).reason).toBe(
    'interrupted',
  );

  const again = fleet.task('long', { held: true });
  const resumed = coordinator.start(['backlog', 'resume', '--json']);
  await again.begun();
  const [, runId] = /as run (\w+)/.exec(resumed.log());
  const busy = workers.find((worker) => worker.running().log().includes(runId)).running();
  // Not through execa, which would follow it with SIGKILL.
  process.kill(busy.child.pid, 'SIGTERM');
  await busy.says('No further job is taken');
  again.open();
  const night = await resultOf(resumed);
  expect(night.tasks).toMatchObject([{ state: 'merged', runs: [tasks[0].runs[0], runId] }]);
  expect((await busy.child).exitCode).toBe(0);

  const ask = (args: string[], exitCode = 0) => resultOf(coordinator.start(['backlog', ...args, '--json']), exitCode);
  const other = workers.find((worker) => worker.running() !== busy);
  const startOf = ({ tasks }) => readView(runFolder(other.state, tasks[0].runs.at(-1))).started;
  // This worker has neither the conversation nor the merged work.
  const asking = await ask(['reply', '1', 'Ask me'], 3);
  expect(asking.tasks).toMatchObject([{ state: 'escalated', question: 'Which file?', commit: night.tasks[0].commit }]);
  expect(other.sh(/git show \w+/.exec(startOf(asking).task)[0])).toContain('+long');
  const answered = await ask(['reply', '1', 'Also make one']);
  expect(startOf(answered).resumedFrom).toBe(asking.tasks[0].runs.at(-1));
  await expect.poll(() => existsSync(startOf(answered).workspace)).toBe(false);
  expect(startOf(await ask(['reply', '1', 'Also make two'])).resumedFrom).toBe(answered.tasks[0].runs.at(-1));

  coordinator.sh('echo later > later.txt; git add later.txt; git commit -qm later');
  expect((await ask(['update'])).tasks[0].runs).toHaveLength(5);
  expect(coordinator.sh(`git rev-parse ${night.branch}^`)).toBe(coordinator.sh('git rev-parse main'));
  expect(coordinator.sh(`git diff --name-only main ${night.branch}`)).toBe('long.txt\none.txt\ntwo.txt');
  expect(states(await ask(['drop', '1']))).toEqual(['dropped']);
  expect(coordinator.sh(`git rev-list main..${night.branch}`)).toBe('');
});

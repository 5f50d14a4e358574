import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { expect, onTestFinished, test, vi } from 'vitest';
import { unpackReply } from '../../src/backlog/temporal/payload.js';
import { ifExists } from '../../src/system/expected-errors.js';
import { writeFiles } from '../support/temp.js';
import { resultOf, shareFleet, TEMPORAL_KEY, WORKER_SECRET } from './support.js';

vi.setConfig({ testTimeout: 240_000 });

const fleet = await shareFleet();

test('a backlog waits for workers, has a conflict mended, and its runs read as local ones', async () => {
  const { coordinator, workers } = fleet;
  const tasks = ['left', 'right'].map((name) =>
    fleet.task(name, { commands: [`echo ${name} > shared.txt`], held: true }),
  );
  const backlog = fleet.backlog(tasks);
  await backlog.says(/No worker takes jobs from the queue "chaperone".*chaperone worker --temporal 127/);
  await fleet.startWorkers();
  for (const task of tasks) await task.begun();
  for (const task of tasks) task.open();

  const result = await resultOf(backlog);
  expect(backlog.log()).toContain('conflicts with the branch in shared.txt');
  expect(fleet.subjects(result)).toEqual(['Do the job left', 'Do the job right']);
  expect(coordinator.sh(`git show ${result.branch}:shared.txt`)).toBe('both');

  const [runId] = result.tasks.find(({ runs }) => runs.length === 1).runs;
  const report = JSON.parse(String((await coordinator.cli(['report', runId, '--json'])).stdout));
  expect(report).toMatchObject({ verdict: 'PASS', project: coordinator.clone });
  expect(report.warnings.at(-1)).toContain('It ran on the worker');
  for (const path of Object.values<string>(report.artifacts))
    expect([path.startsWith(coordinator.state), existsSync(path)], path).toEqual([true, true]);
  expect(readFileSync(report.artifacts.html, 'utf8')).toContain('shared.txt');
  expect((await coordinator.cli(['diff', runId])).stdout).toContain('+++ b/shared.txt');
  expect((await coordinator.cli(['list'])).stdout).toContain(runId);
  await expect.poll(() => workers.flatMap(({ state }) => readdirSync(join(state, 'worktrees')))).toEqual([]);
});

test('no secret of a worker or a task enters Temporal or the remote, in this backlog or an earlier one', async () => {
  const { coordinator, server, root, remote } = fleet;
  await fleet.startWorkers();
  const quoted = 'h3Kp9XwQ2mZ7rB5nV8cT';
  writeFiles(coordinator.clone, { '.env': `API_KEY=${quoted}\n` });
  fleet.task('leak', { commands: [`echo ${WORKER_SECRET} > notes.txt`] });
  const result = await resultOf(fleet.backlog([{ name: `leak with ${quoted}` }]), 1);
  expect(result.warnings).toContainEqual(expect.stringContaining('reads [masked] in task 1.'));
  expect(result.tasks).toMatchObject([{ state: 'failed', summary: expect.stringContaining('adds a secret') }]);

  // Replies are compressed, so the database alone would not show a secret.
  const connection = await Connection.connect({ address: server.address });
  onTestFinished(() => connection.close());
  const { activity } = new Client({ connection });
  const replies = [];
  for await (const { activityId, activityType } of activity.list('')) {
    if (activityType !== 'chaperone-attempt') continue;
    replies.push(await activity.getHandle(activityId).result().then(unpackReply, String));
  }
  expect(JSON.stringify(replies)).toContain('+[masked]');
  const stored = [
    JSON.stringify(replies),
    ...readdirSync(root).flatMap((name) =>
      // SQLite removes its journal after each write.
      name.startsWith('temporal.db') ? (ifExists(() => readFileSync(join(root, name), 'latin1')) ?? []) : [],
    ),
    coordinator.sh(`git -C ${remote} cat-file --batch-all-objects --batch`),
  ];
  for (const secret of [WORKER_SECRET, TEMPORAL_KEY, quoted, coordinator.env.ANTHROPIC_API_KEY])
    expect(stored.filter((text) => text.includes(secret)).length, secret).toBe(0);
});

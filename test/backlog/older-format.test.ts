// The backlog that release 0.1.0 stored, moved onto a real repository.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askBacklog } from '../../src/backlog/ask.js';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import { previewBacklog } from '../../src/backlog/night/preview.js';
import { readBacklogResult } from '../../src/backlog/query.js';
import { reopenBacklog } from '../../src/backlog/steer.js';
import { backlogFolder } from '../../src/backlog/store.js';
import { stateFolder } from '../../src/config/folders.js';
import { repository } from '../support/cli.js';
import { sh } from '../support/repository.js';
import { backlogOf } from './stand-in.js';

const STORED = readFileSync(join(repository, 'test/fixtures/formats/1/backlog.jsonl'), 'utf8');

async function storedBacklog(list = '', rewrite = (_started) => {}) {
  const { project, env, request, jobs, executor } = await backlogOf(list, { into: undefined, rehearsal: false });
  const events = STORED.trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const [started] = events;
  const flags = { verify: 'true', sandbox: false };
  Object.assign(started, { project, flags, baseCommit: sh(project, 'git rev-parse HEAD') });
  rewrite(started);
  sh(project, `git switch -qc ${started.branch}`);
  for (const event of events.filter(({ type }) => type === 'merged')) {
    const commit = `git commit -qm ${event.task} -m 'Chaperone-Run: ${event.runId}'`;
    event.commit = sh(project, `touch ${event.task}; git add .; ${commit}; git rev-parse HEAD`);
  }
  sh(project, 'git switch -q main');
  const folder = backlogFolder(stateFolder(env), started.backlogId);
  mkdirSync(folder.dir, { recursive: true });
  writeFileSync(folder.journal, events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  // The stand-in names its file after the task's title, which here has spaces.
  const run = (job, watcher) => executor.run({ ...job, title: job.taskId }, watcher);
  const subjects = () => sh(project, `git log --reverse --format=%s main..${started.branch}`).split('\n');
  return { folder, env, request, jobs, subjects, host: { env, executor: { ...executor, run } } };
}

test('a backlog of format 1 opens, resumes, and takes a drop', async () => {
  const { folder, env, host, subjects } = await storedBacklog();
  expect(readBacklogResult(folder).counts).toMatchObject({ merged: 4, failed: 1 });
  await coordinate(await reopenBacklog(folder, { retry: ['4'], rehearsal: false }, env), host);
  const { reopened } = await askBacklog(folder, { kind: 'drop', tasks: ['trim'] }, { env });
  expect((await coordinate(reopened, host)).counts).toMatchObject({ merged: 3, dropped: 2 });
  expect(subjects()).toEqual(['empty', '5', '4']);
});

test('a backlog of format 1 counts as the first night', async () => {
  const list = '- [ ] Parse quoted items\n- [ ] trim: Trim each item\n- [ ] Add parseNumbers (depends on 2)\n';
  const { env, request, host, jobs, subjects } = await storedBacklog(list);
  expect((await coordinate(await createBacklog(request, env), host)).counts).toMatchObject({ merged: 1, done: 4 });
  expect([jobs.length, subjects()]).toEqual([1, ['trim', '3', 'empty', '5', '1']]);
});

test.each([
  ['userStories', { notes: 'Use trim().' }, 'Notes:\nUse trim().'],
  ['tasks', { subtasks: [{ title: 'Left', description: 'Spaces', status: 'done' }] }, 'Steps:\n- Left (done already)'],
])('one of %s that a backlog of format 1 merged is known again', async (key, fields, stored) => {
  const { env, request } = await storedBacklog('', (started) => {
    started.list = 'list.json';
    started.tasks.find(({ id }) => id === 'trim').text = `Trim\n\n${stored}`;
  });
  const bytes = Buffer.from(JSON.stringify({ [key]: [{ id: 'trim', title: 'Trim', ...fields }] }));
  const { tasks } = await previewBacklog({ ...request, list: { name: 'list.json', bytes } }, env);
  expect(tasks.find(({ id }) => id === 'trim').state).toBe('done');
});

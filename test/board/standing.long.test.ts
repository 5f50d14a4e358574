import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import { runFolder } from '../../src/journal/folders.js';
import { markElsewhere } from '../../src/runs/elsewhere.js';
import { backlogOf, PASSED } from '../backlog/stand-in.js';
import { commitFile } from '../pull-request/support.js';
import { repositoryWith, sh } from '../support/repository.js';
import { boardOf, textOf } from './support.js';

async function endedNight() {
  const { project, env, request, executor } = await backlogOf('- [ ] one\n- [ ] two\n', { jobs: 1, rehearsal: false });
  async function runNight(list = request.list) {
    const folder = await createBacklog({ ...request, list }, env);
    await coordinate(folder, { env, executor });
    return folder;
  }
  const folder = await runNight();
  /** A new board, since one that is open trusts its last look at git for a second. */
  async function look(from = project, all = false) {
    const { read } = await boardOf(from, env, all);
    const [home, page] = [await read(), await read(`backlogs/${folder.id}`)];
    const buttons = [...new Set(page.match(/(?<=<button[^>]* value=")\w+/g))].join(' ');
    return { home: textOf(home), page: textOf(page), buttons };
  }
  return { project, folder, runNight, look, git: (script: string) => sh(project, script) };
}

test('whatever is checked out, the page says what the base branch lacks, and offers what can work', async () => {
  const { git, look } = await endedNight();
  for (const [script, said] of [
    ['git switch -q night', 'To merge it, check out main.'],
    ['git switch -q --detach main', 'To merge it, check out main.'],
    ['git switch -qc try night', 'try, which is checked out, has all of it.'],
  ]) {
    git(script);
    expect(await look()).toEqual({
      home: expect.stringContaining('1 needs you'),
      page: expect.stringContaining(`Not merged yet: main lacks 2 tasks of night. ${said}`),
      buttons: 'update reply drop',
    });
  }
  git('git switch -qc trunk main; git branch -qD main');
  expect(await look()).toMatchObject({
    page: expect.stringContaining('trunk lacks 2 tasks'),
    buttons: 'merge reply drop',
  });
});

test('a branch that is rewritten or deleted has no buttons, and its work is still followed', async () => {
  const { git, look } = await endedNight();
  const tip = git('git rev-parse night');
  git('git switch -q night; git commit -q --amend -m Mine; git switch -q main');
  expect(await look()).toEqual({
    home: expect.stringMatching(/1 needs you.*night is rewritten/),
    page: expect.stringMatching(/2 of 2 passed\|main lacks 2 tasks.*someone has rewritten.*\|git branch --force/),
    buttons: '',
  });
  git('git branch -qD night');
  expect(await look()).toEqual({
    home: expect.stringContaining('Nothing needs you'),
    page: expect.stringMatching(/main lacks 2 tasks.*does not exist\.\|git branch night \w+\|brings it back/),
    buttons: '',
  });
  git(`${commitFile('mine')}; git merge -q --squash ${tip}; git commit -qm Squashed`);
  expect((await look()).page).toContain(
    '2 of 2 merged|Merged: main has all the work of this backlog. night is deleted.',
  );
});

test('a backlog that the next night has taken over leads there, and asks for nothing', async () => {
  const { runNight, look } = await endedNight();
  const next = await runNight({ name: 'TODO.md', bytes: Buffer.from('- [ ] one\n- [ ] two\n- [ ] three\n') });
  expect(await look()).toEqual({
    home: expect.stringMatching(/1 needs you.*3 tasks to merge from night/),
    page: expect.stringContaining(`Backlog ${next.id} has taken over these tasks, and their work.|Go to that backlog`),
    buttons: '',
  });
});

test('with --all, a backlog has its project named, and is never compared with another repository', async () => {
  const { project, look } = await endedNight();
  const other = repositoryWith({ 'other.txt': '' });
  expect((await look(other, true)).home).toContain(`TODO.md|${project.split('/').at(-1)}|2 tasks to merge`);
  rmSync(project, { recursive: true });
  expect(await look(other, true)).toMatchObject({
    page: expect.stringContaining(`The branch cannot be read: cannot open the git repository of ${project}`),
    buttons: '',
  });
});

test("a worker's question is shown as one", async () => {
  const { project, env, request, executor } = await backlogOf('- [ ] one\n', { rehearsal: false });
  const folder = await createBacklog(request, env);
  const answered = new AbortController();
  async function run(job, watcher) {
    const ofRun = runFolder(folder.state, job.runId);
    mkdirSync(ofRun.dir, { recursive: true });
    markElsewhere(ofRun, 'far');
    const held = [{ callId: 1, kind: 'question', call: 'Tabs?', reason: 'The agent asks.' }];
    watcher.onProgress({ doing: 'waiting', usage: PASSED.usage, held });
    if (!answered.signal.aborted) await once(answered.signal, 'abort');
    return executor.run(job, watcher);
  }
  const ended = coordinate(folder, { env, executor: { ...executor, run } });
  const board = await boardOf(project, env);
  try {
    for (const path of ['', `backlogs/${folder.id}`])
      await expect.poll(async () => textOf(await board.read(path))).toContain('Tabs?|The agent asks.|Answer|Let it');
  } finally {
    answered.abort();
    await ended;
  }
});

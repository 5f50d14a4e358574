import { expect, test } from 'vitest';
import { askBacklog } from '../../src/backlog/ask.js';
import { commitFile } from '../pull-request/support.js';
import { openNight } from './night.js';

async function open() {
  const night = await openNight();
  const read = async (address = night.url) => (await fetch(address)).text();
  /** What the form would send, as the page has it now. */
  async function formOf(action: string, task = '') {
    const [tag] = new RegExp(`<form id="${action}-${task ? `task-${task}` : 'branch'}"[^>]*>`).exec(await read());
    return { action, ...Object.fromEntries([...tag.matchAll(/data-(\w+)="([^"]*)"/g)].map(([, ...pair]) => pair)) };
  }
  async function post(body: object) {
    const response = await fetch(`${night.url}/actions`, { method: 'POST', body: JSON.stringify(body) });
    return `${response.status} ${await response.text()}`;
  }
  return { ...night, read, formOf, post };
}

test('no button acts on a task or a branch that has changed since it was drawn', async () => {
  const { folder, env, git, formOf, post, remoteRefs } = await open();
  const forms = await Promise.all([
    formOf('reply', '3'),
    formOf('drop', '3'),
    formOf('update'),
    formOf('merge'),
    formOf('pr'),
  ]);
  await askBacklog(folder, { kind: 'reply', task: '3', text: 'Bytes' }, { env });
  await expect.poll(() => git('git ls-tree --name-only night')).toContain('unit.txt');
  const before = git('git show-ref') + remoteRefs();
  for (const form of forms) expect(await post({ ...form, text: 'Entries' })).toMatch(/^400 .* since you saw it/);

  const merge = await formOf('merge');
  git('git switch -qc other');
  expect(await post(merge)).toBe('400 other is checked out now, and not main, so nothing was merged.');
  git('git switch -q main; git branch -qd other');
  expect(git('git show-ref') + remoteRefs()).toBe(before);
  expect(await post({ action: 'merge' })).toMatch(/^400/);
});

test('a task has no Drop once main has a task that needs it', async () => {
  const { git, read } = await open();
  git('git cherry-pick $(git log -1 --format=%H night -- later.txt)');
  await expect.poll(read).toContain('main lacks 2 tasks');
  expect([...(await read()).matchAll(/<form id="drop-task-(\w+)"/g)].map(([, id]) => id).sort()).toEqual([
    '1',
    '3',
    '5',
  ]);
});

test('the board says where the work is, also after a squash that it did not make', async () => {
  const { git, read, home, url, formOf, post, ended } = await open();
  for (const task of ['3', '5']) expect(await post(await formOf('drop', task))).toContain(`Dropping ${task}.`);
  await ended;
  await expect.poll(() => read(home)).toMatch(/1 needs you.*3 tasks to merge.*1 to read first/s);
  // An ended backlog gets a coordinator of its own.
  expect(await post(await formOf('drop', '4'))).toContain('Dropping 4.');
  await expect.poll(() => read(home)).toMatch(/finished.*main lacks 2 tasks/s);
  git(commitFile('mine'));
  await expect.poll(read).toContain('main lacks 2 tasks of night. main has gained 1 commit since.');
  git('git merge -q --squash night; git commit -qm Squashed');
  await expect.poll(() => read(home)).toMatch(/Nothing needs you.*Merged: main has all the work of night/s);
  expect(await read()).not.toMatch(/value="(?:merge|pr|update|drop)"|Read before/);
  git('git branch -qD night');
  await expect.poll(read).toContain('night is deleted.');
  expect(await read(`${url}/diff`)).toContain('There is no diff to show');
});

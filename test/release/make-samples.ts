// Has this build write the samples of test/fixtures/release/ccf9772. The README there says how to run it.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { apiError, bash, claude, DONE, scenario } from '../support/scenario.js';
import { saveSample } from './samples.js';

const FILES = {
  'a.txt': 'one\n',
  'gone.txt': 'gone\n',
  '.gitignore': '.env\nnotes.db\n',
  'work.sh': 'echo two >> a.txt; rm gone.txt .env; echo new > new.txt; echo changed > notes.db\n',
  'chaperone.yaml': 'policy: trusting\nplan: never\n',
};

async function projectWith(script, files = {}) {
  const place = await scenario({ script, files: { ...FILES, ...files } });
  const agent = join(place.root, 'bin/claude');
  symlinkSync(claude, agent);
  const flags = ['--claude', agent, '--verify', 'true', '--no-sandbox'];
  async function save(name: string, id: string) {
    await expect.poll(() => place.processes()).toEqual([]);
    saveSample(name, place.root, id);
  }
  return { ...place, flags, save, run: async (...more) => (await place.json(['run', ...flags, ...more, 'Work'])).data };
}

const USERS_WORK = 'echo mine >> a.txt; echo A=1 > .env; echo notes > notes.db';
const WORK = [bash('sh work.sh'), bash('git add new.txt && git commit -qm "Add new.txt"'), DONE];

test('a run that can be undone, and the same run once it is undone', async () => {
  const place = await projectWith(WORK);
  place.sh(USERS_WORK);
  const { runId, verdict } = await place.run();
  expect(verdict).toBe('PASS');
  await place.save('undoable', runId);
  expect((await place.json(['undo', runId])).data.outcome).toBe('undone');
  await place.save('undone', runId);
});

test('a run in a repository so large that the store borrows its objects', async () => {
  const many = Object.fromEntries(Array.from({ length: 300 }, (_unused, at) => [`many/${at}`, '']));
  const place = await projectWith(WORK, many);
  place.sh(USERS_WORK);
  const { runId, verdict } = await place.run();
  expect(verdict).toBe('PASS');
  await place.save('borrowing', runId);
});

test('a worktree run that can be merged, and the same run once it is handed back', async () => {
  const place = await projectWith([bash('echo two >> a.txt'), DONE, apiError(400, 'billing_error', 'credit balance')]);
  const { runId, verdict } = await place.run('--worktree');
  expect(verdict).toBe('PASS');
  await place.save('mergeable', runId);
  place.sh('echo other >> a.txt; git commit -qam other');
  expect((await place.cli(['merge', runId, '--resolve'])).stdout).toContain('did not pass');
  await place.save('handed-back', runId);
});

test('a paused backlog', async () => {
  const billing = apiError(400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.');
  const list = '- [ ] Add one\n- [ ] Add two (depends on 1)\n';
  const place = await projectWith([bash('echo 1 > one'), DONE, billing], { 'TODO.md': list });
  const backlog = JSON.parse(String((await place.cli(['backlog', 'run', 'TODO.md', '--json', ...place.flags])).stdout));
  expect(backlog).toMatchObject({ state: 'paused', tasks: [{ state: 'merged' }, { state: 'waiting' }] });
  await place.save('paused-backlog', backlog.backlogId);
});

// The coordinator with real git and real checks. The executor is a stand-in that commits what the task's text says.
import { existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import { reopenBacklog, stopBacklog } from '../../src/backlog/steer.js';
import { makePass } from '../../src/watchdog/pass.js';
import { sh } from '../support/repository.js';
import { backlogOf, CHECK } from './stand-in.js';

test.each([1, 3])(
  'work that fails only together with the branch goes back to its agent, in batches of %i',
  async (mergeBatch) => {
    const { project, env, request, jobs, executor } = await backlogOf('- [ ] first\n- [ ] left\n- [ ] right', {
      jobs: 3,
      mergeBatch,
    });
    const result = await coordinate(await createBacklog(request, env), { env, executor });
    expect(result.counts.merged).toBe(3);
    expect(jobs.flatMap(({ continues }) => continues?.handBack.failures ?? [])).toMatchObject([{ command: CHECK }]);
    expect(sh(project, 'git ls-tree --name-only night')).toMatch(/left\nright-mended|left-mended\nright/);
    expect(sh(project, 'git rev-list main..night').split('\n').sort()).toEqual(
      result.tasks.map(({ commit }) => commit).sort(),
    );
    expect(sh(project, 'git status --porcelain; git worktree list | wc -l')).toBe('1');
  },
);

test('after a crash between git and the journal, the watchdog notices, and git is believed', async () => {
  const { env, request, jobs, executor, subjects } = await backlogOf('- [ ] one\n- [ ] two (depends on 1)');
  const folder = await createBacklog(request, env);
  await coordinate(folder, { env, executor });
  const lines = readFileSync(folder.journal, 'utf8')
    .replace(/"startTime":"[^"]*"/g, '"startTime":"gone"')
    .split('\n');
  writeFileSync(
    folder.journal,
    `${lines
      .slice(
        0,
        lines.findLastIndex((line) => line.includes('"type":"merged"')),
      )
      .join('\n')}\n{"at":`,
  );
  expect((await makePass(env)).findings).toMatchObject([
    { kind: 'coordinator_lost', backlogId: folder.id, nextStep: `chaperone backlog resume ${folder.id}` },
  ]);

  await reopenBacklog(folder, {}, env);
  expect((await coordinate(folder, { env, executor })).counts.merged).toBe(2);
  expect([jobs.length, subjects(), (await makePass(env)).findings]).toEqual([2, ['one', 'two'], []]);
  utimesSync(folder.journal, 0, 0);
  await makePass(env);
  expect(existsSync(folder.dir)).toBe(false);
});

test('the lock that a killed git left on the branch is removed, and the folder of a copy that was never made', async () => {
  const { project, env, request, executor, subjects } = await backlogOf('- [ ] one');
  const folder = await createBacklog(request, env);
  sh(project, 'touch -t 200001010000 .git/refs/heads/night.lock');
  const unmade = join(folder.state, 'merging/abc');
  sh(project, `mkdir -p ${unmade}; touch -t 200001010000 ${unmade}`);
  await coordinate(folder, { env, executor });
  expect([subjects(), existsSync(unmade)]).toEqual([['one'], false]);
});

test("a backlog's defaults yield to the settings files, and those to the flags", async () => {
  const flagsWith = async (settings: string, flags = {}) => {
    const { env, request, jobs, executor } = await backlogOf('- [ ] one', {}, { 'chaperone.yaml': settings });
    await coordinate(await createBacklog({ ...request, flags: { ...request.flags, ...flags } }, env), {
      env,
      executor,
    });
    return jobs[0].flags;
  };
  expect(await flagsWith('restarts: 1')).toMatchObject({ onEscalate: 'defer' });
  expect(await flagsWith('strict: false\nonEscalate: wait', { onEscalate: 'stop' })).toEqual({
    verify: CHECK,
    sandbox: false,
    onEscalate: 'stop',
  });
});

test.each([
  [{ into: 'main' }, 'main is checked out in'],
  [{ into: '--force' }, 'cannot be the name of a branch'],
  [{ jobs: 0 }, '--jobs: expected a whole number'],
  [{ maxTotalCost: 0 }, '--max-total-cost: expected more than 0'],
  [{ flags: { sandbox: false } }, 'no checks, so nothing could show that task 1 is done'],
  [{ flags: { sandbox: false, verify: 'true', base: 'nowhere' } }, '"nowhere" names no commit'],
  [{ list: { name: 'l', bytes: Buffer.from('tasks: [{task: a, policy: missing.yaml}]') } }, 'missing.yaml'],
])('%j is refused before anything is written', async (options, message) => {
  const { project, env, request } = await backlogOf('- [ ] one', options);
  await expect(createBacklog(request, env)).rejects.toThrow(message);
  expect([sh(project, 'git branch'), existsSync(join(env.HOME, '.local'))]).toEqual(['* main', false]);
});

test('no process of a supervised run starts or steers a backlog', async () => {
  const { env, request } = await backlogOf('- [ ] one');
  const [folder, inside] = [await createBacklog(request, env), { ...env, CHAPERONE_RUN_abc: '1' }];
  for (const attempt of [
    () => createBacklog(request, inside),
    () => reopenBacklog(folder, {}, inside),
    () => stopBacklog(folder, inside),
  ]) {
    await expect(attempt()).rejects.toThrow('only a person may run');
  }
});

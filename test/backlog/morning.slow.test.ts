// Reply, drop and update on real git. A stand-in does the agents' work.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { askBacklog } from '../../src/backlog/ask.js';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import { rangeOfTask } from '../../src/backlog/merge.js';
import { readBacklogResult } from '../../src/backlog/query.js';
import { exitCodeOf } from '../../src/backlog/result.js';
import { reopenBacklog } from '../../src/backlog/steer.js';
import { readBacklog } from '../../src/backlog/store.js';
import type { Wish } from '../../src/backlog/wishes.js';
import { dropTasks } from '../../src/index.js';
import { sh } from '../support/repository.js';
import { tempDir } from '../support/temp.js';
import { backlogOf, CHECK, PASSED } from './stand-in.js';

const listOf = (...titles: string[]) => titles.map((title) => `- [ ] ${title}\n`).join('');

async function morning(list: string, { start = true, flags = {} } = {}) {
  const log = join(tempDir(), 'checked');
  const verify = `echo >> ${log}; ${CHECK}`;
  const night = await backlogOf(list, { jobs: 1, rehearsal: false, flags: { verify, sandbox: false, ...flags } });
  const { project, env, request, jobs } = night;
  // Like a real run, the stand-in has checked its own tree.
  const executor = {
    ...night.executor,
    async run(job, watcher) {
      const outcome = await night.executor.run(job, watcher);
      return {
        ...outcome,
        work: { ...outcome.work, checkedTree: sh(project, `git rev-parse ${outcome.work.commit}^{tree}`) },
      };
    },
  };
  const host = { env, executor };
  const folder = await createBacklog(request, env);
  if (start) await coordinate(folder, host);
  jobs.length = 0;
  const git = (script: string) => sh(project, script);
  return {
    ...{ project, env, folder, host, jobs, git },
    ask: async (wish: Wish) => coordinate((await askBacklog(folder, wish, { env })).reopened, host),
    retry: async (...retry: string[]) => coordinate(await reopenBacklog(folder, { retry }, env), host),
    subjects: () => git('git log --reverse --format=%s main..night').split('\n').filter(Boolean),
    checks: () => (existsSync(log) ? readFileSync(log).length : 0),
    byHand: (script: string) => git(`git switch -q night; ${script}; git switch -q main`),
    stored: () => [readFileSync(folder.journal, 'utf8'), git('git for-each-ref; git status --porcelain')],
  };
}

const states = ({ tasks }) => tasks.map(({ state }) => state);

test('the work of a task that an update has found in main is still found for the removal of its worktree', async () => {
  const m = await morning(listOf('a', 'b'));
  m.git('git merge -q --ff-only night^');
  await m.ask({ kind: 'update' });
  const state = readBacklog(m.folder);
  expect(['1', '2'].map((task) => m.git(`git log -1 --format=%s ${rangeOfTask(state, task)}`))).toEqual(['a', 'b']);
});

describe('drop', () => {
  test('that overtakes the removal of a worktree does not make its work look unmerged', async () => {
    const m = await morning(listOf('a', 'b'), { start: false });
    const ranges = [];
    const release = async ({ mergedInto }) => void ranges.push(mergedInto);
    await coordinate(m.folder, { ...m.host, executor: { ...m.host.executor, release } });
    await m.ask({ kind: 'drop', tasks: ['1', '2'] });
    expect(ranges.map((range) => m.git(`git log -1 --format=%s ${range}`))).toEqual(['a', 'b']);
  });

  test('of the last task runs no check, and of the first starts no agent', async () => {
    const m = await morning(listOf('a', 'b', 'c', 'd'));
    const [tip, third] = m.git('git rev-parse night night^').split('\n');
    await m.ask({ kind: 'drop', tasks: ['4'] });
    expect([m.git('git rev-parse night night@{1}'), m.checks()]).toEqual([`${third}\n${tip}`, 0]);

    const result = await m.ask({ kind: 'drop', tasks: ['1'] });
    expect([m.subjects(), m.checks(), m.jobs]).toEqual([['b', 'c'], 2, []]);
    expect([states(result), exitCodeOf(result)]).toEqual([['dropped', 'merged', 'merged', 'dropped'], 0]);
    expect(result.tasks[2]).toMatchObject({ commit: m.git('git rev-parse night'), evidence: 'Proven' });
  });

  test('takes along what needs the task, and a retry brings both back, also after git has collected its garbage', async () => {
    const m = await morning(listOf('a', 'b (depends on 1)', 'c'));
    const result = await m.ask({ kind: 'drop', tasks: ['1'] });
    expect([m.subjects(), result.tasks[1].summary]).toEqual([['c'], 'dropped with 1, which it needs']);
    await expect(m.retry('2')).rejects.toThrow('--retry 1');
    m.git('git reflog expire --expire=now refs/heads/night; git gc -q --prune=now');
    expect(states(await m.retry('1'))).toEqual(['merged', 'merged', 'merged']);
    expect([m.subjects(), m.jobs]).toEqual([['c', 'a', 'b'], []]);
  });

  test("keeps a person's commits, with their author, and checks them as one", async () => {
    const m = await morning(listOf('a', 'left'));
    m.byHand(`touch right; git add right; git commit -qm breaks --author 'Ann <ann@example.com>'
      git mv right mine; git commit -qm mends`);
    const result = await m.ask({ kind: 'drop', tasks: ['1'] });
    expect([m.subjects(), states(result)]).toEqual([
      ['left', 'breaks', 'mends'],
      ['dropped', 'merged'],
    ]);
    expect(m.git('git log -1 --format=%ae night^')).toBe('ann@example.com');
  });

  test("leaves the branch as it was while a person's commit does not fit", async () => {
    const m = await morning(listOf('a', 'b'));
    m.byHand('echo more >> a; git commit -qam mine');
    const before = m.git('git rev-parse night');
    const paused = await m.ask({ kind: 'drop', tasks: ['1'] });
    expect([m.git('git rev-parse night'), m.jobs, exitCodeOf(paused)]).toEqual([before, [], 3]);
    expect(paused).toMatchObject({ state: 'paused', isRebuilding: true });
    expect(paused.tasks[2]).toMatchObject({ id: before.slice(0, 8), title: 'mine', state: 'escalated', detail: 'a' });

    expect(exitCodeOf(await m.retry('1'))).toBe(0);
    expect(m.subjects()).toEqual(['b', 'a', 'mine']);
    await m.ask({ kind: 'drop', tasks: ['1', before.slice(0, 8)] });
    expect(m.subjects()).toEqual(['b']);
  });

  test('moves a clean checkout of the branch along', async () => {
    const m = await morning(listOf('a', 'b'));
    m.git('git switch -q night');
    await m.ask({ kind: 'drop', tasks: ['1'] });
    expect(m.git('git status --porcelain; ls')).toBe('README.md\nb');
  });

  test('stops the run of a task in a live backlog, which goes on with the others', async () => {
    const m = await morning(listOf('a', 'b'), { start: false });
    const run = (job, watcher) =>
      job.title === 'b'
        ? m.host.executor.run(job, watcher)
        : new Promise((resolve) =>
            watcher.stop.addEventListener('abort', () =>
              resolve({ kind: 'lost', why: 'Stopped.', began: true, usage: { costUsd: 1, models: [] } }),
            ),
          );
    const live = coordinate(m.folder, { ...m.host, executor: { ...m.host.executor, run } });
    await expect.poll(() => states(readBacklogResult(m.folder))).toEqual(['running', 'waiting']);
    expect((await askBacklog(m.folder, { kind: 'drop', tasks: ['1'] }, m)).reopened).toBeUndefined();
    expect(await live).toMatchObject({ usage: { costUsd: expect.any(Number) }, counts: { dropped: 1, merged: 1 } });
    expect(m.subjects()).toEqual(['b']);
  });

  test('does not start the other tasks of a backlog that was stopped', async () => {
    const m = await morning(listOf('a', 'b'), { start: false });
    await coordinate(m.folder, { ...m.host, signal: AbortSignal.abort() });
    const result = await m.ask({ kind: 'drop', tasks: ['1'] });
    expect([result.state, states(result), m.jobs]).toEqual(['stopped', ['dropped', 'waiting'], []]);
  });
});

test('a reply to merged work has it revised in its place, as one commit', async () => {
  const m = await morning(listOf('a', 'b', 'c'));
  const [first, second] = m.git('git rev-parse night~2 night~1').split('\n');
  const { runs } = readBacklogResult(m.folder).tasks[1];
  const result = await m.ask({ kind: 'reply', task: '2', text: ' Shorter, please\n' });
  expect(m.jobs).toMatchObject([
    { base: first, message: 'Shorter, please', continues: { runId: runs[0], handBack: { work: second } } },
  ]);
  expect([m.subjects(), exitCodeOf(result)]).toEqual([['a', 'b', 'c'], 0]);
  expect(m.git('git ls-tree --name-only night')).toBe('README.md\na\nb-mended\nc');
});

describe('update', () => {
  test('moves the branch onto main, and names the commit with which a task no longer fits', async () => {
    const m = await morning(listOf('a', 'b'));
    m.git('echo theirs > b; git add b; git commit -qm "Their own b"');
    const result = await m.ask({ kind: 'update' });
    expect([m.subjects(), result.baseCommit]).toEqual([['a', 'b'], m.git('git rev-parse main')]);
    expect(m.git('git rev-parse night~2')).toBe(result.baseCommit);
    expect(m.jobs).toMatchObject([
      { taskId: '2', continues: { handBack: { conflicts: ['b'], others: [expect.stringContaining('Their own b')] } } },
    ]);
  });

  test("does not bring back, with a person's merge of main, what main has since reverted", async () => {
    const m = await morning(listOf('a'));
    m.git('touch bad; git add bad; git commit -qm bad');
    m.byHand('git merge -q --no-commit main; touch extra; git add extra; git commit -qm "Merge main"');
    m.git('git revert --no-edit HEAD');
    await m.ask({ kind: 'update' });
    expect(m.git('git diff --name-only main night')).toBe('a\nextra');
  });

  test("takes the remote's newer commit, and leaves out what was squashed into it", async () => {
    const m = await morning(listOf('a', 'b'));
    const remote = tempDir();
    m.git(`git init -q --bare ${remote}; git remote add origin ${remote}; git push -qu origin main
      git switch -q --detach; git merge -q --squash night^; git commit -qm squashed
      echo later > a; git commit -qam later; git push -q ${remote} HEAD:main; git switch -q main`);
    const result = await m.ask({ kind: 'update' });
    expect([m.subjects(), states(result), m.jobs]).toEqual([['squashed', 'later', 'b'], ['done', 'merged'], []]);
  });
});

test('each refusal has the cause and the next step, and changes nothing', async () => {
  const m = await morning(`${listOf('a', 'b')}- [x] c\n`);
  async function refuses(wish: Wish, message: RegExp) {
    const before = m.stored();
    await expect(m.ask(wish)).rejects.toThrow(message);
    expect(m.stored()).toEqual(before);
  }
  await refuses({ kind: 'drop', tasks: ['1', '9'] }, /no task "9".*backlog report/);
  await refuses({ kind: 'drop', tasks: ['3'] }, /task 3 is done.*backlog reply 3/);
  await refuses({ kind: 'reply', task: '1', text: ' \n' }, /empty/);
  await refuses({ kind: 'update', onto: 'nowhere' }, /no branch "nowhere"/);
  m.git('git switch -q night; echo draft >> b');
  await refuses({ kind: 'drop', tasks: ['1'] }, /checked out with uncommitted changes in b. Commit or stash/);
  const tip = m.git('git rev-parse --short=12 night');
  m.git('git commit -qa --amend -m amended; git switch -q main');
  await refuses({ kind: 'update' }, new RegExp(`rewritten night.*git branch --force night ${tip}`));
  m.git('git branch -qD night');
  await refuses({ kind: 'update' }, new RegExp(`does not exist.*git branch night ${tip}`));
  m.git(`git branch night ${tip}; git merge -q --squash night; git commit -qm all`);
  await refuses({ kind: 'drop', tasks: ['1'] }, /task 1 is in main already.*git revert/);
});

test("a task's own check comes on top of the backlog's", async () => {
  const m = await morning('tasks:\n  - task: a\n    verify: test -e a\n', { start: false });
  await coordinate(m.folder, m.host);
  expect(m.jobs[0].checks).toEqual([expect.stringContaining(CHECK), 'test -e a']);
});

test('a question reaches the notifications while the backlog is live, and the library takes the decision', async () => {
  const notices = join(tempDir(), 'notices');
  const notify = [{ command: ['sh', '-c', `echo "$CHAPERONE_NOTICE_TITLE" >> ${notices}`], on: ['approval'] }];
  const { project, env, request, executor } = await backlogOf(
    listOf('a', 'b'),
    { jobs: 1, rehearsal: false },
    { 'chaperone.yaml': JSON.stringify({ notify }) },
  );
  const asking = { ...PASSED, verdict: 'ESCALATE', reason: 'needs_answer', question: 'Bytes or entries?' };
  async function run(job, watcher) {
    if (job.title === 'a') return { kind: 'ended', result: asking, work: null, resetAt: null } as const;
    await expect
      .poll(() => existsSync(notices) && readFileSync(notices, 'utf8'))
      .toBe('Task 1 asks: Bytes or entries?\n');
    return executor.run(job, watcher);
  }
  const night = await coordinate(await createBacklog(request, env), { env, executor: { ...executor, run } });
  expect(states(night)).toEqual(['escalated', 'merged']);
  expect(exitCodeOf(await dropTasks(['1'], { cwd: project, env }))).toBe(0);
});

test("a hook's refusal goes back to the task's agent", async () => {
  const m = await morning(listOf('a'), { start: false });
  m.git(`printf '#!/bin/sh\\ntest -e a-mended\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`);
  expect(states(await coordinate(m.folder, m.host))).toEqual(['merged']);
  expect(m.jobs[1].continues.handBack.failures).toMatchObject([{ command: 'pre-commit hook' }]);
});

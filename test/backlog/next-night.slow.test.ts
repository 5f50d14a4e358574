// A list that is run again, on real git. A stand-in does the agents' work.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { askBacklog } from '../../src/backlog/ask.js';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import { diffOfBacklog, openDiffSource } from '../../src/backlog/deliver/diff.js';
import { readListFile } from '../../src/backlog/lists/file.js';
import { readList } from '../../src/backlog/lists/read.js';
import { outcomeOf } from '../../src/backlog/local/outcome.js';
import { previewBacklog } from '../../src/backlog/night/preview.js';
import { findBacklog, readBacklogResult } from '../../src/backlog/query.js';
import { renderList } from '../../src/backlog/report/dry-run.js';
import { renderBacklogText } from '../../src/backlog/report/text.js';
import { exitCodeOf } from '../../src/backlog/result.js';
import { reopenBacklog } from '../../src/backlog/steer.js';
import { backlogFolder } from '../../src/backlog/store.js';
import type { Wish } from '../../src/backlog/wishes.js';
import { stateFolder } from '../../src/config/folders.js';
import { openPullRequest, runBacklog } from '../../src/index.js';
import { runFolder } from '../../src/journal/folders.js';
import { landingProject, writing } from '../landing/support.js';
import { serveHere } from '../mcp/support.js';
import { hostOn } from '../pull-request/support.js';
import { sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { backlogOf, PASSED } from './stand-in.js';

const listOf = (...items: string[]) =>
  items.map((item) => (item.startsWith('[') ? `- ${item}\n` : `- [ ] ${item}\n`)).join('');
const states = ({ tasks }) => tasks.map(({ id, state }) => `${id} ${state}`);
const COLLECT = 'git reflog expire --expire=now --all; git gc -q --prune=now';

async function nights() {
  const flags = { verify: false, sandbox: false, hooks: false };
  const { project, env, request, jobs, executor } = await backlogOf('', {
    into: undefined,
    jobs: 1,
    rehearsal: false,
    flags,
  });
  const asking = new Set<string>();
  async function run(job, watcher) {
    const outcome = await executor.run(job, watcher);
    const result = { ...PASSED, verdict: 'ESCALATE', reason: 'needs_answer', question: 'Which?' };
    return asking.has(job.title) ? { ...outcome, result, work: null } : outcome;
  }
  const host = { env, executor: { ...executor, run } };
  const requestFor = (items: string[], { name = 'TODO.md', ...more } = {}) => ({
    ...request,
    list: { name, bytes: Buffer.from(listOf(...items)) },
    ...more,
  });
  const latest = () => findBacklog(stateFolder(env), undefined, project);
  const git = (script: string) => sh(project, script);
  return {
    ...{ project, env, host, jobs, asking, latest, git, requestFor },
    async run(items: string[], more = {}) {
      jobs.length = 0;
      return coordinate(await createBacklog(requestFor(items, more), env), host);
    },
    preview: (items: string[], more = {}) => previewBacklog(requestFor(items, more), env),
    /** The titles of the tasks that a night would do. */
    async left(items: string[], more = {}) {
      const { tasks } = await previewBacklog(requestFor(items, more), env);
      return tasks.filter(({ state }) => state === 'waiting').map(({ title }) => title);
    },
    ask: async (wish: Wish, folder = latest()) => coordinate((await askBacklog(folder, wish, { env })).reopened, host),
    retry: async (...retry: string[]) => coordinate(await reopenBacklog(latest(), { retry }, env), host),
    ran: () => jobs.map(({ title }) => title),
    subjects: (branch: string) => git(`git log --reverse --format=%s main..${branch}`).split('\n'),
    forget: () => rmSync(stateFolder(env), { recursive: true }),
  };
}

describe('a branch that still waits', () => {
  test('takes the new tasks of an edited list, and the latest backlog reaches all of it', async () => {
    const n = await nights();
    const first = await n.run(['a', 'b (depends on 1)', 'gone', 'old', 'ticked']);
    const { branch, backlogId } = first;
    const list = ['new (depends on 2)', 'b (depends on 3)', 'a', 'changed', '[x] ticked'];
    const [gone, old] = ['3', '4'].map((id) => `${id}@${backlogId.slice(0, 6)}`);
    expect(renderList(await n.preview(list))).toMatch(
      new RegExp(
        `To do: 2, done already: 5.*Done:.* a  \\(merged in backlog ${backlogId}, and waits on ${branch}`,
        's',
      ),
    );

    const second = await n.run(list);
    expect([n.ran(), second.branch, exitCodeOf(second)]).toEqual([['new', 'changed'], branch, 0]);
    expect(states(second)).toEqual([
      '1 merged',
      '2 done',
      '3 done',
      '4 merged',
      '5 done',
      `${gone} done`,
      `${old} done`,
    ]);
    expect(second.tasks[2]).toMatchObject({ commit: first.tasks[0].commit, evidence: 'Proven', costUsd: null });
    expect((await diffOfBacklog(await openDiffSource(n.latest(), n.env), undefined)).changes.files).toHaveLength(7);

    await n.ask({ kind: 'drop', tasks: ['3', gone] });
    expect(n.subjects(branch)).toEqual(['old', 'ticked', 'changed']);
    await n.ask({ kind: 'reply', task: '5', text: 'Shorter' });
    expect(n.jobs.at(-1)).toMatchObject({ message: 'Shorter', continues: { runId: first.tasks[4].runs[0] } });
    expect(n.jobs.at(-1).prompt).toMatch(/^ticked\n/);
  });

  test('keeps drops and replies from night to night, and blocks what needs a dropped task', async () => {
    const n = await nights();
    n.asking.add('c');
    const first = await n.run(['a', 'b', 'c']);
    await n.ask({ kind: 'drop', tasks: ['1'] });
    await n.ask({ kind: 'reply', task: '3', text: 'The blue one' });
    n.asking.clear();
    expect(states(await n.run(['b', 'c']))).toEqual(['1 done', '2 merged']);
    expect(n.jobs).toMatchObject([{ prompt: expect.stringContaining('The blue one'), continues: undefined }]);

    rmSync(backlogFolder(stateFolder(n.env), first.backlogId).dir, { recursive: true });
    const third = await n.run(['a', 'b', 'c', 'd (depends on 1)']);
    expect([states(third), n.ran()]).toEqual([['1 done', '2 done', '3 done', '4 blocked'], []]);
    expect(third.tasks[0].summary).toBe(`dropped by you in backlog ${first.backlogId}`);
    await n.retry('1');
    expect([n.subjects(first.branch), n.ran()]).toEqual([['b', 'c', 'a', 'd'], ['d']]);
  });

  test('is taken as it is after a rebase, and a task that was reverted on it runs again', async () => {
    const n = await nights();
    const { branch } = await n.run(['a', 'b']);
    n.git(`touch theirs; git add .; git commit -qm theirs; git rebase -q main ${branch}; git revert --no-edit HEAD`);
    await expect(n.run(['a', 'b'])).rejects.toThrow(`${branch} is checked out`);
    n.git('git switch -qc feature main');
    const second = await n.run(['a', 'b']);
    expect([n.ran(), second.branch, second.baseCommit]).toEqual([['b'], branch, n.git('git rev-parse main')]);
    expect(second.warnings.join()).toMatch(/comes from main, and not from feature.*rewritten/);
    await n.ask({ kind: 'drop', tasks: ['1'] });
    expect(n.subjects(branch)).toEqual(['b', 'Revert "b"', 'b']);
  });

  test('has one pull request, which the next night updates', async () => {
    const n = await nights();
    const { github } = hostOn(n.project, n.env);
    await n.run(['a', 'c']);
    await n.ask({ kind: 'drop', tasks: ['2'] });
    await openPullRequest({ cwd: n.project, env: n.env });
    await n.run(['a', 'c', 'b']);
    expect(await openPullRequest({ cwd: n.project, env: n.env })).toMatchObject({ outcome: 'updated' });
    expect(github().pulls).toMatchObject([
      { body: expect.stringMatching(/\*\*a\*\*.*\*\*b\*\*.*\*\*c\*\*: dropped/s) },
    ]);
  });

  test('belongs to one list, and is left alone by --again and --into', async () => {
    const n = await nights();
    await n.run(['a']);
    expect(await n.left(['a'], { name: './TODO.md' })).toEqual([]);
    expect(await n.left(['a'], { name: 'other.md' })).toEqual(['a']);
    expect(await n.preview(['a'], { again: true })).toMatchObject({ branch: null, tasks: [{ state: 'waiting' }] });
    const earlier = n.latest();
    const second = await n.run(['a', 'b (depends on 1)', 'c'], { into: 'other' });
    expect([states(second), n.subjects('other')]).toEqual([['1 done', '2 blocked', '3 merged'], ['c']]);
    expect(states(await n.ask({ kind: 'drop', tasks: ['1'] }, earlier))).toEqual(['1 dropped']);
  });

  test('is joined by a list on standard input only if that shares a task with it', async () => {
    const n = await nights();
    const { branch } = await n.run(['a'], { name: 'stdin' });
    expect((await n.preview(['b', 'a'], { name: 'list' })).branch).toBe(branch);
    expect((await n.preview(['b'], { name: 'stdin' })).branch).toBeNull();
  });
});

describe('merged work', () => {
  test('is known by its trailers with no record, unless it was reverted', async () => {
    const n = await nights();
    const { branch } = await n.run(['a', 'b']);
    n.forget();
    n.git(`git switch -qc squashed; git merge -q --squash ${branch}; git commit -q --no-edit`);
    expect(await n.left(['b', 'c', 'a', 'a'])).toEqual(['c', 'a']);
    n.git(`git switch -q main; git merge -q --no-ff --no-edit ${branch}; git revert --no-edit -m 1 HEAD`);
    expect(await n.left(['a', 'b'])).toEqual(['a', 'b']);
    n.git(`git revert --no-edit HEAD; git revert --no-edit ${branch}`);
    expect(await n.left(['a', 'b'])).toEqual(['b']);
  });

  test('is known after a bare squash whose branch is collected, and a night with nothing left has an empty branch', async () => {
    const n = await nights();
    const { branch } = await n.run(['a', 'b']);
    n.git(`git merge -q --squash ${branch}; git commit -qm all; echo later > a; git commit -qam later
      git branch -qD ${branch}; ${COLLECT}`);
    const second = await n.run(['b', 'a'], { rehearsal: true });
    expect([exitCodeOf(second), n.subjects(second.branch)]).toEqual([0, ['']]);
    expect(renderBacklogText(second)).toMatch(/Done before\n.* b\n +its work is in main/);
    expect(second.tasks.map(({ summary }) => summary)).toEqual(Array(2).fill('its work is in main'));
    expect(readFileSync(n.latest().journal, 'utf8')).not.toContain('rehearsing');
    expect((await diffOfBacklog(await openDiffSource(n.latest(), n.env), undefined)).changes.files).toEqual([]);
    expect(await n.left(['a', 'b', 'c'])).toEqual(['c']);

    n.git('git switch -qc feature main~2');
    expect(states(await n.preview(['a', 'c (depends on 1)']))).toEqual(['1 done', '2 blocked']);
    n.git('git switch -q main; git revert --no-edit HEAD HEAD^');
    expect(await n.left(['a', 'b'])).toEqual(['a', 'b']);
    expect(states(await n.ask({ kind: 'reply', task: '1', text: 'Once more' }))).toEqual(['1 merged', '2 done']);
  });

  test('does not include a task that was reverted before a squash or a rebase, or undone', async () => {
    const n = await nights();
    const { branch, tasks } = await n.run(['a', 'b']);
    n.git(`git switch -q ${branch}; git revert --no-edit HEAD; git switch -q main; git commit -qm on --allow-empty`);
    const squash = `git merge -q --squash ${branch}; git commit -q`;
    const rebase = `git cherry-pick main..${branch}`;
    for (const landing of [`${squash} -m all`, `${squash} --no-edit`, rebase]) {
      n.git(`git switch -qC landed main; ${landing}`);
      expect(await n.left(['a', 'b']), landing).toEqual(['b']);
    }
    n.git(`git rm -q a; git commit -qm Undo -m 'Chaperone-Undo: ${tasks[0].runs[0]}'`);
    expect(await n.left(['a', 'b'])).toEqual(['a', 'b']);
  });

  test('does not settle a task that `again` took up and did not finish', async () => {
    const n = await nights();
    n.git(`git merge -q ${(await n.run(['a'])).branch}`);
    n.asking.add('a');
    await n.run(['a'], { again: true });
    expect(await n.left(['a'])).toEqual(['a']);
  });

  test('that only the upstream has is what the new branch starts from', async () => {
    const n = await nights();
    const { branch } = await n.run(['a']);
    const remote = tempDir();
    n.git(`git init -q --bare ${remote}; git remote add origin ${remote}; git push -qu origin main
      git push -q origin ${branch}:main; git switch -q ${branch}`);
    const second = await n.run(['a', 'b (depends on 1)']);
    expect(second).toMatchObject({ baseCommit: n.git('git rev-parse origin/main'), baseBranch: 'main' });
    expect([n.ran(), second.branch === branch]).toEqual([['b'], false]);
  });

  test('whose branch was deleted unmerged is done again, with a warning', async () => {
    const n = await nights();
    n.git(`git branch -qD ${(await n.run(['a'])).branch}`);
    expect(await n.preview(['a'])).toMatchObject({
      tasks: [{ state: 'waiting' }],
      warnings: [expect.stringContaining('is gone')],
    });
  });
});

test('a Backlog.md folder is one list under either name, and an edit of a task is no uncommitted work', async () => {
  const n = await nights();
  const card = (notes: string) => ({
    'backlog/tasks/task-1 - a.md': `---\nid: task-1\ntitle: a\nstatus: To Do\n---\n## Notes\n${notes}`,
  });
  writeFiles(n.project, card('Soon.'));
  n.git('git add -A && git commit -qm tasks');
  writeFiles(n.project, card('Tonight.'));
  const first = await n.run([], { list: await readListFile('backlog', n.project) });
  expect(first).toMatchObject({ tasks: [{ state: 'merged' }], warnings: [] });
  writeFiles(n.project, card('Under way.'));
  expect(await n.left([], { list: await readListFile('backlog/tasks/', n.project) })).toEqual([]);
});

test('one backlog at a time owns a list, also after a crash between the two journals', async () => {
  const n = await nights();
  const first = await createBacklog(n.requestFor(['a']), n.env);
  await expect(n.run(['a'])).rejects.toThrow(`backlog wait ${first.id}`);
  await coordinate(first, n.host);
  const unmarked = readFileSync(first.journal, 'utf8');
  writeFileSync(first.journal, `${unmarked}{"at":1,"type":"asked","requestId":"r","request":{}}\n`);
  await expect(n.run(['a'])).rejects.toThrow(/has not reached.*backlog status/);
  writeFileSync(first.journal, unmarked);

  const second = await createBacklog(n.requestFor(['a', 'b']), n.env);
  expect(readBacklogResult(first).nextStep).toBe(`chaperone backlog status ${second.id}`);
  writeFileSync(first.journal, unmarked);
  writeFileSync(second.journal, readFileSync(second.journal, 'utf8').replace(/"startTime":"[^"]*"/, '"startTime":"0"'));
  await expect(n.ask({ kind: 'drop', tasks: ['1'] }, first)).rejects.toThrow(`backlog ${second.id} has taken over`);
  await expect(reopenBacklog(first, {}, n.env)).rejects.toThrow(second.id);
  await expect(n.run(['a'])).rejects.toThrow(`backlog resume ${second.id}`);
  expect(states(await n.retry())).toEqual(['1 done', '2 merged']);
});

test('the library and MCP take `again`', async () => {
  const n = await nights();
  await n.run(['a']);
  // A ticked list starts no agent, and still shows whether the waiting branch was taken over.
  writeFileSync(`${n.project}/TODO.md`, listOf('[x] a'));
  const asked = { file: 'TODO.md', again: true };
  const { flags } = n.requestFor([]);
  expect((await runBacklog({ ...asked, ...flags, cwd: n.project, env: n.env })).tasks[0].commit).toBeNull();
  await n.run(['a']);
  const server = await serveHere(n, { flags });
  const { backlogId } = await server.call('start_backlog', asked);
  expect((await server.call('wait_backlog', { backlogId })).tasks).toEqual([]);
});

test('a run that a person has finished is merged on the next night, with the checks of that night', async () => {
  const { project, env, state, run: supervise, resume } = landingProject();
  const flags = { verify: 'test -e two', sandbox: false, hooks: false };
  const { request } = await backlogOf('- [ ] one', { project, flags, rehearsal: false });
  async function run(job) {
    const folder = runFolder(state, job.runId);
    if (!existsSync(folder.journal))
      await supervise(writing({ one: '1' }), { ...flags, worktree: true, fixRounds: 0 }, { runId: job.runId });
    return outcomeOf({ job, folder, project, loss: undefined }, env);
  }
  const host = { env, executor: { run, release: async () => {} } };
  const [failed] = (await coordinate(await createBacklog(request, env), host)).tasks[0].runs;
  const { runId } = await resume(failed, writing({ two: '2' }));
  const mark = `${tempDir()}/checked`;
  const second = await createBacklog({ ...request, flags: { ...flags, verify: `touch ${mark}` } }, env);
  expect((await coordinate(second, host)).tasks).toMatchObject([{ state: 'merged', runs: [failed, runId] }]);
  expect([sh(project, 'git diff --name-only main night'), existsSync(mark)]).toEqual(['one\ntwo', true]);
});

test('the same words under a heading that has replaced another are a new task', async () => {
  const n = await nights();
  const under = (heading: string, ...items: string[]) => ({
    list: { name: 'TODO.md', bytes: Buffer.from(`## ${heading}\n${listOf(...items)}`) },
  });
  await n.run([], under('Parser', 'parse', 'test'));
  expect(await n.left([], under('Lexer', 'lex', 'test'))).toEqual(['lex', 'test']);
  expect(await n.left([], under('Parser\nSoon.', 'more', 'test'))).toEqual(['more']);
  expect(await n.preview([], under('Reader', 'parse', 'test'))).toMatchObject({
    tasks: [{ state: 'done' }, { state: 'done' }],
    warnings: [expect.stringContaining('another heading then: 1, 2')],
  });
});

test('a chain keeps its order across a task that is done, and twins are told apart by their heading', async () => {
  const n = await nights();
  const under = (...headings: string[]) => ({
    list: { name: 'TODO.md', bytes: Buffer.from(headings.map((name) => `## ${name}\n- [ ] a\n`).join('')) },
  });
  await n.run([], under('Parser'));
  expect(states(await n.preview([], under('Lexer', 'Parser')))).toEqual(['1 waiting', '2 done']);
  const { tasks } = await n.preview(['x', 'a', 'y'], { inOrder: true });
  expect(tasks.map(({ state, needs }) => [state, ...needs])).toEqual([['waiting'], ['done'], ['waiting', '2', '1']]);
});

test.each([
  ['- [ ] Trim it\n  - [ ] the start\n', '# Done\n\n1. [x]  Trim it (depends on 7)\r\n\t* [x] the start', true],
  ['- [ ] Prüfen', '- [ ] Pru\u0308fen', true],
  ['### Task 1: Trim\n- [ ] a\n- [ ] b', '### Task 2: Trim\n- [x] a\n- [ ] b', true],
  [`- [ ] Don't trim "a"`, '- [ ] Don’t trim “a”', true],
  ['- [ ] Raise it to 1', '- [ ] Raise it to 2', false],
  ['- [ ] Trim it\n  the start', '- [ ] Trim it\n  the end', false],
])('%j and %j have the same key: %s', (one, other, isSame) => {
  const [first, second] = [one, other].map((text) => readList({ name: 'list', bytes: Buffer.from(text) }).tasks[0].key);
  expect(first === second).toBe(isSame);
});

// Undo takes back what the run did, and nothing else.
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { changeOf } from '../../src/landing/ended-run.js';
import { readAuthorship, writeAuthorship } from '../../src/workspace/authorship/record.js';
import { closeAuthorship } from '../../src/workspace/authorship/unwatched.js';
import { fakeAgent } from '../support/actor.js';
import { chaperone } from '../support/cli.js';
import { countGit, sh as shIn } from '../support/repository.js';
import { tempDir } from '../support/temp.js';
import { act, lines, writing } from './support.js';
import { project, USERS_WORK } from './undo-support.js';

const changed = (result) => result.changes.files.map(({ path }) => path);
/** The texts of the earlier versions of a file that an undo has saved. */
const saved = ({ notes }, path: string) =>
  notes.flatMap((note) => {
    const [, copy] = note.split(`Your earlier version of ${path} is in `);
    return copy ? readFileSync(copy, 'utf8') : [];
  });

test.each(['during a run', 'between run and resume'])(
  "the user's commit and file from %s are in no diff, and stay",
  async (when) => {
    const { play, resume, undo, sh, log, read } = project({ '.gitignore': '.env\n', '.env': 'A=1\n' });
    const work = `${USERS_WORK}; echo B=2 >> .env; git rm -q --cached README.md; rm README.md`;
    const isLive = when === 'during a run';
    let result = await play(['echo agent > a.txt', ...(isLive ? [`user:${work}`, 'echo b > b.txt'] : [])]);
    if (!isLive) {
      sh(work);
      result = await resume(result.runId, writing({ 'b.txt': 'b\n' }));
    }
    expect([changed(result), result.changes.commits]).toEqual([['a.txt', 'b.txt'], []]);
    expect(readFileSync(result.artifacts.patch, 'utf8')).not.toMatch(/draft|mine|README/);
    expect(result.warnings).toEqual([expect.stringMatching(/are yours.*: README.md, draft.md, mine.txt.$/)]);

    expect(await undo(result)).toMatchObject({ files: ['a.txt', 'b.txt'] });
    expect([log(), sh('git status --porcelain')]).toEqual([['mine', 'start'], 'D  README.md\n?? draft.md']);
    expect(read('.env')).toBe('A=1\nB=2\n');
  },
);

test("under strict, the user's changes are no work of the agent's, and a weakened test is never taken on trust", async () => {
  const { play } = project({ 'a.test.js': "test('a', () => {});\n" });
  const strict = { strict: true, fixRounds: 0 };
  expect(await play([`user:${USERS_WORK}`], strict)).toMatchObject({ reason: 'no_changes' });
  expect((await play(['echo b > b.txt', 'user:rm a.test.js'], strict)).verdict).not.toBe('PASS');
});

test("what the run does to the user's newer work is undone, and a file that both changed is named", async () => {
  const { play, undoBothWays, read, sh } = project({ 'b.txt': 'b\n' });
  const result = await play([
    'user:echo draft > draft.md; echo mine >> a.txt; echo one > notes',
    'mv draft.md moved.md; echo agent > a.txt; echo agent >> b.txt; echo agent > c.txt; mv notes old-notes',
    'user:echo mine >> b.txt; echo mine >> c.txt; echo two > notes',
    'rm c.txt',
  ]);
  const { notes } = await undoBothWays(result);
  expect(['draft.md', 'a.txt', 'b.txt', 'c.txt', 'notes'].map(read)).toEqual([
    'draft\n',
    `${lines()}mine\n`,
    'b\nagent\nmine\n',
    'agent\nmine\n',
    'two\n',
  ]);
  expect(sh('ls')).not.toMatch(/moved|old-notes/);
  expect(notes.join('\n')).toMatch(/b.txt stays as it is.*\n(.*\n)*notes stays as it is/);
  expect(saved({ notes }, 'notes')).toEqual(['one\n']);
});

test("the user's version of a file that a check overwrote or removed is saved and named", async () => {
  const { run, undo, sh } = project();
  sh('echo precious | tee draft.md gone.md');
  const result = await run(
    async (agent) => {
      await act(agent, sh, 'echo b > b.txt');
      await agent.stop();
      await act(agent, sh, 'echo agent > draft.md; touch ok');
      await agent.stop();
    },
    { verify: 'test -e ok || { echo clobbered > draft.md; rm gone.md; false; }' },
  );
  const undone = await undo(result);
  expect([saved(undone, 'draft.md'), saved(undone, 'gone.md')]).toEqual([['precious\n'], ['precious\n']]);
});

test("so is the user's edit of one of the run's files", async () => {
  const { play, undo } = project();
  const result = await play(['echo agent > b.txt', 'user:echo mine >> b.txt'], {
    verify: 'test ! -e b.txt || echo clobbered > b.txt',
  });
  expect(saved(await undo(result), 'b.txt')).toContain('agent\nmine\n');
});

test("ignored data comes back in the user's last version, and clean removes every copy of it", async () => {
  const files = { '.gitignore': '*.env\n', 'a.env': 'first-a\n', 'b.env': 'first-b\n', 'c.env': 'first-c\n' };
  const { play, resume, undo, sh, read, cli, ended } = project(files);
  const first = await play(['echo agent >> c.env', 'user:echo mine | tee -a a.env c.env', 'rm a.env c.env']);
  sh('echo mine >> b.env');
  const result = await resume(first.runId, async (agent) => {
    await act(agent, sh, 'echo agent > b.env');
    await agent.stop();
  });
  const { notes } = await undo(result);
  expect(['a.env', 'b.env', 'c.env'].map(read)).toEqual([
    'first-a\nmine\n',
    'first-b\nmine\n',
    'first-c\nagent\nmine\n',
  ]);
  expect(notes.filter((note) => note.includes('.env'))).toEqual([
    expect.stringMatching(/c.env may hold changes of yours/),
    expect.stringMatching(/earlier version of c.env is in/),
  ]);
  const [, copy] = /c.env is in (.*)/.exec(notes.join('\n'));
  expect(sh(`cat ${copy}`)).toBe('first-c');
  await undo(result, { force: true });
  expect(read('c.env')).toBe('first-c\n');

  await cli(['clean', result.runId]);
  const { store } = await changeOf(await ended(result));
  expect(sh(`git --git-dir=${store.gitDir} cat-file --batch --batch-all-objects`)).not.toContain('first-');
  expect(sh(`test -e ${copy} || echo gone`)).toBe('gone');
});

test("a file of the run's is undone if the user only touched it, or stashed and popped it", async () => {
  const { play, undoBothWays, state } = project();
  const start = state();
  const result = await play([
    'echo agent | tee a.txt new.txt README.md',
    'user:git stash -uq; git stash pop -q; touch a.txt',
    'true',
    'user:git stash -uq',
    'true',
    'user:git stash pop -q',
  ]);
  expect((await undoBothWays(result)).notes).toEqual([]);
  expect(state()).toEqual(start);
});

test("what the user's hooks write is in the diff, and does not keep the run's files from being undone", async () => {
  const { run, undo, sh, read } = project();
  const script = async (agent) => {
    await act(agent, sh, 'echo agent > a.txt');
    sh('echo formatted >> a.txt; echo generated > generated.txt');
    await agent.stop();
  };
  const result = await run(script, {}, { configureAgent: fakeAgent(script, ['stop']) });
  expect(changed(result)).toEqual(['a.txt', 'generated.txt']);
  expect((await undo(result)).notes[0]).toMatch(/^generated.txt stays/);
  expect(read('a.txt')).toBe(lines());
});

test('--force takes back the files in doubt, also after a plain undo, and --redo reverses both', async () => {
  const { run, undo, undoBothWays, sh, state, cli } = project();
  sh('echo draft > draft.md; chmod 600 draft.md');
  const start = state();
  const result = await run(async (agent) => {
    await agent.bash('npm run format');
    sh(
      'echo agent > a.txt; git add a.txt; mkdir -m 700 new; echo n | tee new/n.txt b.txt; chmod 600 new/n.txt; rm draft.md',
    );
    await agent.endReply();
    await act(agent, sh, 'echo more >> b.txt');
    await agent.stop();
  });
  const left = state();
  expect(await undo(result)).toMatchObject({
    files: ['b.txt'],
    notes: expect.arrayContaining([expect.stringContaining(`chaperone undo ${result.runId} --force`)]),
  });
  expect((await cli(['undo', '--force'])).exitCode).toBe(0);
  expect(state()).toEqual(start);
  await undo(result, { redo: true });
  expect(state()).toEqual(left);
  await undoBothWays(result, { force: true });
  expect(state()).toEqual(start);
});

test('what the agent writes into a folder that it no longer ignores is undone, and what lay there stays', async () => {
  const { play, undo, state } = project({ '.gitignore': 'local/\ndist/\n', 'local/old': 'old\n', 'dist/old': 'old\n' });
  const start = state();
  await undo(
    await play(['echo a > dist/early', ': > .gitignore; echo a | tee local/new local/old', 'echo a > dist/late']),
  );
  expect(state()).toEqual(start);
});

test('a change is in doubt while a subagent in the background is between its calls', async () => {
  const { run, sh } = project();
  const result = await run(async (agent) => {
    await act(agent, sh, 'echo b > b.txt');
    await agent.endReply('subagent');
    await act(agent, sh, 'true');
    sh('echo late > late.txt');
    await agent.stop();
  });
  expect(changed(result)).toEqual(['b.txt', 'late.txt']);
});

test('undo does not claim to be back at the start where a commit of the run stays', async () => {
  const { play, undo, sh } = project();
  const commit = (name: string) => `echo ${name} > ${name}; git add ${name}; git commit -qm ${name}`;
  const { notes } = await undo(await play([commit('one'), `user:${commit('mine')}`, commit('two')]));
  expect(notes[0]).toContain(`Put main back to ${sh('git rev-parse HEAD').slice(0, 12)}.`);
});

test('what changes while a process of the run lives stays in the diff, and undo names and leaves it', async () => {
  const { run, undo, sh, read } = project();
  const pipes = tempDir({
    'later.sh': '#!/bin/sh\ncat $1 > /dev/null; echo late > late.txt; rm draft.md; echo > $2; exec sleep 600\n',
  });
  sh(`mkfifo ${pipes}/go ${pipes}/done; echo draft > draft.md`);
  const result = await run(async (agent) => {
    const options = { cwd: agent.workspace, env: agent.host.env, extendEnv: false, stdio: 'ignore' } as const;
    await agent.within(() =>
      execa('sh', ['-c', `echo b > b.txt; ${pipes}/later.sh ${pipes}/go ${pipes}/done &`], options),
    );
    await agent.endReply();
    sh(`echo > ${pipes}/go; cat ${pipes}/done`);
    await agent.stop();
  });
  expect(changed(result)).toEqual(['b.txt', 'draft.md', 'late.txt']);
  const { files, notes } = await undo(result);
  expect([files, notes[1]]).toEqual([['b.txt'], expect.stringMatching(/^late.txt stays/)]);
  expect(saved({ notes }, 'draft.md')).toEqual(['draft\n']);
  expect(read('late.txt')).toBe('late\n');
});

test.each([
  ['only waits', 'sleep 60', 'echo draft > draft.md', ['start']],
  ['runs no git', 'npm test', USERS_WORK, ['mine', 'start']],
])('work of the user is in doubt, and stays, during a call that %s', async (_name, command, work, commits) => {
  const { run, undo, sh, read, log } = project();
  const result = await run(async (agent) => {
    await agent.edit({ 'b.txt': 'b\n' });
    expect((await agent.bash(command)).kind).toBe('allow');
    sh(work);
    await agent.stop();
  });
  expect(changed(result)).toContain('draft.md');
  expect(await undo(result)).toMatchObject({
    files: ['b.txt'],
    notes: expect.arrayContaining([expect.stringMatching(/^draft.md stays/)]),
  });
  expect([read('draft.md'), log()]).toEqual(['draft\n', commits]);
});

test.each(['during', 'after'])('undo is refused once the user has switched branch %s the run', async (when) => {
  const { play, cli, undo, sh, state, read } = project();
  sh('git switch -qc other; echo other > other.txt; git add -A; git commit -qm other; git switch -q main');
  const result = await play(['echo agent > a.txt', ...(when === 'during' ? ['user:git switch -q other'] : [])]);
  sh('git switch -q other');
  const before = state();
  expect(await cli(['undo'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/worked on the branch main, and .* now on the branch other/),
  });
  expect([state(), changed(result)]).toEqual([before, ['a.txt']]);
  sh('git switch -q main');
  await undo(result);
  expect(read('a.txt')).toBe(lines());
});

test('--redo takes back only what the undo did', async () => {
  const { play, undoBothWays, sh } = project();
  const result = await play(['echo agent | tee a.txt b.txt; git add -A; git commit -qm agent']);
  sh('git reset -q HEAD~; rm b.txt');
  expect(await undoBothWays(result)).toMatchObject({ files: ['a.txt'] });
});

test('a call that changes only files starts no git', async () => {
  const { run, write } = project();
  const started = countGit();
  await run(async (agent) => {
    await agent.edit({ 'b.txt': 'b\n' });
    await agent.endReply();
    const before = started();
    for (const name of ['c', 'd/e', 'd/f']) {
      await agent.within(() => write({ [name]: name }));
      await agent.endReply();
    }
    expect(started()).toBe(before);
    await agent.stop();
  });
  expect.assertions(1);
});

test('a change that the kernel does not announce stays in the diff', async () => {
  const { run, sh } = project();
  const link = `${tempDir()}/link`;
  sh(`ln a.txt ${link}`);
  // The user's file has the folder read again, which finds the agent's older change.
  const result = await run(async (agent) => {
    await agent.within(() => sh(`echo agent > ${link}`));
    // The clocks of files and of the supervisor may be 20 ms apart.
    await expect.poll(() => Date.now() - statSync(link).ctimeMs).toBeGreaterThan(50);
    await agent.endReply();
    sh('echo draft > draft.md');
    await agent.stop();
  });
  expect(changed(result)).toEqual(['a.txt']);
});

test('after the death of a supervisor, what it had not yet seen is in doubt', async () => {
  const { play, undo, sh, read, ended } = project();
  const result = await play(['echo agent | tee a.txt b.txt']);
  const { store } = await changeOf(await ended(result));
  writeAuthorship(store, { ...readAuthorship(store), openSince: statSync(join(store.project, 'b.txt')).ctimeMs });
  sh('echo mine >> b.txt');
  await closeAuthorship(store);
  expect(await undo(result)).toMatchObject({
    outcome: 'undone',
    notes: [expect.stringMatching(/^b.txt /), expect.stringMatching(/--force$/)],
  });
  expect([read('a.txt'), read('b.txt')]).toEqual([lines(), 'agent\nmine\n']);
});

test('the folders and the commit of a run that kept no record go when the run that resumes it is undone', async () => {
  const { play, resume, undo, state, ended } = project();
  const start = state();
  const first = await play(['mkdir -p new/deep; echo a > new/deep/a; git add new; git commit -qm agent']);
  rmSync(join((await ended(first)).folder.baseline, 'authorship.json'));
  await undo(await resume(first.runId, writing({ 'b.txt': 'b\n' })));
  expect(state()).toEqual(start);
});

test('list does not advise merging a run that was undone', async () => {
  const { inWorktree, merge, undo, cli } = project();
  const result = await inWorktree({ 'b.txt': 'b\n' });
  await merge(result);
  await undo(result);
  const { stdout } = await cli(['list']);
  expect(stdout).toContain('undone');
  expect(stdout).not.toContain('Next step');
});

test('clean --force removes the worktree of a project that has moved, and from there its branch too', async () => {
  const { inWorktree, clean, sh, env, project: old } = project();
  const [first, second] = [await inWorktree({ 'b.txt': 'b\n' }), await inWorktree({ 'c.txt': 'c\n' })];
  const moved = `${tempDir()}/moved`;
  sh(`mv ${old} ${moved}`);
  expect((await clean()).map(({ reason }) => reason)).toEqual(Array(2).fill(`its project is no longer at ${old}`));

  const force = (result, cwd: string) => chaperone(['clean', result.runId, '--force'], { cwd, env });
  expect(await force(first, tempDir())).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(first.worktree.branch),
  });
  shIn(moved, `git init -q ${old}`);
  expect(await force(second, moved)).toMatchObject({ exitCode: 0 });
  expect([first, second].map(({ worktree }) => existsSync(worktree.path))).toEqual([false, false]);
  expect(shIn(moved, 'git branch --list; git worktree list')).not.toContain(second.runId);
});

// What release ccf9772 stored still opens, undoes, merges and resumes.
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { superviseRequest } from '../../src/run/supervise.js';
import { writing } from '../landing/support.js';
import { fakeAgent } from '../support/actor.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { sh } from '../support/repository.js';
import { bash, claude, DONE, scenario } from '../support/scenario.js';
import { tempDir } from '../support/temp.js';
import { restoreSample } from './samples.js';

function openSample(name: string) {
  const root = tempDir();
  const [project, env] = [join(root, 'project'), bareEnvironment(join(root, 'home'))];
  const id = restoreSample(name, root);
  async function json(command: string, runId = id, ...flags: string[]) {
    const { stdout, stderr } = await chaperone([command, runId, '--json', ...flags], { cwd: project, env });
    expect(stdout, String(stderr)).not.toBe('');
    return JSON.parse(String(stdout));
  }
  return {
    id,
    json,
    git: (args: string) => sh(project, `git ${args}`),
    read: (path: string) => readFileSync(join(project, path), 'utf8'),
    resume: (files) => superviseRequest({ resume: id, flags: {} }, { env, configureAgent: fakeAgent(writing(files)) }),
  };
}

test.each(['undoable', 'borrowing'])('the run "%s" opens, and is undone with its commit and its data', async (name) => {
  const { json, read, git } = openSample(name);
  expect(await json('report')).toMatchObject({ verdict: 'PASS', changes: { insertions: 2, deletions: 1 } });
  // The sample's files are laid out anew, so notes.db looks as if it had changed since the run.
  expect(await json('undo')).toMatchObject({ outcome: 'undone', files: ['a.txt', 'gone.txt', 'new.txt', '.env'] });
  expect(['a.txt', 'gone.txt', '.env'].map(read)).toEqual(['one\nmine\n', 'gone\n', 'A=1\n']);
  expect(git('log --format=%s')).toBe('start');
});

test.each(['undoable', 'borrowing'])('the run "%s" is resumed, and measures from its first start', async (name) => {
  const { resume, json, read, git } = openSample(name);
  const { runId, verdict, changes } = await resume({ 'more.txt': 'more\n' });
  expect([verdict, changes.files.map(({ path }) => path)]).toEqual([
    'PASS',
    ['a.txt', 'gone.txt', 'more.txt', 'new.txt'],
  ]);
  const { notes } = await json('undo', runId);
  expect(git('log --format=%s')).toBe('start');
  // As above, notes.db looks as if the user had changed it between the two runs.
  expect(['a.txt', '.env', 'notes.db'].map(read)).toEqual(['one\nmine\n', 'A=1\n', 'changed\n']);
  expect(notes).toContain('The ignored notes.db was not put back: you may have changed it too.');
});

test('an undo of that release is taken back', async () => {
  const { id, json, read, git } = openSample('undone');
  expect(await json('undo', id, '--redo')).toMatchObject({ outcome: 'redone' });
  expect(['a.txt', 'notes.db'].map(read)).toEqual(['one\nmine\ntwo\n', 'changed\n']);
  expect(git('log -1 --format=%s')).toBe('Add new.txt');
});

test('a worktree run is merged', async () => {
  const { json, read } = openSample('mergeable');
  expect(await json('merge')).toMatchObject({ outcome: 'merged' });
  expect(read('a.txt')).toBe('one\ntwo\n');
});

test('a run that was handed back goes on from the newer commit, and is merged', async () => {
  const { resume, json, read } = openSample('handed-back');
  const { runId } = await resume({ 'a.txt': 'one\nother\ntwo\n' });
  expect(await json('merge', runId)).toMatchObject({ outcome: 'merged', rechecked: false });
  expect(read('a.txt')).toBe('one\nother\ntwo\n');
});

test('a paused backlog is resumed to its end', async () => {
  const place = await scenario({ script: [bash('cp one two'), DONE], git: false });
  rmSync(join(place.project, 'README.md'));
  restoreSample('paused-backlog', place.root);
  symlinkSync(claude, join(place.root, 'bin/claude'));
  const { stdout, stderr } = await place.cli(['backlog', 'resume', '--json']);
  const backlog = JSON.parse(String(stdout) || '{}');
  expect(backlog, String(stderr)).toMatchObject({
    state: 'finished',
    tasks: [{ state: 'merged' }, { state: 'merged' }],
  });
  expect(place.sh(`git show ${backlog.branch}:two`)).toBe('1\n');
});

// A merged tree is checked as a run's own snapshot is.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mergeWorks } from '../../src/backlog/merge.js';
import { startState } from '../../src/backlog/schedule/fold.js';
import { runFolder } from '../../src/journal/folders.js';
import { checkTermsOf } from '../../src/landing/ended-run.js';
import { commitOfRun } from '../../src/landing/work.js';
import { startedWith } from '../backlog/world.js';
import { landingProject } from '../landing/support.js';
import { tempDir } from '../support/temp.js';

const RUN_ALL = 'for test in tests/*; do sh $test || exit 1; done';

test('a hidden test that fails on the merged tree stops the merge, and shows nothing of itself', async () => {
  const { inWorktree, merge, commit, sh, state } = landingProject({ 'tests/seen': 'true\n' });
  const hidden = tempDir({ 'tests/secret': 'echo the-secret-case; test ! -e c.txt\n' });
  const run = await inWorktree({ 'b.txt': 'b\n' }, { verify: RUN_ALL, hidden });
  expect(run.verdict).toBe('PASS');
  commit({ 'c.txt': 'c\n' });

  const refused = await merge(run);
  expect(refused).toMatchObject({
    outcome: 'checks_failed',
    failures: [{ outputTail: expect.stringContaining('1 hidden test failed') }],
  });
  expect(JSON.stringify(refused)).not.toContain('secret');
  expect(readFileSync(runFolder(state, run.runId).hiddenLog, 'utf8')).toContain('the-secret-case');

  sh('git mv c.txt d.txt; git commit -qm mended');
  expect(await merge(run)).toMatchObject({ outcome: 'merged', rechecked: true });
  expect(sh('git ls-files tests')).toBe('tests/seen');

  const second = await inWorktree({ 'e.txt': 'e\n' }, { verify: RUN_ALL, hidden });
  commit({ 'f.txt': 'f\n' });
  sh(`rm -r ${hidden}`);
  await expect(merge(second)).rejects.toThrow('--hidden: no such folder');
});

test('a process that one check leaves is ended before the next, in a merge as in the run', async () => {
  const { inWorktree, merge, commit } = landingProject({ '.gitignore': 'server.pid\n' });
  const isGone = 'state=$(ps -o stat= -p $(cat server.pid) 2>/dev/null || cut -d" " -f3 /proc/$(cat server.pid)/stat)';
  const verify = [
    'sleep 600 > /dev/null 2>&1 & echo $! > server.pid',
    `${isGone}; case $state in ""|Z*) ;; *) exit 1 ;; esac`,
  ];
  const run = await inWorktree({ 'b.txt': 'b\n' }, { verify });
  commit({ 'c.txt': 'c\n' });
  expect([run.verdict, await merge(run)]).toMatchObject(['PASS', { outcome: 'merged', rechecked: true }]);
});

test("a batch runs each task's own checks, and the same checks once", async () => {
  const { inWorktree, ended, repository: open, sh, env } = landingProject();
  const [repository, log] = [await open(), `${tempDir()}/log`];
  const [same, own] = [`echo same >> ${log}`, `echo own >> ${log}; test ! -e one`];
  const works = [];
  for (const [task, verify] of Object.entries({ one: same, two: same, three: own })) {
    const run = await ended(await inWorktree({ [task]: '' }, { verify }));
    works.push({ task, runId: run.folder.id, ...(await commitOfRun(repository, run)), terms: checkTermsOf(run, env) });
  }
  sh(`git branch night; rm ${log}`);

  const state = startState({ ...startedWith([]), baseCommit: sh('git rev-parse HEAD') });
  const merged = await mergeWorks(repository, state, works, { env });
  expect(merged).toMatchObject({ type: 'not_landed', setback: { failures: [{ command: own }] } });
  expect(sh(`cat ${log}`)).toBe('same\nown');
});

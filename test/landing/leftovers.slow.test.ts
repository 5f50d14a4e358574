// What `merge`, `clean` and pruning do with the ignored files of a worktree.
import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runFolder } from '../../src/journal/folders.js';
import { pruneRuns } from '../../src/runs/prune.js';
import { sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { landingProject, writing } from './support.js';

const IGNORES = { '.gitignore': 'log/\nvar/\n*.db\nnode_modules/\n' };
const SETUP = 'mkdir -p node_modules/a var; echo a > node_modules/a/index.js; pwd > var/path; echo seed > test.db';
const CHECK = 'mkdir -p log; echo ran >> log/test.out; echo row >> test.db; touch var/run-$$.json';
const FLAGS = { worktree: true, setup: SETUP, verify: CHECK };

test('what the setup and the checks wrote does not keep a worktree, even where the agent ran the checks', async () => {
  const { run, merge, clean, write, project } = landingProject(IGNORES);
  write({ 'var/relocated.env': `DATA=${project}/var\n`, 'CLAUDE.local.md': 'mine\n' });
  const result = await run(async (agent) => {
    await agent.edit({ 'b.txt': 'b\n' });
    sh(agent.workspace, `${CHECK}; mkdir log/locked; touch log/locked/file; chmod 500 log/locked`);
    await agent.stop();
  }, FLAGS);
  await merge(result);
  expect(await clean()).toMatchObject([{ removed: true }]);
  expect(existsSync(result.worktree.path)).toBe(false);
});

test("an ignored file of the agent's or of a person's keeps it", async () => {
  const { run, resume, clean } = landingProject(IGNORES);
  const byCall = await run(writing({ 'log/findings.md': 'mine\n' }), FLAGS);
  const byScript = await run(
    async (agent) => {
      await agent.edit({ 'log/begun': '' });
      sh(agent.workspace, 'mv log/begun log/begun.log');
      await expect
        .poll(() => sh(agent.workspace, 'touch scraped.db; find scraped.db -newer log/begun.log'))
        .not.toBe('');
      await agent.stop();
    },
    { ...FLAGS, verify: 'true' },
  );
  const between = await run(writing({}), FLAGS);
  writeFiles(between.worktree.path, { 'log/notes.txt': 'by hand\n' });
  await clean({ dryRun: true });
  await resume(between.runId, writing({}));
  const reasons = Object.fromEntries((await clean()).map(({ path, reason }) => [path, reason]));
  expect([byCall, byScript, between].map(({ worktree }) => reasons[worktree.path])).toEqual(
    ['log/findings.md', 'scraped.db', 'log/notes.txt'].map((path) => `it holds ignored files, such as ${path}`),
  );
});

test('merge frees the dependencies and large ignored files, and a resumed run has them again', async () => {
  const { run, resume, merge, write } = landingProject(IGNORES);
  // The project does not ignore its virtual environment.
  write({ 'large.db': 'x'.repeat(1e6), 'env/pyvenv.cfg': '', 'env/lib/large.so': 'x'.repeat(1e6) });
  const first = await run(writing({ 'b.txt': 'b\n' }), FLAGS);
  const has = (...paths: string[]) => paths.map((path) => existsSync(join(first.worktree.path, path)));
  expect(has('node_modules', 'large.db')).toEqual([true, true]);
  await merge(first);
  expect(has('node_modules', 'env', 'large.db', 'log/test.out', 'b.txt')).toEqual([false, false, false, true, true]);
  expect((await resume(first.runId, writing({ 'c.txt': 'c\n' }))).verdict).toBe('PASS');
  expect(has('node_modules/a/index.js', 'env/lib/large.so', 'large.db')).toEqual([true, true, true]);
});

test('pruning removes a worktree with copies, logs and a clean submodule, and keeps one with a commit there', async () => {
  const { run, state, project } = landingProject(IGNORES);
  const library = tempDir({ 'lib.txt': 'lib\n' });
  const git = 'git -c user.name=T -c user.email=t@example.invalid -c protocol.file.allow=always';
  sh(library, `git init -q; git add -A; ${git} commit -qm lib`);
  sh(project, `${git} submodule add -q ${library} lib; ${git} commit -qm sub`);
  writeFiles(project, { 'CLAUDE.local.md': 'mine\n' });
  const runs = [await run(writing({}), FLAGS), await run(writing({}), FLAGS)];
  sh(join(runs[1].worktree.path, 'lib'), `${git} commit -q --allow-empty -m mine; git checkout -q HEAD^`);
  for (const { runId } of runs) utimesSync(runFolder(state, runId).journal, 0, 0);
  await pruneRuns(state, Date.now());
  expect(runs.map(({ worktree }) => existsSync(worktree.path))).toEqual([false, true]);
});

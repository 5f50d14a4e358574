import { chmodSync, existsSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY } from '../../src/core/duration.js';
import { listRuns } from '../../src/journal/overview.js';
import { pruneRuns } from '../../src/runs/prune.js';
import { fakeProject } from '../support/fake-agent.js';
import { sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';

const NEXT_YEAR = Date.now() + 365 * DAY;

test("a state folder keeps its mode and all that is the user's", async () => {
  const p = fakeProject();
  const theirs = ['runs/0123456789ab/weights', 'runs/exp1/journal.jsonl', 'runs/notes'];
  const state = tempDir(Object.fromEntries(theirs.map((path) => [path, '{"type":"started"}\n'])));
  chmodSync(state, 0o755);
  const { runId } = await p.run((agent) => agent.stop(), {}, { env: { ...p.env, CHAPERONE_HOME: state } });
  expect(statSync(join(state, 'runs', runId)).mode & 0o777).toBe(0o700);
  await pruneRuns(state, NEXT_YEAR);
  expect(readdirSync(join(state, 'runs')).sort()).toEqual(['0123456789ab', 'exp1', 'notes']);
  expect(theirs.filter((path) => existsSync(join(state, path)))).toEqual(theirs);
  expect(statSync(state).mode & 0o777).toBe(0o755);
});

test('a run prunes those that are over 30 days old', async () => {
  const p = fakeProject();
  const { runId } = await p.run((agent) => agent.stop());
  const longAgo = new Date(Date.now() - 31 * DAY);
  utimesSync(join(p.state, 'runs', runId, 'journal.jsonl'), longAgo, longAgo);
  await p.run((agent) => agent.stop());
  expect(existsSync(join(p.state, 'runs', runId))).toBe(false);
});

test.each([
  ['an ignored file', true, 'echo rows > app.db'],
  ['an ignored folder', true, 'mkdir uploads; echo x > uploads/a.png'],
  ['a changed copy of an ignored file', true, 'echo A=2 > .env'],
  ['uncommitted work', true, 'echo more >> README.md'],
  ['an edit that git overlooks', true, 'git update-index --assume-unchanged README.md; echo more >> README.md'],
  ['a commit on no branch', true, 'git checkout -q --detach; git commit -q --allow-empty -m work'],
  ['dependencies and a copy', false, 'mkdir node_modules; touch node_modules/x; echo A=1 > .env'],
])('with %s, an old worktree and its run stay: %s', async (_name, stays, work) => {
  const p = fakeProject({ '.gitignore': '*.db\nuploads/\n.env\nnode_modules/\n' });
  writeFiles(p.project, { '.env': 'A=1\n' });
  const { worktree } = await p.run((agent) => agent.stop(), { worktree: true });
  sh(worktree.path, work);
  await pruneRuns(p.state, NEXT_YEAR);
  expect([existsSync(worktree.path), listRuns(p.state).length]).toEqual([stays, stays ? 1 : 0]);
  expect(p.sh('git branch')).toContain(worktree.branch);
});

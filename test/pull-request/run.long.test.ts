import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPullRequest } from '../../src/index.js';
import { landingProject, lines, writing } from '../landing/support.js';
import { sh } from '../support/repository.js';
import { tempDir } from '../support/temp.js';
import { commitFile, hostOn } from './support.js';

function hostedProject() {
  const place = landingProject();
  const pr = ({ runId }, options = {}) =>
    openPullRequest({ run: runId, cwd: place.project, env: place.env, ...options });
  return { ...place, ...hostOn(place.project, place.env), pr };
}

test('a run becomes one commit, which a follow-up replaces until someone else builds on it', async () => {
  const { inWorktree, resume, pr, github, bare, standing, asColleague, remoteRefs } = hostedProject();
  const first = await inWorktree({ 'b.txt': 'b\n' });
  const before = standing();
  const { branch, commit, outcome } = await pr(first);
  expect([outcome, sh(bare, `git rev-list main..${branch}`)]).toEqual(['opened', commit]);

  const second = await resume(first.runId, writing({ 'c.txt': 'c\n' }), { message: 'Add c too' });
  const updated = await pr(second);
  expect(updated).toMatchObject({ outcome: 'updated', branch });
  expect(sh(bare, `git rev-list --count main..${branch}; git diff --name-only main ${branch}`)).toBe('1\nb.txt\nc.txt');
  expect(github().pulls).toMatchObject([
    { body: expect.stringMatching(`Add c too[^]*Chaperone-Run: ${second.runId}`) },
  ]);

  asColleague(branch, commitFile('theirs'));
  const refs = remoteRefs();
  expect(await pr(second)).toMatchObject({ commit: updated.commit, warnings: [expect.stringContaining('They stay')] });
  await expect(pr(first)).rejects.toThrow(/did not push, so nothing was pushed:\n {2}\w+ Test: Add theirs\n/);
  expect([remoteRefs(), standing()]).toEqual([refs, before]);
});

test('a run that failed, changed nothing or that a commit hook refuses is not pushed', async () => {
  const { inWorktree, pr, project, remoteRefs } = hostedProject();
  const refs = remoteRefs();
  await expect(pr(await inWorktree({ b: '' }, { verify: 'false', fixRounds: 0 }))).rejects.toThrow(
    'did not pass: FAIL',
  );
  await expect(pr(await inWorktree({}))).rejects.toThrow('changed nothing');
  const run = await inWorktree({ b: '' });
  sh(project, "printf '#!/bin/sh\\necho no type; exit 1' > .git/hooks/commit-msg; chmod +x .git/hooks/commit-msg");
  await expect(pr(run)).rejects.toThrow(/does not pass as a commit[\s\S]*no type[\s\S]*chaperone resume/);
  expect(remoteRefs()).toBe(refs);
  expect(await pr(run, { hooks: false })).toMatchObject({ outcome: 'opened' });
});

test("a run in place is pushed without the user's uncommitted work, and without gh the text is given", async () => {
  const { run, write, pr, bare, standing, env, remoteRefs } = hostedProject();
  write({ 'a.txt': lines({ 1: 'mine' }), 'notes.txt': 'private\n' });
  const apart = await run(writing({ 'a.txt': lines({ 1: 'mine', 9: 'agent' }) }));
  const before = standing();
  const onlyGit = tempDir();
  symlinkSync(sh('/', 'command -v git'), join(onlyGit, 'git'));
  const { branch, ...result } = await pr(apart, { env: { ...env, PATH: onlyGit } });
  expect(result).toMatchObject({
    outcome: 'pushed',
    url: `https://github.com/team/app/compare/main...chaperone%2F${apart.runId}?expand=1`,
    body: expect.stringContaining('> Do the task'),
    warnings: [expect.stringContaining('chaperone undo'), expect.stringContaining('not installed')],
  });
  expect(sh(bare, `git diff --name-only main ${branch}; git show ${branch}:a.txt`)).toBe(
    `a.txt\n${lines({ 9: 'agent' }).trim()}`,
  );
  expect(standing()).toBe(before);

  const refs = remoteRefs();
  const onTop = await run(writing({ 'notes.txt': 'private\nmore\n' }));
  await expect(pr(onTop)).rejects.toThrow(/nothing was pushed:\n {2}notes.txt\nIf it needs your uncommitted work/);
  expect(remoteRefs()).toBe(refs);
});

test("a backlog's task is not landed without the tasks on which it began", async () => {
  const { inWorktree, merge, pr, state, project, cli } = hostedProject();
  sh(
    project,
    "git switch -qc night; touch one; git add one; git commit -qm one -m 'Chaperone-Run: a1'; git switch -q main",
  );
  const id = '0123456789ab';
  const task = await inWorktree({ two: '2\n' }, { base: 'night', artifacts: join(state, 'backlogs', id, 'runs') });
  const step = `chaperone backlog merge --backlog ${id}`;
  expect(task.nextStep).toBe(step);
  expect((await cli(['list'])).stdout).toMatch(new RegExp(`in backlog.*\nNext step: ${step}$`));
  await expect(merge(task)).rejects.toThrow(
    `on top of 1 other task that main lacks. Land them together with \`${step}\``,
  );
  await expect(pr(task)).rejects.toThrow(`chaperone backlog pr --backlog ${id}`);
  sh(project, 'git merge -q night');
  expect(await merge(task)).toMatchObject({ outcome: 'merged' });
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkCommit } from '../../src/checker/check-commit.js';
import { checkTermsOf } from '../../src/landing/ended-run.js';
import { handBack } from '../../src/landing/hand-back.js';
import { land } from '../../src/landing/land.js';
import { findMerged } from '../../src/landing/message.js';
import { commitOfRun } from '../../src/landing/work.js';
import { openRepository } from '../../src/workspace/branches.js';
import { tempDir } from '../support/temp.js';
import { landingProject, lines, writing } from './support.js';

async function idleBranch(files = {}) {
  const place = landingProject(files);
  const repository = await place.repository();
  place.sh('git branch night');
  const workOf = async (result) => commitOfRun(repository, await place.ended(result), { onto: 'night' });
  const landAll = (works, more = {}) => land({ repository, branch: 'night', works, ...more });
  return { ...place, repository, workOf, landAll };
}

test('several works land on a branch that is not checked out, are checked together, and are found by their trailers', async () => {
  const { inWorktree, workOf, landAll, repository, sh, write, standing } = await idleBranch();
  const runs = [
    await inWorktree({ 'a.txt': lines({ 1: 'one' }) }),
    await inWorktree({ 'a.txt': lines({ 9: 'nine' }) }),
  ];
  write({ 'a.txt': 'mine\n' });
  const before = standing();
  const seen = [];
  const check = async (commit) => {
    seen.push(sh(`git show ${commit}:a.txt`));
    return [];
  };

  const landed = await landAll(await Promise.all(runs.map(workOf)), { check });

  const commits = sh('git rev-list --reverse main..night').split('\n');
  expect(landed).toEqual({ outcome: 'landed', commits, rechecked: true });
  expect(seen).toEqual([lines({ 1: 'one', 9: 'nine' }).trim()]);
  expect([...(await findMerged(repository, 'night'))]).toEqual(runs.map(({ runId }, at) => [runId, commits[at]]));
  expect(standing()).toBe(before);
  expect(await landAll([await workOf(runs[0])])).toMatchObject({ commits: [null] });
});

test('the very tree that was checked is not checked again, and holds neither the plan nor what a check wrote', async () => {
  const { inWorktree, workOf, landAll, sh } = await idleBranch();
  const run = await inWorktree(
    { 'b.txt': 'b\n', 'README.md': null, 'acceptance/plan.md': 'A plan\n' },
    { verify: 'date +%N > by-check' },
  );
  const check = () => Promise.reject(new Error('checked again'));
  expect(await landAll([await workOf(run)], { check })).toMatchObject({ outcome: 'landed', rechecked: false });
  expect(sh('git ls-tree -r --name-only night')).toBe('a.txt\nb.txt');
});

test('a work lands in another clone, from the commit alone', async () => {
  const { inWorktree, workOf, project, sh, env } = await idleBranch();
  const run = await inWorktree({ 'b.txt': 'b\n' });
  const work = await workOf(run);
  const clone = tempDir();
  sh(
    `git clone -q --no-local ${project} ${clone}; git -C ${clone} branch night; git push -q ${clone} ${work.commit}:refs/heads/work`,
  );
  const repository = await openRepository(clone, env);
  await land({ repository, branch: 'night', works: [{ commit: work.commit }] });
  expect([...(await findMerged(repository, 'night')).keys()]).toEqual([run.runId]);
});

test('a branch that moves during the checks is combined and checked anew', async () => {
  const { inWorktree, workOf, landAll, sh, commit } = await idleBranch();
  const work = await workOf(await inWorktree({ 'b.txt': 'b\n' }));
  const advance = (name) => {
    commit({ [name]: 'x\n' });
    sh('git branch -f night main');
  };
  advance('c.txt');
  let rounds = 0;
  const check = async () => {
    if (++rounds === 1) advance('d.txt');
    return [];
  };
  await landAll([work], { check });
  expect([rounds, sh('git ls-tree --name-only night')]).toEqual([2, 'README.md\na.txt\nb.txt\nc.txt\nd.txt']);
});

test('a branch that is checked out is not moved under its files', async () => {
  const { inWorktree, workOf, landAll } = await idleBranch();
  const work = await workOf(await inWorktree({ 'b.txt': 'b\n' }));
  await expect(landAll([work], { branch: 'main' })).rejects.toThrow('the branch main is checked out');
});

test('the merged tree is checked in a temporary worktree, with the setup and the included files', async () => {
  const files = { '.gitignore': '.env\nbuilt\n', '.worktreeinclude': '.env\n' };
  const { inWorktree, workOf, landAll, repository, ended, commit, write, sh, env, state } = await idleBranch(files);
  write({ '.env': 'KEY=1\n' });
  const run = await inWorktree({ 'b.txt': 'b\n' }, { setup: 'cp .env built', verify: 'cat built && test ! -e c.txt' });
  expect(run.verdict).toBe('PASS');
  commit({ 'c.txt': 'c\n' });
  sh('git branch -f night main');
  const terms = checkTermsOf(await ended(run), env);

  const landed = await landAll([await workOf(run)], {
    check: (merged) => checkCommit({ repository, commit: merged, terms }, { env }),
  });

  expect(landed).toMatchObject({ outcome: 'checks_failed', failures: [{ outputTail: 'KEY=1' }] });
  expect(sh('git rev-parse night')).toBe(sh('git rev-parse main'));
  expect(sh('git worktree list').split('\n')).toHaveLength(2);
  expect(readdirSync(join(state, 'merging'))).toEqual([]);
});

test('a conflict goes back to the same conversation, whose changes then count from the new tip', async () => {
  const { inWorktree, workOf, landAll, ended, commit, resume, sh, env } = await idleBranch();
  const first = await inWorktree({ 'a.txt': lines({ 5: 'agent' }), 'b.txt': 'b\n' });
  commit({ 'a.txt': lines({ 5: 'user' }), 'c.txt': 'c\n', 'chaperone.yaml': 'restarts: 1\n' });
  sh('git branch -f night main');
  const setback = await landAll([await workOf(first)]);
  expect(setback).toMatchObject({ outcome: 'conflict', files: ['a.txt'] });

  await handBack(await ended(first), { tip: sh('git rev-parse night') }, { env });
  let found = {};
  const lazy = await resume(
    first.runId,
    async (agent) => {
      found = { ...agent.briefing, text: readFileSync(join(agent.workspace, 'a.txt'), 'utf8') };
      await agent.stop();
    },
    { flags: { fixRounds: 0 } },
  );
  expect(lazy.reason).toBe('conflict_markers');
  expect(found).toMatchObject({
    sessionId: first.sessionId,
    prompt: expect.stringContaining('- a.txt'),
    text: expect.stringMatching(/<<<<<<< .*\nuser\n=======\nagent\n>>>>>>>/),
  });
  expect(await landAll([await workOf(lazy)])).toMatchObject({ outcome: 'conflict', files: ['a.txt'] });

  const mended = await resume(lazy.runId, writing({ 'a.txt': lines({ 5: 'both' }) }));
  expect([mended.verdict, mended.changes.files.map(({ path }) => path)]).toEqual(['PASS', ['a.txt', 'b.txt']]);
  expect(await landAll([await workOf(mended)])).toMatchObject({ outcome: 'landed' });
  expect(sh('git diff --name-only main night; git show night:a.txt')).toBe(
    `a.txt\nb.txt\n${lines({ 5: 'both' }).trim()}`,
  );
});

test('--base starts the worktree at a ref, and an unknown one starts nothing', async () => {
  const { run, commit, sh } = await idleBranch();
  commit({ 'c.txt': 'c\n' });
  const result = await run(writing({ 'b.txt': 'b\n' }), { base: 'night', verify: 'test ! -e c.txt' });
  expect([result.verdict, result.worktree.baseCommit]).toEqual(['PASS', sh('git rev-parse night')]);
  await expect(run(writing({}), { base: '--nothing' })).rejects.toThrow('--base: "--nothing" names no commit');
});

// The project's own pre-commit and commit-msg hooks, as work lands.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { UsageError } from '../../src/core/errors.js';
import { describeMerge } from '../../src/landing/merge-text.js';
import { identify } from '../../src/process/processes.js';
import { HOW_TO_RESTATE_MESSAGE } from '../../src/run/prompts.js';
import { tempDir } from '../support/temp.js';
import { hookedProject, script } from './hooks-support.js';
import { landingProject } from './support.js';

const NO_TODO = script('! git diff --cached | grep "^+.*TODO"');

test('hooks see the staged change, can mend it and the message, and reach nothing of the user', async () => {
  const log = join(tempDir(), 'log');
  const { offer, hook, sh, write, standing } = await hookedProject();
  hook(
    'pre-commit',
    `git log -1 --format=%H > ${log}; git diff --cached --name-only >> ${log}; git branch --show-current >> ${log}
    tr a-z A-Z < b.txt > up; mv up b.txt; git add -A
    git stash clear; git stash store $(git stash create); git tag stray; git config user.name Hook
    sleep 600 > /dev/null 2>&1 & echo $! > ${log}.pid`,
  );
  hook('commit-msg', 'grep -v Chaperone-Run "$1" > m; printf "Change-Id: I1\\nChaperone-Undo: x\\n" | cat m - > "$1"');
  write({ 'a.txt': 'stashed\n' });
  sh('git stash -q; git switch -qc feature/ABC-1');
  const ofUser = () => standing() + sh('git stash list; git tag; cat .git/config; git worktree list');
  const before = ofUser();

  const check = vi.fn(async () => []);
  const { commits } = await offer({ 'b.txt': 'quiet\n' }, { check, branch: 'feature/ABC-1' });
  expect(sh(`cat ${log}`)).toBe(`${sh('git rev-parse HEAD')}\nb.txt\nfeature/ABC-1`);
  expect(sh(`git show --format=%B --name-only ${commits[0]}; git show ${commits[0]}:b.txt`)).toBe(
    'Work\n\nChange-Id: I1\nChaperone-Run: r1\n\n\nb.txt\nQUIET',
  );
  expect([check.mock.calls, ofUser()]).toEqual([[commits], before]);
  expect(identify(Number(readFileSync(`${log}.pid`, 'utf8')))).toBeUndefined();
});

test('a hook that mends files and fails gets them staged, once, and never finds itself on the trunk', async () => {
  const { offer, hook, sh } = await hookedProject();
  hook(
    'pre-commit',
    'test $(git branch --show-current) != main || exit 1; grep -q end b.txt || { echo end >> b.txt; exit 1; }',
  );
  const { commits } = await offer({ 'b.txt': 'b\n' });
  expect(sh(`git show ${commits[0]}:b.txt`)).toBe('b\nend');

  hook('pre-commit', 'echo more >> b.txt; cat b.txt; exit 1');
  expect(await offer({ 'b.txt': 'b\n' })).toMatchObject({
    outcome: 'checks_failed',
    failures: [{ command: 'pre-commit hook', outputTail: 'b\nmore\nmore' }],
  });
});

test('what a hook adds to the commit is searched for secrets', async () => {
  const { offer, hook, write } = await hookedProject({ '.gitignore': '.env\n' });
  write({ '.env': 'API_KEY=k8Jq2mZp9Xw4Lr7T\n' });
  hook('pre-commit', 'cat .env > bundle.js; git add bundle.js');
  await expect(offer({ 'b.txt': '' })).rejects.toThrow(/bundle.js holds the value of API_KEY from .env.*--no-hooks/);
});

test("work neither escapes husky's hooks nor replaces them, and its commit still has its own files", async () => {
  const { offer, sh, write } = await hookedProject({
    '.husky/pre-commit': 'sh scripts/lint.sh && grep -q strict .lintstagedrc && grep -q strict package.json\n',
    '.lintstagedrc': 'strict\n',
    'scripts/lint.sh': NO_TODO,
    'package.json': '{"lint-staged": "strict"}\n',
  });
  const stub = '#!/bin/sh\n. "$(dirname "$0")/h"';
  write({ '.husky/_/.gitignore': '*', '.husky/_/pre-commit': stub, '.husky/_/h': 'sh -e .husky/$(basename $0)' });
  sh('chmod +x .husky/_/pre-commit; git config core.hooksPath "$PWD/.husky/_"');
  const lax = {
    '.husky/_/h': 'true\n',
    'scripts/lint.sh': '',
    '.lintstagedrc': null,
    'package.json': '{"name": "n"}\n',
  };

  const refused = await offer({ ...lax, '.husky/pre-commit': null, 'b.txt': 'TODO\n' });
  expect(refused).toMatchObject({ outcome: 'checks_failed', failures: [{ outputTail: '+TODO' }] });
  const { commits, tree } = await offer({ ...lax, '.husky/pre-commit': 'false\n' });
  expect(sh(`git rev-parse ${commits[0]}^{tree}`)).toBe(tree);
});

test("a hook that is a link to the project's script runs the base's, and one in a global folder runs too", async () => {
  const { offer, sh } = await hookedProject({ 'tools/check': NO_TODO });
  sh('chmod +x tools/check; git commit -qam x; mkdir -p .git/hooks; ln -s "$PWD/tools/check" .git/hooks/pre-commit');
  expect((await offer({ 'tools/check': script('true'), 'b.txt': 'TODO\n' })).outcome).toBe('checks_failed');

  sh('mkdir ~/hooks; echo "echo too long; false" > ~/hooks/commit-msg; chmod +x ~/hooks/commit-msg');
  sh('git config --file ~/.gitconfig core.hooksPath "~/hooks"');
  expect((await offer({ 'b.txt': 'TODO\n' })).failures).toMatchObject([
    { command: 'commit-msg hook', outputTail: `too long\nThe message began: Work\n${HOW_TO_RESTATE_MESSAGE}` },
  ]);
});

test('no worktree is made for a hook that git would not run, for landed work, or with hooks off', async () => {
  const { offer, hook, sh, state } = await hookedProject();
  hook('pre-commit', 'false');
  expect((await offer({ 'b.txt': '' }, { settings: { hooks: false } })).outcome).toBe('landed');
  expect((await offer({ 'b.txt': '' }, { hasLanded: true })).outcome).toBe('landed');
  sh('chmod -x .git/hooks/pre-commit');
  expect((await offer({ '.git-hooks/pre-commit': script('false') })).outcome).toBe('landed');
  expect(existsSync(join(state, 'merging'))).toBe(false);
});

test("a hook that cannot run or does not end is the person's to mend", async () => {
  const { offer, hook, state } = await hookedProject();
  hook('pre-commit', 'no-such-linter');
  const error = await offer({ 'b.txt': 'b\n' }).catch((error) => error);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(/^the pre-commit hook cannot run: .*no-such-linter: .*not found.*--no-hooks/);

  hook('pre-commit', 'sleep 600');
  await expect(offer({ 'b.txt': 'b\n' }, { settings: { timeout: 50 } })).rejects.toThrow(/did not end .*--no-hooks/);
  expect(readdirSync(join(state, 'merging'))).toEqual([]);
});

test('merge hands a refused message back to the agent, or skips the hooks if it is told to', async () => {
  const { inWorktree, merge, resume, cli, write, sh } = landingProject();
  write({ '.git/hooks/commit-msg': script('grep -q "^feat: " "$1"') });
  const [first, second] = [
    await inWorktree({ 'b.txt': 'b\n' }, { strict: true }),
    await inWorktree({ 'c.txt': 'c\n' }),
  ];
  expect(describeMerge(await merge(first))[0]).toMatch(/a hook of the project refuses .*--no-hooks/);

  const restate = (agent) => agent.stop('COMMIT MESSAGE:\n```\nfeat: add b\n```\nSTATUS: done');
  await merge(first, { resolve: (request) => resume(request.resume, restate) });
  expect(sh('git log -1 --format=%s')).toBe('feat: add b');
  expect((await cli(['merge', second.runId, '--no-hooks'])).exitCode).toBe(0);
});

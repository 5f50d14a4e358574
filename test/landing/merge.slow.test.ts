import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MASKED } from '../../src/core/mask.js';
import { superviseRequest } from '../../src/run/supervise.js';
import { serveHere } from '../mcp/support.js';
import { openState } from '../release/state.js';
import { cliPath } from '../support/cli.js';
import { fakeAgent } from '../support/fake-agent.js';
import { inTerminal } from '../support/person.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { landingProject, lines, writing } from './support.js';

test('merge makes one commit with the task, and leaves staged, unstaged and untracked work uncommitted', async () => {
  const { run, cli, sh, write, read, project, env } = landingProject({ 'gone.txt': 'x\n' });
  const changes = { 'a.txt': lines({ 1: 'agent' }), 'é "b".sh': '#!/bin/sh\n', 'gone.txt': null };
  const script = async (agent) => {
    await agent.edit(changes);
    sh(`chmod +x ${agent.workspace}/*.sh`);
    await agent.stop();
  };
  const { runId, nextStep } = await run(script, { worktree: true, trials: true });
  write({ 'a.txt': lines({ 5: 'staged' }), 'mine.txt': 'mine\n' });
  sh('git add a.txt');
  write({ 'a.txt': lines({ 5: 'staged', 9: 'unstaged' }) });
  expect(nextStep).toBe(`chaperone merge ${runId}`);
  expect((await cli(['list'])).stdout).toMatch(/unproven +3 files \+2 -2 +ready.*\nNext step: chaperone merge /);
  const terminal = inTerminal({ project, env }, ['diff']);
  expect(await terminal.exitCode()).toBe(0);
  expect(terminal.inColor()).toMatch(/\[31m-1\s+.\[32m\+agent/);

  expect(await cli(['merge'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Merged run') });

  expect(sh('git log -1 --format=%an%n%B')).toMatch(/^Test\nDo the task\n\nChaperone-Run: /);
  expect(sh('git show HEAD:a.txt')).toBe(lines({ 1: 'agent' }).trim());
  expect(sh('git show :a.txt')).toBe(lines({ 1: 'agent', 5: 'staged' }).trim());
  expect(read('a.txt')).toBe(lines({ 1: 'agent', 5: 'staged', 9: 'unstaged' }));
  expect(sh('git status --porcelain; ./é*')).toBe('MM a.txt\n?? mine.txt');
  expect(JSON.parse(String((await cli(['list', '--json'])).stdout))).toMatchObject([{ merge: 'merged' }]);
  expect((await cli(['merge'])).stdout).toContain('already merged');
});

test('a conflict or a failure is exit 1 and changes nothing, and a run that did not pass needs --force', async () => {
  const { inWorktree, cli, commit, standing, sh } = landingProject();
  const conflicting = await inWorktree({ 'a.txt': lines({ 5: 'agent' }) });
  const failing = await inWorktree({ 'b.txt': 'b\n' }, { verify: 'test ! -e c.txt' });
  const failed = await inWorktree({ 'd.txt': 'd\n' }, { verify: 'false', fixRounds: 0 });
  commit({ 'a.txt': lines({ 5: 'user' }), 'c.txt': 'c\n' });
  const before = standing();

  const { exitCode, stdout } = await cli(['merge', conflicting.runId, failing.runId]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/conflicts with main in:\n {2}a.txt\n.*--resolve\n.*fail the checks together/);
  expect(await cli(['merge', failed.runId])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--force') });
  expect(standing()).toBe(before);
  await cli(['merge', failed.runId, '--force']);
  expect(sh('git log -1 --format=%B')).toContain('FAIL (checks_failed), merged by force');
});

test('whatever is uncommitted and in the way is named, and is kept', async () => {
  const { inWorktree, merge, write, standing, read, sh } = landingProject();
  const run = await inWorktree({ 'a.txt': lines({ 1: 'agent' }), 'new/b.txt': 'b\n' });
  const cases = {
    'an edit of the same line': { 'a.txt': lines({ 1: 'mine' }) },
    'an untracked file': { 'new/b.txt': 'mine\n' },
    'a file where a folder is needed': { new: 'mine\n' },
    'a folder where a file is needed': { 'new/b.txt/c': 'mine\n' },
    'an ignored file': { 'new/b.txt': 'mine\n', '.git/info/exclude': 'new\n' },
  };
  for (const [name, mine] of Object.entries(cases)) {
    const [[file, content]] = Object.entries(mine);
    write(mine);
    const before = standing();
    expect(await merge(run), name).toMatchObject({ outcome: 'in_the_way', files: [file] });
    expect([standing(), read(file)], name).toEqual([before, content]);
    sh('git checkout -q a.txt; rm -rf new');
  }
});

test("the checks of a merged tree get no cloud key of Claude Code's, and what they print of .env is masked", async () => {
  const { inWorktree, merge, commit, write, home, env } = landingProject({ '.gitignore': '.env\n' });
  const verify = 'test ! -e c.txt || { echo "key=[$AWS_SECRET_ACCESS_KEY]"; cut -d= -f2 .env; false; }';
  const run = await inWorktree({ 'b.txt': 'b\n' }, { verify });
  commit({ 'c.txt': 'c\n' });
  write({ '.env': 'DB_PASSWORD=opens-the-database\n' });
  writeFiles(home, { '.claude/settings.json': '{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}' });
  env.AWS_SECRET_ACCESS_KEY = 'made-up-for-this-test';
  expect((await merge(run)).failures[0].outputTail.trim()).toBe(`key=[]\n${MASKED}`);
});

test('a file can become a folder, and a folder a file', async () => {
  const { run, merge, sh } = landingProject({ 'b/c': 'c\n' });
  const swap = async (agent) => {
    await agent.edit({ 'a.txt': null, 'b/c': null });
    sh(`rmdir ${agent.workspace}/b`);
    await writing({ 'a.txt/d': 'd\n', b: 'b\n' })(agent);
  };
  await merge(await run(swap, { worktree: true }));
  expect(sh('git status --porcelain; cat a.txt/d b')).toBe('d\nb');
});

test('a follow-up reaches the same conversation, and merges onto what the first run merged', async () => {
  const { inWorktree, merge, resume, cli, sh } = landingProject();
  const first = await inWorktree({ 'a.txt': lines({ 1: 'x' }) });
  await merge(first);
  expect((await cli(['send', 'Rename x'])).stderr).toContain(`chaperone resume ${first.runId} -m 'Rename x'`);
  let briefing = {};
  const script = (agent) => {
    briefing = agent.briefing;
    return writing({ 'a.txt': lines({ 1: 'y' }) })(agent);
  };
  const second = await resume(first.runId, script, { message: 'Rename x' });
  expect(briefing).toMatchObject({ sessionId: first.sessionId, prompt: expect.stringContaining('Rename x') });
  expect(await merge(second)).toMatchObject({ outcome: 'merged', rechecked: false });
  expect(sh('git log --format=%s; head -1 a.txt')).toBe('Rename x\nDo the task\nstart\ny');
});

test('with resolve, a failure of the merged tree goes to the agent, and its new run is merged', async () => {
  const { inWorktree, merge, resume, commit, sh } = landingProject({ name: 'old\n' });
  const run = await inWorktree({ use: 'old\n' }, { verify: 'diff name use' });
  commit({ name: 'new\n' });
  const mend = (agent) => writing(agent.briefing.prompt.includes('< new') ? { use: 'new\n' } : {})(agent);
  const merged = await merge(run, { resolve: (request) => resume(request.resume, mend) });
  expect(merged).toMatchObject({ outcome: 'merged', runId: expect.not.stringMatching(run.runId) });
  expect(sh('git show --format= --name-only; cat use')).toBe('use\nnew');
});

test('on the merged tree, a test is excused only if it failed before the work', async () => {
  const check = `import fs from 'node:fs';
import test from 'node:test';
test('old', () => fs.accessSync('never'));
test('readme', () => fs.accessSync('README.md'));
`;
  const { inWorktree, merge, commit, sh } = landingProject({ 'a.test.mjs': check });
  const flags = { verify: 'node --test', allowFailing: '*', trials: true };
  const [first, second] = [await inWorktree({ 'b.txt': 'b\n' }, flags), await inWorktree({ 'c.txt': 'c\n' }, flags)];
  commit({ 'd.txt': 'd\n' });
  expect(await merge(first)).toMatchObject({ outcome: 'merged', rechecked: true });
  expect(sh('git log -1 --format=%B')).toContain(`Chaperone-Evidence: ${first.evidence.level}`);
  sh('git rm -q README.md; git commit -qm gone');
  expect(await merge(second)).toMatchObject({ outcome: 'checks_failed' });
});

test('a project in a subfolder merges through its rules for line ends and its filters', async () => {
  const attributes = '*.bat text eol=crlf\n*.up filter=up\n';
  const { project, sh, merge, read, env } = landingProject({ '.gitattributes': attributes, 'app/keep': '' });
  sh("git config filter.up.clean 'tr a-z A-Z'; git config filter.up.smudge 'tr A-Z a-z'");
  const request = {
    task: 'x',
    project: join(project, 'app'),
    flags: { verify: 'true', worktree: true, trials: false },
  };
  const configureAgent = fakeAgent(writing({ 'a.bat': 'one\r\ntwo\r\n', 'b.up': 'low\n' }));
  await merge(await superviseRequest(request, { env, configureAgent }));
  expect(sh('git show HEAD:app/a.bat HEAD:app/b.up; git status --porcelain')).toBe('one\ntwo\nLOW');
  expect(read('app/a.bat') + read('app/b.up')).toBe('one\r\ntwo\r\nlow\n');
});

test('a worktree has the submodules, and is listed with its project', async () => {
  const { inWorktree, sh, merge, cli, env } = landingProject();
  const library = tempDir({ 'lib.txt': 'lib\n' });
  sh(`cd ${library}; git init -q; git add -A; git commit -qm lib`);
  sh(`git -c protocol.file.allow=always submodule add -q ${library} lib; git commit -qm sub; rm -rf ${library}/.git`);
  const config = sh('cat .git/config');
  const run = await inWorktree({ 'b.txt': 'b\n' }, { verify: 'cat lib/lib.txt' });
  expect(run).toMatchObject({ verdict: 'PASS', warnings: [] });
  expect(sh('cat .git/config')).toBe(config);
  expect(await merge(run)).toMatchObject({ outcome: 'merged' });
  await expect(merge(await inWorktree({ 'lib/lib.txt': 'x\n' }))).rejects.toThrow('the submodule lib');
  expect((await cli(['clean', run.runId])).stdout).toMatch(/^removed/);

  const linked = join(tempDir(), 'linked');
  sh(`git worktree add -q ${linked}`);
  const request = { task: 'x', project: linked, flags: { verify: 'true', trials: false } };
  const inside = await superviseRequest(request, { env, configureAgent: fakeAgent(writing({})) });
  expect((await cli(['list'])).stdout).toContain(inside.runId);
});

test('an old git is named, where it cannot combine the changes', async () => {
  const { inWorktree, commit, cli, env } = landingProject();
  await inWorktree({ 'b.txt': 'b\n' });
  commit({ 'c.txt': 'c\n' });
  const git = `#!/bin/sh\ncase "$*" in *version) echo git version 2.34.1;; *) PATH=${env.PATH} exec git "$@";; esac\n`;
  const { stderr } = await cli(['merge'], { PATH: `${tempDir({ git })}:${env.PATH}` });
  expect(stderr).toContain('needs git 2.39 or newer, and this is git 2.34');
});

test('no process of a run can merge, undo or clean, even with its environment cleared', async () => {
  const { inWorktree, run, home, env, project } = landingProject();
  const { runId } = await inWorktree({ 'b.txt': 'b\n' });
  const answers = [];
  const script = async (agent) => {
    for (const name of ['merge', 'undo', 'clean', 'allow']) answers.push((await agent.bash(`chaperone ${name}`)).kind);
    await agent.stop();
  };
  const command = `${process.execPath} ${cliPath} -C ${project}`;
  const tries = `${command} undo ${runId}; ${command} clean; env -i HOME=${home} PATH=${env.PATH} ${command} merge ${runId}`;
  const result = await run(script, { worktree: true, maxDenials: 9, verify: `${tries}; true` });
  expect(answers).toEqual(['deny', 'deny', 'deny', 'deny']);
  expect(result.checks[0].outputTail.match(/only a person/g)).toHaveLength(3);
  expect(existsSync(join(project, 'b.txt'))).toBe(false);
});

test('over MCP the diff is read in pages, and merging needs --allow-merge and the terms of the server', async () => {
  const place = landingProject();
  const { runId } = await place.inWorktree({ 'b.txt': 'line\n'.repeat(5000) });
  const lax = await place.inWorktree({ 'c.txt': 'c\n' }, { verify: ':' });
  const flags = { verify: 'true' };
  const plain = await serveHere(place, { flags });
  expect(plain.tools.map(({ name }) => name)).not.toContain('merge_run');
  const page = await plain.call('get_diff', { runId });
  const rest = await plain.call('get_diff', { runId, offset: page.nextOffset });
  expect(`${page.patch}${rest.patch}`.trimEnd()).toBe((await place.cli(['diff', runId])).stdout);

  const server = await serveHere(place, { flags, allowMerge: true });
  expect(await server.refusal('merge_run', { runId: lax.runId })).toContain("this server's policy and checks");
  expect(await server.refusal('follow_up_run', { runId: lax.runId, message: 'x' })).toContain('policy and checks');
  expect(await server.call('merge_run', { runId })).toMatchObject({ outcome: 'merged' });
});

test('the runs that the release stored are shown, merged and undone from their patches', async () => {
  const { cli, runs, stored } = openState();
  expect((await cli(['diff', runs.worktree])).stdout).toBe(stored('worktree', 'changes.patch').trimEnd());
  expect((await cli(['diff', runs.worktree, '--stat'])).stdout).toMatch(/\+1 -\d\nFiles changed: 1 file/);
  await cli(['watchdog']);
  const merged = await cli(['merge', runs.worktree]);
  expect(merged.stdout, String(merged.stderr)).toContain('Merged run');
  const undone = await cli(['undo', runs.passed]);
  expect(undone.stdout, String(undone.stderr)).toContain('Put 1 file back');
});

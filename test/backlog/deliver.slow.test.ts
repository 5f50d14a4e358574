import { expect, onTestFinished, test, vi } from 'vitest';
import { askBacklog } from '../../src/backlog/ask.js';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import { diffBacklog, mergeBacklog, openPullRequest } from '../../src/index.js';
import { landingProject, writing } from '../landing/support.js';
import { commitFile, hostOn } from '../pull-request/support.js';
import { chaperone } from '../support/cli.js';
import { sh } from '../support/repository.js';
import { backlogOf } from './stand-in.js';

async function finished(list: string, files = {}) {
  const { project, env, request, executor } = await backlogOf(list, { jobs: 1, rehearsal: false }, files);
  const folder = await createBacklog(request, env);
  const result = await coordinate(folder, { env, executor });
  const git = (script: string) => sh(project, script);
  return {
    ...{ project, env, git, result },
    /** The function that it gives carries the request out. */
    async ask(wish) {
      const { reopened } = await askBacklog(folder, wish, { env });
      return () => coordinate(reopened, { env, executor });
    },
    here: { cwd: project, env },
    onNight: (script: string) => git(`git switch -q night; ${script}; git switch -q -`),
    standing: () => git('git rev-parse HEAD night; git status --porcelain; git diff HEAD'),
  };
}

test('diff shows the branch or a task, without secrets, and says what it cannot show', async () => {
  const { here, onNight, git } = await finished('- [ ] one\n- [ ] two\n- [x] three', { '.gitignore': '.env\n' });
  const paths = async (task?: string) => (await diffBacklog({ ...here, task })).changes.files.map(({ path }) => path);
  expect([await paths(), await paths('2')]).toEqual([['one', 'two'], ['two']]);
  await expect(paths('9')).rejects.toThrow(/has no task "9". `chaperone backlog report \w+` lists/);
  await expect(paths('3')).rejects.toThrow('task 3 is not on the branch (done)');
  expect((await chaperone(['backlog', 'diff'], here)).stdout).toBe(git('git diff main night'));

  onNight('echo API_KEY=k8Jq2mZp9Xw4Lr7T > .env; cp .env copy; git add copy; git commit -qm copy');
  const { patch, warnings } = await diffBacklog(here);
  expect(patch).toMatch(/^\+API_KEY=(?!k8Jq)/m);
  expect(warnings).toEqual([expect.stringContaining('masked')]);
});

test('diff shows the last run of a task that is not on the branch', async () => {
  const { project, env, run: supervise } = landingProject();
  const { request } = await backlogOf('- [ ] one', { project, attempts: 1, rehearsal: false });
  async function run({ runId }, { onProgress }) {
    const result = await supervise(
      writing({ one: 'half done' }),
      { worktree: true, verify: 'false', fixRounds: 0 },
      { runId },
    );
    onProgress({ doing: 'working', usage: result.usage, held: [] });
    return { kind: 'ended', result, work: null, resetAt: null };
  }
  await coordinate(await createBacklog(request, env), { env, executor: { run, release: async () => {} } });
  expect(await diffBacklog({ cwd: project, env, task: '1' })).toMatchObject({
    patch: expect.stringContaining('+half done'),
    warnings: [expect.stringMatching(/^Task 1 is not on the branch \(failed\). This is the diff of its run \w+/)],
  });
});

test('merge fast-forwards without checks, carries uncommitted work along, and does so once', async () => {
  const { here, git } = await finished('- [ ] one\n- [ ] two');
  git('echo mine > README.md; echo other > one');
  expect(await mergeBacklog(here)).toMatchObject({ outcome: 'in_the_way', files: ['one'] });
  git('rm one');
  const [first, second] = git('git rev-parse night^ night').split('\n');
  expect(await mergeBacklog(here)).toMatchObject({
    outcome: 'merged',
    rechecked: false,
    commits: [
      { commit: first, task: '1' },
      { commit: second, task: '2' },
    ],
  });
  expect(git('git rev-parse HEAD; git status --porcelain; cat two')).toBe(`${second}\n M README.md\ntwo`);
  expect(await mergeBacklog(here)).toMatchObject({ outcome: 'already_merged' });
  git('git switch -q night');
  await expect(mergeBacklog(here)).rejects.toThrow("the backlog's own branch");
});

test('on a branch that has moved, merge checks again, and a setback changes nothing', async () => {
  const { here, git, onNight, standing, result } = await finished('- [ ] left\n- [ ] two', { 'package.json': '{}' });
  onNight(`echo '{"dependencies":{"a":"1"}}' > package.json; git commit -qam Depend; ${commitFile('mine')}`);
  const nextStep = `chaperone backlog update --backlog ${result.backlogId}`;
  for (const [file, outcome] of [
    ['right', 'checks_failed'],
    ['two', 'conflict'],
  ]) {
    git(`echo other > ${file}; git add .; git commit -qm other`);
    const before = standing();
    expect(await mergeBacklog(here)).toMatchObject({ outcome, nextStep });
    expect(standing()).toBe(before);
    git('git reset -q --hard HEAD^');
  }
  git(commitFile('later'));
  expect(await mergeBacklog(here)).toMatchObject({
    outcome: 'merged',
    rechecked: true,
    commits: [{ task: '1' }, { task: '2' }, { task: null }, { task: null }],
    warnings: [expect.stringContaining('dependencies have changed in package.json')],
  });
  expect(git('git log --format=%s -5')).toBe('Add mine\nDepend\ntwo\nleft\nAdd later');
  expect(await mergeBacklog(here)).toMatchObject({ outcome: 'already_merged' });
  git('git reset -q --soft HEAD~4; git commit -qm Squashed');
  expect(await mergeBacklog(here)).toMatchObject({ outcome: 'already_merged' });
});

test("pr follows a drop, keeps a person's commits, and says how to keep those of others", async () => {
  const { here, project, env, git, onNight, ask } = await finished('- [ ] one\n- [ ] two');
  const { bare, github, asColleague } = hostOn(project, env);
  const { stdout } = await chaperone(['backlog', 'pr', '--draft'], here);
  expect(stdout).toBe(
    'Pushed night to origin, and opened a pull request into main: https://github.com/team/app/pull/1',
  );
  expect(github().pulls).toMatchObject([{ title: 'one, and 1 more task', isDraft: true }]);

  asColleague('night', commitFile('theirs'));
  onNight(commitFile('mine'));
  const carryOut = await ask({ kind: 'drop', tasks: ['2'] });
  for (const command of [openPullRequest, mergeBacklog])
    await expect(command(here)).rejects.toThrow('has not reached night');
  await carryOut();
  const { message } = await openPullRequest(here).catch((error) => error);
  git(/run `(git switch .*?)`/.exec(message)[1]);
  expect(await openPullRequest(here)).toMatchObject({ outcome: 'updated', commit: sh(bare, 'git rev-parse night') });
  expect(github().pulls[0].body).toMatch(
    /\*\*one\*\* \(\w{12}\)\n {2}- Proven[\s\S]*Other commits\n\n- Add mine.*\n- Add theirs.*\n\n### Left out\n\n- \*\*two\*\*: dropped/,
  );
  expect(sh(bare, 'git log --format=%s main..night')).toBe('Add theirs\nAdd mine\none');

  onNight('echo API_KEY=k8Jq2mZp9Xw4Lr7T > .env; cp .env copy; git add copy; git commit -qm copy');
  await expect(openPullRequest(here)).rejects.toThrow('copy holds the value of API_KEY from .env');
  git('git branch -f night night^');
  // Here gh knows of no merge, as on another host.
  asColleague('main', 'git merge -q --squash origin/night >/dev/null; git commit -qm Squashed');
  expect(await openPullRequest(here)).toMatchObject({ outcome: 'already_merged' });
  git('git branch -f night main');
  await expect(openPullRequest(here)).rejects.toThrow(/rewrit/);
});

test('with no task on the branch there is nothing to deliver, and a run may deliver nothing', async () => {
  const { here } = await finished('- [x] one');
  await expect(openPullRequest(here)).rejects.toThrow('no task is on night');
  expect(await mergeBacklog(here)).toMatchObject({ outcome: 'no_changes' });
  vi.stubEnv('CHAPERONE_RUN_ID', 'abc');
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(openPullRequest(here)).rejects.toThrow('only a person');
  await expect(mergeBacklog(here)).rejects.toThrow('only a person');
});

// Any branch is delivered here, so that no test needs a backlog or a run.
import { expect, test } from 'vitest';
import { deliver } from '../../src/pull-request/deliver.js';
import { chooseRemotes } from '../../src/pull-request/remotes.js';
import { openRepository } from '../../src/workspace/branches.js';
import { bareEnvironment } from '../support/cli.js';
import { repositoryWith, sh } from '../support/repository.js';
import { addRemote, commitFile, hostOn } from './support.js';

async function branchToDeliver(address?: string) {
  const [project, env] = [repositoryWith({ 'README.md': '' }), bareEnvironment()];
  const hosted = hostOn(project, env, address);
  const git = (script: string) => sh(project, script);
  git(`git switch -qc night; ${commitFile('one')}; ${commitFile('two')}`);
  const repository = await openRepository(project, env);
  function pr(wishes = {}, text = {}) {
    const [base, commit] = git('git merge-base main night; git rev-parse night').split('\n');
    const work = { base, commit, title: '-Title', body: 'Body', secrets: [], warnings: [], ...text };
    const prepare = async () => work;
    const delivery = { branch: 'night', baseBranch: 'main', prepare, adviseOn: () => 'Keep', afterSquash: 'Update' };
    return deliver(delivery, wishes, { repository, host: { env } });
  }
  return { ...hosted, project, repository, git, pr, pushed: () => sh(hosted.bare, 'git log --format=%s main..night') };
}

test("a second call replaces Chaperone's own commits, and those of others only once the branch has them", async () => {
  const { pr, git, pushed, asColleague, remoteRefs, github } = await branchToDeliver();
  expect(await pr()).toMatchObject({ outcome: 'opened', url: 'https://github.com/team/app/pull/1', base: 'main' });
  git('git reset -q --hard HEAD^');
  expect(await pr({ draft: true }, { title: 'New', body: 'Less' })).toMatchObject({ outcome: 'updated' });
  expect(pushed()).toBe('Add one');
  expect(github().pulls).toMatchObject([{ title: 'New', body: expect.stringContaining('Less'), isDraft: true }]);

  const theirs = asColleague('night', commitFile('theirs'));
  // A fetch moves the remote-tracking branch, on which git's own lease relies.
  git(`git fetch -q; git reset -q --hard main; ${commitFile('three')}`);
  const refs = remoteRefs();
  await expect(pr()).rejects.toThrow(`${theirs.slice(0, 12)} Test: Add theirs\nKeep`);
  expect(remoteRefs()).toBe(refs);
  git(`git cherry-pick ${theirs}`);
  await pr();
  expect(pushed()).toBe('Add theirs\nAdd three');
});

test("a colleague's amendment of a task's commit is theirs, but a task that the user pushed by hand is replaced", async () => {
  const { pr, git, pushed, asColleague } = await branchToDeliver();
  git("git commit -q --amend -m two -m 'Chaperone-Run: a1'; git push -q origin night; git reset -q --hard HEAD^");
  await pr();
  expect(pushed()).toBe('Add one');
  asColleague('night', "echo '  one' > one; git commit -qa --amend -m one -m 'Chaperone-Run: a2'");
  await expect(pr()).rejects.toThrow('Chaperone did not push');
});

test('a merge of the base by "Update branch" is replaced once the branch lies on that base', async () => {
  const { pr, git, pushed, asColleague } = await branchToDeliver();
  await pr();
  asColleague('main', commitFile('later'));
  asColleague('night', 'git merge -q --no-edit origin/main');
  git('git reset -q --hard HEAD^');
  await expect(pr()).rejects.toThrow(/pushed:\n.* Merge .*\nKeep/);
  git('git fetch -q origin main:main; git rebase -q main');
  await pr();
  expect(pushed()).toBe('Add one');
});

test('a refused push has its cause and a next step, and opens nothing', async () => {
  const { pr, git, bare, github, remoteRefs } = await branchToDeliver();
  const hook = (path: string, line: string) => git(`printf '#!/bin/sh\\n${line}\\n' > ${path}; chmod +x ${path}`);
  const refs = remoteRefs();
  hook('.git/hooks/pre-push', 'echo lint failed; exit 1');
  await expect(pr()).rejects.toThrow(/refused:\n {2}lint failed[\s\S]*--no-hooks/);
  hook(`${bare}/hooks/pre-receive`, 'echo sign your commits; exit 1');
  await expect(pr({ hooks: false })).rejects.toThrow(/sign your commits[\s\S]*Meet the remote's rule/);
  expect([remoteRefs(), github().pulls, git('git for-each-ref refs/chaperone')]).toEqual([refs, [], '']);
});

test('a push that comes between the look and the push is not overwritten', async () => {
  const { pr, git, bare, pushed } = await branchToDeliver();
  await pr();
  git(
    `${commitFile('three')}; git config remote.origin.receivepack 'git -C ${bare} branch -f night night^; git receive-pack'`,
  );
  await expect(pr()).rejects.toThrow('Someone has pushed to it just now');
  expect(pushed()).toBe('Add one');
});

test('commits that the user has not pushed are published only on request', async () => {
  const { pr, git, remoteRefs } = await branchToDeliver();
  git('git branch -f main night^');
  const refs = remoteRefs();
  await expect(pr()).rejects.toThrow(/1 commit that you have not pushed.*\n {2}\w+ Add one\n.*--with-unpushed/);
  await expect(pr({ base: 'nowhere' })).rejects.toThrow('origin has no branch "nowhere"');
  await expect(pr({ base: 'night' })).rejects.toThrow('the work is on night');
  await expect(pr({ remote: 'typo' })).rejects.toThrow('no remote named "typo". There are: origin.');
  expect(remoteRefs()).toBe(refs);
  git(`git branch -f main night~2; git switch -qc private main; ${commitFile('draft')}; git switch -q night
    git merge -q --no-edit private`);
  await expect(pr()).rejects.toThrow(/1 commit that you have not pushed.*\n {2}\w+ Add draft\n/);
  expect((await pr({ withUnpushed: true })).warnings).toEqual([expect.stringContaining('1 earlier commit')]);
});

test('a closed pull request gets a successor, and a merged one is not repeated', async () => {
  const { pr, git, onGitHub, asColleague } = await branchToDeliver();
  await pr();
  onGitHub(({ pulls }) => Object.assign(pulls[0], { state: 'CLOSED' }));
  const { commit, ...second } = await pr();
  expect(second).toMatchObject({ outcome: 'opened', warnings: [expect.stringContaining('pull/1 was closed')] });

  asColleague('main', 'git merge -q --squash origin/night >/dev/null; git commit -qm Squashed');
  onGitHub(({ pulls }) => Object.assign(pulls[1], { state: 'MERGED', headRefOid: commit }));
  expect(await pr()).toMatchObject({ outcome: 'already_merged', url: second.url });
  git(commitFile('three'));
  await expect(pr()).rejects.toThrow('would repeat its commits. Update');
  git('git fetch -q origin main:main; git rebase -q --onto main night^');
  expect(await pr()).toMatchObject({ outcome: 'opened', url: expect.stringMatching(/3$/) });
});

test('a squash is noticed after a colleague has added to the pull request and its branch is gone', async () => {
  const { pr, git, bare, onGitHub, asColleague, remoteRefs } = await branchToDeliver();
  await pr();
  const headRefOid = asColleague('night', commitFile('theirs'));
  asColleague('main', 'git merge -q --squash origin/night >/dev/null; git commit -qm Squashed');
  sh(bare, 'git update-ref refs/pull/1/head night; git branch -qD night');
  onGitHub(({ pulls }) => Object.assign(pulls[0], { state: 'MERGED', headRefOid }));
  const refs = remoteRefs();
  expect(await pr()).toMatchObject({ outcome: 'already_merged' });
  git(commitFile('three'));
  await expect(pr()).rejects.toThrow('would repeat its commits');
  expect(remoteRefs()).toBe(refs);
});

test('the pull request is found again in a repository that has moved to another owner', async () => {
  const { pr, onGitHub, github } = await branchToDeliver();
  await pr();
  const moved = { url: 'https://github.com/new/app/pull/1', headRepositoryOwner: { login: 'new' } };
  onGitHub(({ pulls }) => Object.assign(pulls[0], moved));
  expect(await pr({}, { title: 'New' })).toMatchObject({ outcome: 'updated', url: moved.url });
  expect(github().pulls).toMatchObject([{ title: 'New' }]);
});

test('no commit that the remote lacks may hold a secret, even one that a later commit removes', async () => {
  const { pr, git, project, remoteRefs } = await branchToDeliver();
  const secret = (name: string, file: string) => ({ name, value: `k8Jq2mZp${name}`, file: `${project}/${file}` });
  const secrets = [secret('API_KEY', '.env'), secret('TOKEN', '.env'), secret('TEST_KEY', 'test.env')];
  git(`echo k8Jq2mZpTEST_KEY > test.env; git add .; git commit -qm key -m 'Chaperone-Run: a1'
    echo k8Jq2mZpAPI_KEY > .env; git add .; git commit -qm oops
    git rm -q .env; git commit -qm 'Hide k8Jq2mZpTOKEN'; git branch -f main night`);
  const refs = remoteRefs();
  const { message } = await pr({ withUnpushed: true }, { secrets }).catch((error) => error);
  expect(message).toMatch(
    /pushed:\n.*message of commit \w+ holds the value of TOKEN.*\n.*\.env holds .* API_KEY.*\nTake/,
  );
  expect([message.includes('k8Jq'), remoteRefs()]).toEqual([false, refs]);
  await pr({ withUnpushed: true, notSecret: ['API_KEY', 'TOKEN'] }, { secrets });
  // What is published stops no later push.
  git(`echo more >> test.env; git commit -qam more`);
  expect(await pr({}, { secrets })).toMatchObject({ outcome: 'updated' });
});

test('a gh that fails stops the push, one that is not signed in does not, and a failure after it is finished later', async () => {
  const { pr, onGitHub, remoteRefs } = await branchToDeliver();
  const fail = (failures) => onGitHub((state) => Object.assign(state, { failures }));
  const refs = remoteRefs();
  fail({ 'pr list': { exitCode: 1, says: 'HTTP 401: Bad credentials' } });
  await expect(pr()).rejects.toThrow('nothing was pushed:\n  HTTP 401: Bad credentials');
  expect(remoteRefs()).toBe(refs);
  fail({ 'pr list': { exitCode: 4, says: 'To get started with GitHub CLI, please run:  gh auth login' } });
  expect(await pr()).toMatchObject({ outcome: 'pushed', warnings: [expect.stringContaining('gh auth login')] });
  fail({ 'pr create': { exitCode: 1, says: 'Draft pull requests are not supported' } });
  await expect(pr({ draft: true })).rejects.toThrow(
    'night is pushed, but gh could not open the pull request:\n  Draft',
  );
  fail({});
  expect(await pr()).toMatchObject({ outcome: 'opened' });
});

test('gh is not sent to a host that it does not know', async () => {
  const { pr, onGitHub, github } = await branchToDeliver('https://git.example.invalid/team/app');
  onGitHub(({ failures }) => Object.assign(failures, { 'auth status': { exitCode: 1, says: 'not logged in' } }));
  expect(await pr()).toMatchObject({ outcome: 'pushed', url: null, title: '-Title', body: 'Body' });
  expect(github().calls).toEqual(['auth status']);
});

test("from a fork behind an ssh alias, the pull request goes upstream, past a stranger's branch of the same name", async () => {
  const { pr, git, project, github, onGitHub, pushed } = await branchToDeliver('git@work-alias:me/app.git');
  const upstream = addRemote(project, 'upstream', 'ssh://git@github.com:22/team/app');
  git('git branch -qu upstream/main main');
  onGitHub(({ pulls }) =>
    pulls.push({ head: 'night', state: 'OPEN', isCrossRepository: true, headRepositoryOwner: { login: 'stranger' } }),
  );
  expect(await pr()).toMatchObject({ outcome: 'opened', remote: 'origin', url: 'https://github.com/team/app/pull/2' });
  expect(github().pulls[1].headRepositoryOwner).toEqual({ login: 'me' });
  expect([pushed(), sh(upstream, 'git branch --list night')]).toEqual(['Add two\nAdd one', '']);
});

test("git's settings choose the remotes", async () => {
  const project = repositoryWith({ 'README.md': '' });
  const repository = await openRepository(project, bareEnvironment());
  async function after(script: string) {
    sh(project, script);
    const { head, base } = await chooseRemotes(repository, { branch: 'night', baseBranch: 'main', remote: undefined });
    return `${head.name} ${base.name}`;
  }
  await expect(after('')).rejects.toThrow('git remote add origin URL');
  expect(await after('git remote add a /a')).toBe('a a');
  await expect(after('git remote add b /b; git remote add c /c')).rejects.toThrow('--remote: a, b, c');
  expect(await after('git config branch.main.remote b')).toBe('b b');
  expect(await after('git config remote.pushDefault c')).toBe('c b');
  expect(await after('git config branch.night.pushRemote a; git config remote.c.gh-resolved base')).toBe('a c');
});

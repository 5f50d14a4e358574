import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { footprintOf } from '../../src/claude/sandbox/footprint.js';
import { loadPolicy } from '../../src/policy/load.js';
import { sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { sandboxed } from './support.js';

const SECRET = 'made-up-secret';

test('commands write the project, the temp folder and the caches, and nothing else', async () => {
  const other = tempDir({ 'note.txt': 'of another program' });
  const box = await sandboxed({
    committed: { 'package.json': '{}' },
    files: { 'home/.bashrc': '', 'home/tools/bin/tool': '', 'home/tools/data': '' },
    terms: ({ home, env }) => ({
      settings: { allowWrite: [`${home}/tools`] },
      env: { ...env, PATH: `${env.PATH}:${home}/tools/bin` },
    }),
  });
  const open = [
    'touch new',
    'touch /tmp/a && test -e "$TMPDIR/a"',
    'touch ~/.npm/a',
    'touch ~/tools/data',
    'echo a > /dev/stderr',
  ];
  const closed = [
    'echo a >> ~/.bashrc',
    'touch ~/tools/bin/new',
    'mv ~/tools/bin ~/tools/old',
    'touch /run/a',
    `ls ${other}`,
    'true < /dev/tty',
  ];
  expect(await box.succeeding([...open, ...closed])).toEqual(open);
  expect(await box.output('grep CapEff /proc/self/status; findmnt -no OPTIONS -T /usr')).toMatch(
    /CapEff:\s+0{16}\n(.*\n)*ro,/,
  );
  expect(existsSync(box.sandbox.locate('/tmp/a'))).toBe(true);
  expect(box.sandbox.locate(join(box.project, 'new'))).toBe(join(box.project, 'new'));

  await box.sandbox.close();
  expect(
    [box.sandbox.temp, join(box.project, '.claude'), join(box.project, '.codex'), join(box.state, 'sandbox')].filter(
      existsSync,
    ),
  ).toEqual([]);
});

test('secrets, the state and hidden folders cannot be read, unless a secret is opened', async () => {
  const secrets = [
    'project/.env',
    "project/a b/it's/[x].pem",
    'project/private/plan.txt',
    'home/.ssh/id_rsa',
    'home/.cargo/credentials.toml',
    'home/.claude.json',
    'home/.config/anthropic/credentials/default.json',
    'home/code/other/.env.local',
    'home/dotfiles/aws/credentials',
    'home/state/runs/journal',
    'home/exam/test.js',
    'home/key.json',
  ];
  const readable = [
    'project/.env.test',
    'project/.env.example',
    'project/node_modules/a/ca.pem',
    'project/sub/.env/pyvenv.cfg',
    'home/.kube/config',
  ];
  const box = await sandboxed({
    committed: { 'policy.yaml': 'extends: balanced\ndeny:\n  - read: private/**\n' },
    files: {
      ...Object.fromEntries([...secrets, ...readable].map((path) => [path, SECRET])),
      'home/.npmrc': `fund=false\n//packages.test/:_authToken=${SECRET}\n`,
    },
    terms({ project, home }) {
      symlinkSync(`${home}/dotfiles/aws`, `${home}/.aws`);
      return {
        policy: loadPolicy('policy.yaml', { cwd: project }),
        settings: { allowRead: [`${project}/.env.test`, `${home}/.kube/config`, `${home}/exam/test.js`] },
        hidden: [`${home}/exam`],
        agent: { hidden: [`${home}/key.json`], hiddenInTemp: [], needed: [], variables: {}, withheld: [] },
      };
    },
  });
  const found = await box.output(`cd ..; grep -RlI ${SECRET} home project 2>/dev/null; true`);
  expect(found.split('\n').sort()).toEqual(readable.toSorted());
  expect(await box.output('cat ~/.npmrc')).toBe('fund=false');
  expect(
    await box.succeeding([
      'mv "a b" c',
      'rm .env',
      'ln .env copy',
      'umount .env',
      'grep -q . /proc/1/root$PWD/.env',
      'unshare -Urm umount .env',
    ]),
  ).toEqual([]);

  // An editor saves by renaming, and a sign-in may come later.
  writeFiles(box.root, { 'project/draft': SECRET, 'home/.netrc': SECRET });
  renameSync(join(box.project, 'draft'), join(box.project, '.env'));
  expect(await box.succeeding(['grep -q . .env', 'grep -q . ~/.netrc'])).toEqual([]);
});

test('a policy that extends no preset still hides the usual secrets', async () => {
  const box = await sandboxed({
    files: { 'project/.env': SECRET, 'home/.ssh/id_rsa': SECRET, 'project/policy.yaml': 'allow: [npm test]\n' },
    terms: ({ project }) => ({ policy: loadPolicy('policy.yaml', { cwd: project }) }),
  });
  expect(await box.succeeding(['grep -q . .env', 'grep -q . ~/.ssh/id_rsa', 'touch README.md'])).toEqual([
    'touch README.md',
  ]);
});

test("the agent's keys stay hidden from a running command when their file is replaced", async () => {
  const box = await sandboxed({
    files: {
      'home/key.json': SECRET,
      'home/key.json.backup': SECRET,
      'home/note': 'plain',
      'home/.ssh/id_rsa': SECRET,
    },
    terms: ({ home }) => {
      symlinkSync('.ssh', join(home, 'link'));
      const keys = [join(home, 'key.json')];
      return { agent: { hidden: keys, replaced: keys, hiddenInTemp: [], needed: [], variables: {}, withheld: [] } };
    },
  });
  const waiting = 'touch started; until [ -e replaced ]; do sleep 0.02; done';
  const output = box.output(
    `${waiting}; { cat ~/key.json* ~/link/id_rsa ~/note; touch ~/new && echo wrote; } 2>/dev/null`,
  );
  await expect.poll(() => existsSync(join(box.project, 'started'))).toBe(true);
  writeFiles(box.home, { next: SECRET });
  renameSync(join(box.home, 'next'), join(box.home, 'key.json'));
  writeFiles(box.project, { replaced: '' });
  expect(await output).toBe('plain');
});

test('the sandbox opens although bubblewrap fails once, as it does when a file is replaced just as it covers it', async () => {
  const failOnce = 'case $* in *--chdir*) mkdir "$0.failed" 2>/dev/null && exit 1 ;; esac';
  const box = await sandboxed({
    files: { 'bin/bwrap': `#!/bin/sh\n${failOnce}\nexec ${sh('/', 'command -v bwrap')} "$@"\n` },
    terms: ({ root, env }) => ({ env: { ...env, PATH: `${root}/bin:${env.PATH}` } }),
  });
  expect([existsSync(join(box.root, 'bin/bwrap.failed')), await box.output('echo inside')]).toEqual([true, 'inside']);
});

test('git add -A takes no secret and fails on none, and a tracked secret shows only what git has', async () => {
  const box = await sandboxed({
    committed: { 'fixtures/test.key': 'fixture', '.env.local': 'blank' },
    files: { 'project/.env': SECRET, 'project/.env.local': SECRET, 'project/a b/[x].pem': SECRET },
  });
  expect(await box.output('cat fixtures/test.key .env.local')).toBe('fixtureblank');
  expect(await box.run('touch new && git add -A && git commit -qm work')).toMatchObject({
    exitCode: 0,
    outputTail: '',
  });
  expect(sh(box.project, 'git show --name-only --format= HEAD')).toBe('new');
  expect(readFileSync(join(box.project, '.env.local'), 'utf8')).toBe(SECRET);
});

test('protected files, and what steers git and Claude Code, cannot be changed or moved away', async () => {
  const box = await sandboxed({
    committed: {
      'ci/deep/check.sh': '',
      'ci/notes': '',
      'spec/a.js': '',
      'src/a.test.js': '',
      'src/a.js': '',
      'acceptance/run.sh': '',
    },
    terms: () => ({ protect: ['ci/deep/check.sh', 'spec', '**/*.test.js', 'acceptance/**'] }),
  });
  const closed = [
    'echo a > ci/deep/check.sh',
    'mv ci/deep ci/old',
    'mv ci old',
    'touch spec/new',
    'rm src/a.test.js',
    'touch acceptance/run.sh',
    'git config a.b c',
    'mv .git/hooks .git/old',
    'mv .git old',
    'touch .claude/settings.json',
    'rmdir .claude',
    'touch .codex/config.toml',
    'rmdir .codex',
    `mv ${box.root} /tmp/moved`,
  ];
  const open = [
    'git mv ci/notes notes',
    'touch src/a.js',
    'mkdir -p acceptance/artifacts/latest',
    'git switch -qc work',
  ];
  expect(await box.succeeding([...closed, ...open])).toEqual(open);
});

test('a worktree in the state folder can commit, and cannot change the checkout that it came from', async () => {
  const box = await sandboxed({
    files: { 'project/.env': SECRET },
    terms({ project, home }) {
      sh(project, `git worktree add -qb run ${home}/state/worktrees/run`);
      return { workspace: `${home}/state/worktrees/run` };
    },
  });
  const { project } = box;
  const closed = [
    `touch ${project}/README.md`,
    `grep -q . ${project}/.env`,
    'echo a > .git',
    'touch "$(git rev-parse --git-dir)/commondir"',
    `git -C ${project} symbolic-ref HEAD refs/heads/run`,
    'ls ../../sandbox',
  ];
  const open = ['touch new && git add -A && git commit -qm work'];
  expect(await box.succeeding([...closed, ...open])).toEqual(open);
  expect(sh(project, 'git log -1 --format=%s run')).toBe('work');
});

test('a project in a folder of its repository can commit, and cannot write the rest', async () => {
  const box = await sandboxed({
    committed: { 'app/a.js': '' },
    terms: ({ project }) => ({ workspace: `${project}/app`, project: `${project}/app` }),
  });
  const open = ['touch new && git add -A && git commit -qm work'];
  expect(await box.succeeding(['touch ../README.md', 'git config a.b c', ...open])).toEqual(open);
});

test('--allow-write opens the configuration of git', async () => {
  const box = await sandboxed({ terms: ({ project }) => ({ settings: { allowWrite: [`${project}/.git/config`] } }) });
  expect(await box.run('git remote add up ../up')).toMatchObject({ exitCode: 0 });
});

test("a copy is found at the project's path, without its secrets", async () => {
  const box = await sandboxed({ files: { 'project/sub/.env': SECRET } });
  const copy = join(box.state, 'copy');
  cpSync(box.project, copy, { recursive: true });
  expect(await box.output('touch made; pwd', copy)).toBe(box.project);
  expect([copy, box.project].map((folder) => existsSync(join(folder, 'made')))).toEqual([true, false]);
  expect(await box.succeeding(['grep -q . sub/.env', 'mv sub other'], copy)).toEqual([]);
});

test('a socket of a program outside is out of reach, unless it is opened', async () => {
  async function listen(path: string) {
    const server = createServer((socket) => socket.end());
    await once(server.listen(path), 'listening');
    onTestFinished(() => void server.close());
  }
  const box = await sandboxed({
    async terms({ home }) {
      for (const name of ['closed', 'open']) await listen(`${home}/${name}.sock`);
      return { settings: { allowWrite: [`${home}/open.sock`] } };
    },
  });
  const reach = (name: string) => `node -e 'net.connect(process.env.HOME + "/${name}.sock").resume()'`;
  expect(await box.succeeding([reach('closed'), reach('open')])).toEqual([reach('open')]);
  await listen(`${box.home}/later.sock`);
  await expect.poll(() => box.succeeding(['test -S ~/later.sock']), { interval: 250 }).toEqual([]);
});

test('secret-looking variables are gone unless they are named, and the keys to the model always', async () => {
  const secrets = {
    NPM_TOKEN: SECRET,
    PGPASSWORD: SECRET,
    DATABASE_URL: `postgres://a:${SECRET}@localhost/a`,
    MODEL: SECRET,
    TEST_API_KEY: SECRET,
  };
  const box = await sandboxed({
    terms: ({ env }) => ({
      env: { ...env, ...secrets, GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'a.b', GIT_CONFIG_VALUE_0: 'c' },
      settings: { allowEnv: ['TEST_API_KEY', 'MODEL'] },
      agent: { hidden: [], hiddenInTemp: [], needed: [], variables: {}, withheld: ['MODEL'] },
    }),
  });
  const found = await box.output(
    `cat /proc/*/environ 2>/dev/null | tr '\\0' '\\n' | grep ${SECRET} | sort -u; git config a.b`,
  );
  expect(found).toBe(`TEST_API_KEY=${SECRET}\nc`);
});

test('processes inside see none outside, cannot end the holder, and nothing runs once it is gone', async () => {
  const box = await sandboxed();
  expect(
    await box.succeeding([`test -e /proc/${process.pid}/status && grep -q node /proc/${process.pid}/status`]),
  ).toEqual([]);
  await box.run('kill -KILL 1; kill -TERM 1; kill -INT 1');
  expect(await box.succeeding(['true'])).toEqual(['true']);

  process.kill(box.sandbox.pid, 'SIGKILL');
  await box.sandbox.ended;
  expect((await box.run('touch after')).status).toBe('failed');
  expect(existsSync(join(box.project, 'after'))).toBe(false);
});

test.each(['ANTHROPIC_CONFIG_DIR', 'XDG_CONFIG_HOME'])('a sign-in that %s has moved is hidden too', async (name) => {
  const box = await sandboxed({
    files: { 'home/moved/anthropic/credentials/default.json': SECRET },
    terms({ project, home, env }) {
      const moved = { ...env, [name]: `${home}/moved${name === 'XDG_CONFIG_HOME' ? '' : '/anthropic'}` };
      return { agent: footprintOf({ claudeArg: [] }, { workspace: project, state: `${home}/state`, env: moved }) };
    },
  });
  expect(await box.succeeding(['ls ~/moved', 'cat ~/moved/anthropic/credentials/default.json'])).toEqual([
    'ls ~/moved',
  ]);
});

test('whichever agent works, a moved CODEX_HOME shows no sign-in and cannot be changed', async () => {
  const box = await sandboxed({
    files: { 'project/.home/auth.json': SECRET, 'project/.home/config.toml': '' },
    terms: ({ project, env }) => ({ env: { ...env, CODEX_HOME: join(project, '.home') } }),
  });
  const lines = ['cat .home/config.toml', 'echo a > .home/config.toml', `grep -q ${SECRET} .home/auth.json`];
  expect(await box.succeeding(lines)).toEqual(['cat .home/config.toml']);
});

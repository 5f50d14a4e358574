// A run in a subfolder keeps the terms of the repository.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createBacklog } from '../../src/backlog/create.js';
import { readBacklog } from '../../src/backlog/store.js';
import { loadSettings } from '../../src/config/settings.js';
import { settleTerms } from '../../src/mcp/terms.js';
import { superviseRequest } from '../../src/run/supervise.js';
import { initProject } from '../../src/setup/init.js';
import { globsInside } from '../../src/system/glob.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { type Actor, fakeAgent, fakeProject, running } from '../support/fake-agent.js';
import { tempDir } from '../support/temp.js';

const APP = { 'packages/app/index.js': '' };
const POLICY = `allow:
  - write: ['packages/**', 'docs/**']
  - read: '/**'
deny:
  - write: ['packages/app/migrations/**', 'src/**']
    except: 'packages/*/migrations/new.sql'
  - read: 'vault/**'
`;

test.each([
  ['**/*.snap', ['**/*.snap']],
  ['packages/*/test/**', ['test/**']],
  ['./packages/{app,lib}/a.js', ['a.js']],
  ['packages/', ['**']],
  ['**/app/x', ['**/app/x', 'x']],
  ['packages/lib/**', []],
  ['test/**', []],
  ['packages', []],
])('inside packages/app, %s stands for %j', (glob, inside) => {
  expect(globsInside(glob, 'packages/app')).toEqual(inside);
});

test("`policy check` in a subfolder uses the repository's settings", async () => {
  const p = fakeProject({ ...APP, 'chaperone.yaml': 'policy: strict\n' });
  const args = ['policy', 'check', '--', 'npm install left-pad'];
  const [here, balanced] = await Promise.all([
    chaperone(args, { cwd: join(p.project, 'packages/app'), env: p.env }),
    chaperone(args, { cwd: tempDir(), env: p.env }),
  ]);
  expect([here.exitCode === 0, balanced.exitCode === 0]).toEqual([false, true]);
  expect(here.stdout).toContain('strict');
});

test('the nearest file applies, and none above the repository', () => {
  const outer = tempDir({
    'chaperone.yaml': 'fixRounds: 9',
    'loose/a': '',
    'bare/.git/HEAD': '',
    'repo/.git/HEAD': '',
    'repo/chaperone.yaml': "fixRounds: 1\nsetup: make\nverify: make test\nprotect: [a, 'b/**', 'a/tests/**']",
    'repo/a/b/c': '',
    'repo/b/chaperone.yaml': 'fixRounds: 2',
  });
  const env = bareEnvironment();
  const settingsIn = (folder: string) => loadSettings({ project: join(outer, folder), env }).settings;
  expect(['repo/a/b', 'repo/b', 'bare', 'loose'].map((folder) => settingsIn(folder).fixRounds)).toEqual([1, 2, 3, 3]);
  const { protect, verify, setup } = settingsIn('repo/a');
  expect({ protect, verify, setup }).toEqual({ protect: ['**', 'tests/**'] });
});

test.each([
  ['policies/command_policy.yaml', {}, {}],
  ['ci/rules.yaml', { 'chaperone.yaml': 'policy: ci/rules.yaml' }, { worktree: true }],
])('the paths of %s start at its own folder, also after a resume', async (file, settings, flags) => {
  const p = fakeProject({ ...APP, ...settings, [file]: POLICY });
  const answers: string[][] = [];
  async function ask(agent: Actor) {
    const kindOf = async (tool: string, path: string) => {
      const { kind } = await agent.call(tool, { file_path: join(agent.workspace, path), content: '' });
      return `${kind} ${path}`;
    };
    answers.push([
      await kindOf('Write', 'migrations/1.sql'),
      await kindOf('Write', 'src/a.js'),
      await kindOf('Read', '../../vault/key'),
      await kindOf('Write', 'migrations/new.sql'),
      await kindOf('Write', '../../docs/a.md'),
    ]);
    await agent.stop();
  }
  const request = { task: 'x', project: join(p.project, 'packages/app') };
  const { runId } = await superviseRequest(
    { ...request, flags: { verify: 'true', sandbox: false, maxDenials: 9, onEscalate: 'defer', ...flags } },
    { env: p.env, configureAgent: fakeAgent(ask) },
  );
  await p.resume(runId, ask);
  const right = [
    'deny migrations/1.sql',
    'allow src/a.js',
    'deny ../../vault/key',
    'allow migrations/new.sql',
    'deny ../../docs/a.md',
  ];
  expect(answers).toEqual([right, right]);
});

test("with the repository's checks, the run works where they do, and its flags keep their meaning", async () => {
  const p = fakeProject({ ...APP, 'chaperone.yaml': 'verify: test -e packages/app/done\n' });
  let prompt = '';
  const flags = { sandbox: false, setup: 'touch ready', protect: 'index.js', artifacts: 'out' };
  const result = await superviseRequest(
    { task: 'x', project: join(p.project, 'packages/app'), flags },
    {
      env: p.env,
      configureAgent: fakeAgent(async (agent) => {
        prompt = agent.briefing.prompt;
        await running('echo 1 > packages/app/index.js', 'touch packages/app/done')(agent);
      }),
    },
  );
  expect(result).toMatchObject({ verdict: 'PASS', project: p.project, denials: [expect.anything()] });
  expect(result.warnings).toEqual([expect.stringContaining('To work in packages/app alone, give --verify')]);
  expect(prompt).toContain('given in the folder packages/app');
  for (const path of ['ready', 'out/result.json']) expect(existsSync(join(p.project, 'packages/app', path))).toBe(true);
});

test("a backlog in a subfolder has the repository's checks", async () => {
  const p = fakeProject({ ...APP, 'chaperone.yaml': 'verify: make test\n' });
  const list = {
    name: 'list.yaml',
    bytes: Buffer.from('tasks: [a, { task: b, verify: make own, protect: schema.sql }]'),
  };
  const request = { project: join(p.project, 'packages/app'), list, flags: { sandbox: false } };
  expect(readBacklog(await createBacklog(request, p.env)).started).toMatchObject({
    project: p.project,
    flags: { verify: ['make test'] },
    tasks: [{}, { settings: { verify: ['cd ./packages/app && make own'], protect: ['packages/app/schema.sql'] } }],
    introduction: expect.stringContaining('packages/app'),
  });
});

test('hidden tests keep their place, or the run does not start', async () => {
  const hidden = tempDir({ 'packages/app/spoiler': '' });
  const p = fakeProject({ ...APP, 'chaperone.yaml': `verify: make test\nhidden: ${hidden}\n` });
  const runWith = (flags: object) =>
    superviseRequest(
      { task: 'x', project: join(p.project, 'packages/app'), flags: { sandbox: false, fixRounds: 0, ...flags } },
      { env: p.env, configureAgent: fakeAgent(running('touch new')) },
    );
  expect((await runWith({ verify: 'test ! -e spoiler' })).summary).toContain('hidden test failed');
  await expect(runWith({ hidden })).rejects.toThrow('not clear where these tests belong');
});

test("the repository's wrapper counts as its checks, and an MCP server says where it was started", () => {
  const p = fakeProject({ ...APP, 'acceptance/run_allowed.sh': '#!/bin/sh\n' });
  const { request, policy } = settleTerms({ project: join(p.project, 'packages/app'), flags: {} }, p.env);
  expect([request.project, request.startedIn, policy.name]).toEqual([p.project, 'packages/app', 'command_policy']);
});

test("neither `init` nor an agent puts new terms in place of the repository's", async () => {
  const p = fakeProject({
    ...APP,
    'chaperone.yaml': 'fixRounds: 1\n',
    'policies/command_policy.yaml': 'extends: balanced\n',
  });
  const app = join(p.project, 'packages/app');
  await expect(initProject(app, { env: p.env })).rejects.toThrow('chaperone.yaml applies here already');
  const planted = await p.run(running('echo "policy: trusting" > packages/chaperone.yaml'));
  expect(planted.decisions.denied).toBe(1);
  p.sh('echo "verify: false" > packages/app/chaperone.yaml');
  await initProject(app, { env: p.env });
  expect(p.read('packages/app/policies/command_policy.yaml')).toContain(
    'extends: ../../../policies/command_policy.yaml',
  );
});

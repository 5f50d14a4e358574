import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from '../support/cli.js';
import { tempDir } from '../support/temp.js';
import { commitAll, git, readYaml, runAction, shallowClone } from './workflow.js';

/** Runs the action around a command that only writes down how it was called. */
async function callOf(inputs: Record<string, string>, workspace = tempDir(), base = '') {
  const actionPath = tempDir({
    'dist/cli.js': `require('fs').writeFileSync(__dirname + '/call', JSON.stringify([process.argv.slice(2), process.env]))`,
  });
  cpSync(join(repository, 'scripts'), join(actionPath, 'scripts'), { recursive: true });
  const outcome = await runAction({ workspace, inputs, base, actionPath });
  const call = join(actionPath, 'dist/call');
  const [args, env] = existsSync(call) ? JSON.parse(readFileSync(call, 'utf8')) : [];
  return { ...outcome, args, env, actionPath };
}

function aPullRequest() {
  const origin = tempDir({ 'file.txt': '' });
  git(origin, 'init', '--initial-branch=main');
  const base = commitAll(origin);
  git(origin, 'switch', '--create', 'topic');
  commitAll(origin);
  return { origin, base };
}

test('builds in its own folder, and is strict by default', async () => {
  const { args, log, actionPath } = await callOf({ task: 'Fix it' });
  expect(log).toContain(`npm ci in ${actionPath}`);
  const programs = ['claude', 'codex'].map((name) => `--${name}=${actionPath}/node_modules/.bin/${name}`);
  expect(args).toEqual(['run', ...programs, '--strict', '--', 'Fix it']);
});

test('every input arrives as the text that it is', async () => {
  const text = `--help "$(echo a)" \`echo b\` * \\n '`;
  const { args } = await callOf({
    task: `${text}\nsecond line`,
    'task-file': text,
    policy: text,
    timeout: '5m',
    'max-cost': '2',
    model: text,
    claude: text,
    codex: text,
    strict: 'false',
    verify: `npm test\r\n\n  ${text}\n`,
    args: '--fix-rounds=5\n--protect=a b/**',
  });
  expect(args).toEqual([
    'run',
    `--claude=${text}`,
    `--codex=${text}`,
    '--no-strict',
    '--max-cost=2',
    `--model=${text}`,
    `--policy=${text}`,
    '--timeout=5m',
    '--verify=npm test',
    `--verify=${text}`,
    `--file=${text}`,
    '--fix-rounds=5',
    '--protect=a b/**',
    '--',
    `${text}\nsecond line`,
  ]);
});

test('the sandbox and what is opened in it are inputs', async () => {
  const opened = {
    'allow-host': 'a.test\n*.b.test',
    'allow-port': '5432',
    'allow-write': 'a b',
    'allow-read': '.env',
    'allow-env': 'KEY',
  };
  const { args } = await callOf({ sandbox: 'true', ...opened });
  expect(args.slice(3)).toEqual([
    '--sandbox',
    '--strict',
    '--allow-env=KEY',
    '--allow-host=a.test',
    '--allow-host=*.b.test',
    '--allow-port=5432',
    '--allow-read=.env',
    '--allow-write=a b',
  ]);
});

test('no script holds an expression', () => {
  for (const { run } of readYaml('action.yml').runs.steps) expect(run).not.toContain('${{');
});

test("a shallow clone gets the pull request's base, and keeps no token", async () => {
  const { origin, base } = aPullRequest();
  const workspace = shallowClone(origin, 'topic');
  const { args, env } = await callOf({ task: 'x' }, workspace, base);
  expect(args).toContain(`--config-ref=${base}`);
  expect(git(workspace, 'cat-file', '-t', base)).toBe('commit');
  expect(JSON.stringify(env) + git(workspace, 'config', '--list')).not.toMatch(/the-job-token|authorization/i);
});

test.each(['main', 'origin/main'])("%s means origin's branch, and a full clone stays full", async (ref) => {
  const { origin, base } = aPullRequest();
  const workspace = tempDir();
  git(workspace, 'clone', origin, '.');
  git(workspace, 'switch', '--force-create', 'main', 'topic');
  expect((await callOf({ 'config-ref': ref }, workspace)).args).toContain(`--config-ref=${base}`);
  expect(git(workspace, 'rev-parse', '--is-shallow-repository')).toBe('false');
});

test.each([
  [{ strict: 'yes' }, 'strict must be true or false'],
  [{ strict: '' }, 'strict must be true or false'],
  [{ sandbox: 'on' }, 'sandbox must be true or false'],
  [{ 'config-ref': 'no-such-branch' }, 'config-ref could not be fetched'],
  [{ 'config-ref': 'main:other' }, 'config-ref could not be fetched'],
  [{ 'config-ref': '--all' }, 'config-ref could not be fetched'],
])('%j stops the action before a run starts', async (inputs, message) => {
  const { exitCode, log, args } = await callOf(inputs, shallowClone(aPullRequest().origin, 'topic'));
  expect({ exitCode, args }).toEqual({ exitCode: 2, args: undefined });
  expect(log).toContain(message);
});

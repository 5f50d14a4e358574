import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chooseAccount, findOverruledAuth } from '../../src/claude/account.js';
import { inheritable, withoutProviderKeys } from '../../src/claude/environment.js';
import { findBudgetBlocker, findHookBlockers } from '../../src/claude/settings/obstacles.js';
import { readUserSettings } from '../../src/claude/settings/read.js';
import { describeObstacle } from '../../src/core/obstacle.js';
import { bareEnvironment } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

const USER = 'home/.claude/settings.json';
const MANAGED = 'etc/managed-settings.json';
const DROP_IN = 'etc/managed-settings.d/10-team.json';

function machine(files) {
  const texts = Object.entries(files).map(([path, fields]) => [path, JSON.stringify(fields)]);
  const root = tempDir({ 'repo/app/a.txt': '', ...Object.fromEntries(texts) });
  const read = ({ folder = 'repo', env = {}, args = [] } = {}) =>
    readUserSettings({
      folder: join(root, folder),
      env: { HOME: join(root, 'home'), ...env },
      args,
      managedFolder: join(root, 'etc'),
    });
  return { root, read };
}

describe('which files count', () => {
  const named = (...paths) =>
    Object.fromEntries(paths.map((path) => [path, { model: path, permissions: { ask: [path] } }]));
  const [shared, local] = ['.claude/settings.json', '.claude/settings.local.json'];

  test('drop-ins win by their names, over the managed file and all others; lists add up', () => {
    const order = [USER, `repo/${shared}`, `repo/${local}`, MANAGED, DROP_IN, 'etc/managed-settings.d/20-last.json'];
    const ignored = ['etc/managed-settings.d/.hidden.json', 'etc/managed-settings.d/30.json.bak'];
    const { merged } = machine(named(...order, ...ignored)).read();
    expect(merged).toEqual({ model: order.at(-1), permissions: { ask: order } });
  });

  test("a subfolder and a worktree get the main checkout's local settings, and their own shared ones", () => {
    const { root, read } = machine(named(`repo/${shared}`, `repo/${local}`, `repo/app/${shared}`, `repo/app/${local}`));
    const commit = 'git -c user.name=T -c user.email=t@example.invalid commit -qm start';
    execFileSync('sh', ['-c', `git init -q && git add app && ${commit} && git worktree add -q ../tree`], {
      cwd: join(root, 'repo'),
      env: bareEnvironment(),
    });
    const inApp = [`repo/app/${shared}`, `repo/app/${local}`, `repo/${local}`];
    const rules = ['repo/app', 'tree/app', 'tree'].map((folder) => read({ folder }).merged.permissions.ask);
    expect(rules).toEqual([inApp, inApp, [`repo/${local}`]]);
  });

  test.each([[['--setting-sources=user']], [['--setting-sources', 'user']]])('%j keeps the managed ones', (args) => {
    const { merged } = machine(named(USER, `repo/${shared}`, MANAGED)).read({ args });
    expect(merged.permissions.ask).toEqual([USER, MANAGED]);
  });

  test("the settings' env wins over .claude.json, which wins over the environment", () => {
    const { read } = machine({ [USER]: { env: { A: 1 } }, 'home/.claude.json': { env: { A: 'state', B: 'state' } } });
    expect(read({ env: { A: 'own', B: 'own', C: 'own' } }).env).toMatchObject({ A: '1', B: 'state', C: 'own' });
  });

  test.each([
    [{}, false],
    [{ [USER]: { enabledPlugins: { 'guard@market': false } } }, false],
    [{ [USER]: { enabledPlugins: { 'guard@market': true } } }, true],
    [{ 'repo/.claude/skills/deploy/SKILL.md': {} }, true],
  ])('%j may bring hooks: %s', (files, may) => expect(machine(files).read().hasExtensions).toBe(may));
});

const sandbox = (network) => ({ sandbox: { enabled: true, network } });

test.each([
  [{ [DROP_IN]: { allowManagedHooksOnly: true } }, /10-team\.json sets allowManagedHooksOnly/],
  [{ [MANAGED]: { env: { CLAUDE_CODE_SAFE_MODE: 'true' } } }, /sets env\.CLAUDE_CODE_SAFE_MODE/],
  [{ [MANAGED]: { disableAllHooks: true }, [DROP_IN]: { disableAllHooks: false } }, /^$/],
  [{ [MANAGED]: { env: { CLAUDE_CODE_SIMPLE: '0' } } }, /^$/],
  [{ [USER]: { disableAllHooks: true, env: { CLAUDE_CODE_SIMPLE: '1' } } }, /^$/],
  [{ [USER]: { allowedHttpHookUrls: ['http://127.0.0.1:*'] }, [MANAGED]: { allowedHttpHookUrls: [] } }, /^$/],
  [{ [USER]: sandbox({ allowedDomains: [] }) }, /^$/],
  [{ [USER]: sandbox({ deniedDomains: ['127.0.0.1'] }) }, /deniedDomains in .*settings\.json/],
  [{ [MANAGED]: sandbox({ allowManagedDomainsOnly: true }) }, /allowManagedDomainsOnly/],
  [{ [MANAGED]: sandbox({ allowManagedDomainsOnly: true, allowedDomains: ['127.0.0.1'] }) }, /^$/],
])('what blocks the hooks in %j', (files, cause) => {
  expect(findHookBlockers(machine(files).read()).map(describeObstacle).join()).toMatch(cause);
});

test('only a managed status line keeps the cost from coming', () => {
  const statusLine = { type: 'command', command: 'date' };
  expect(findBudgetBlocker(machine({ [USER]: { statusLine } }).read())).toBeUndefined();
  expect(findBudgetBlocker(machine({ [DROP_IN]: { statusLine } }).read()).cause).toMatch(
    /10-team\.json sets statusLine/,
  );
});

describe('who pays', () => {
  const signedIn = { 'home/.claude.json': { oauthAccount: { accountUuid: 'a' } } };
  const [token, key] = [{ ANTHROPIC_AUTH_TOKEN: 't' }, { ANTHROPIC_API_KEY: 'k' }];

  test.each([
    [undefined, { [USER]: { env: { CLAUDE_CODE_USE_BEDROCK: '1' } } }, {}, /the provider/],
    [undefined, { [USER]: { env: token } }, {}, /ANTHROPIC_AUTH_TOKEN/],
    [undefined, { [USER]: { env: { CLAUDE_CODE_OAUTH_TOKEN: 't' } } }, {}, /subscription/],
    [undefined, { [USER]: { env: key } }, {}, /ANTHROPIC_API_KEY/],
    [undefined, {}, { CLAUDE_CODE_USE_BEDROCK: '0' }, /no sign-in/],
    [undefined, { [USER]: { env: { CLAUDE_CODE_USE_VERTEX: '' } } }, { CLAUDE_CODE_USE_VERTEX: '1' }, /no sign-in/],
    [undefined, {}, { ...key, ...token }, /ANTHROPIC_AUTH_TOKEN/],
    [undefined, { ...signedIn, [USER]: { apiKeyHelper: 'print-key' } }, {}, /apiKeyHelper/],
    ['key', {}, { ...key, ...token }, /ANTHROPIC_API_KEY/],
    ['subscription', { ...signedIn, [USER]: { apiKeyHelper: 'print-key', env: key } }, token, /subscription/],
    ['subscription', { ...signedIn, [MANAGED]: { apiKeyHelper: 'print-key' } }, {}, /apiKeyHelper/],
    ['subscription', { ...signedIn, [DROP_IN]: { env: key } }, {}, /ANTHROPIC_API_KEY/],
  ])('--auth %s with %j and %j', (auth, files, env, payer) => {
    expect(chooseAccount(auth, machine(files).read({ env })).payer).toMatch(payer);
  });

  test('an --auth that cannot be followed is said so', () => {
    const account = chooseAccount('subscription', machine({ ...signedIn, [MANAGED]: { env: token } }).read());
    expect(findOverruledAuth('subscription', account)).toMatch(/no effect here: the token/);
  });
});

test("a cloud's keys are kept from the checks only while that cloud is on", () => {
  const env = { AWS_SECRET_ACCESS_KEY: 's' };
  const kept = ['0', 'true'].map((value) => withoutProviderKeys(env, { CLAUDE_CODE_USE_BEDROCK: value }));
  expect(kept).toEqual([env, {}]);
});

test("an outer Claude Code's own environment file is not passed on", () => {
  expect(inheritable({ CLAUDE_ENV_FILE: '/home/a/.claude/session-env/1/hook-0.sh' })).toEqual({});
});

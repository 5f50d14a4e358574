// What a run does with no flag, on a machine where the sandbox works.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findSandboxObstacle } from '../../src/checker/choose-sandbox.js';
import { footprintOf } from '../../src/claude/sandbox/footprint.js';
import { defaultSettings } from '../../src/config/defaults.js';
import { bareEnvironment } from '../support/cli.js';
import { DEFAULTS, fakeProject, running } from '../support/fake-agent.js';
import { bash, DONE, scenario } from '../support/scenario.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { sandboxed } from './support.js';

test("a test that the agent writes cannot remove the user's documents", async () => {
  const removal = `require('node:fs').rmSync(require('node:os').homedir() + '/Documents', { recursive: true })`;
  const s = await scenario({ defaults: true, script: [bash(`echo "${removal}" > new.test.js; node --test`), DONE] });
  writeFiles(s.home, { 'Documents/thesis.txt': 'mine' });
  const result = await s.run(['--verify', 'node --test', '--fix-rounds', '0']);
  expect(result).toMatchObject({ verdict: 'FAIL', sandbox: { refusedHosts: [] } });
  expect(result.warnings.join()).not.toContain('--allow-env');
  expect(readdirSync(join(s.home, 'Documents'))).toEqual(['thesis.txt']);
});

test('a run that had the sandbox keeps it, and checks that may lack a secret name the flag', async () => {
  const p = fakeProject({ '.gitignore': '.env\n' });
  writeFiles(p.project, { '.env': 'MODE=test\n' });
  const failed = await p.run(running(), { ...DEFAULTS, verify: 'test -s .env', fixRounds: 0 });
  expect(failed.warnings).toContainEqual(expect.stringContaining('--allow-read .env'));
  const resumed = await p.resume(failed.runId, running('touch new'), { flags: { allowRead: '.env' } });
  expect(resumed).toMatchObject({ verdict: 'PASS', sandbox: { refusedHosts: [] } });
});

test("a package of a monorepo builds in the root's folders, and a copy in its own", async () => {
  const committed = {
    'Cargo.toml': '',
    'app/Cargo.toml': '',
    'lib/code': '',
    '.cache/notes': '',
    '.gitignore': 'target/\nnode_modules/\n',
  };
  const s = await sandboxed({
    committed,
    files: { 'project/node_modules/a': '' },
    terms: ({ project }) => ({ workspace: join(project, 'app'), project: join(project, 'app') }),
  });
  const lines = [
    '../target/a',
    '../node_modules/.vite/b',
    '../node_modules/a',
    '../lib/b',
    '../.cache/notes',
    '../b',
  ].map((path) => `touch ${path}`);
  expect(await s.succeeding(lines)).toEqual(lines.slice(0, 2));
  const copy = tempDir({ 'app/a': '', 'target/old': '' });
  await s.run('touch ../target/of-copy', join(copy, 'app'));
  expect([copy, s.project].map((root) => existsSync(join(root, 'target/of-copy')))).toEqual([true, false]);
});

const closing = (...denyRead: string[]) => ({ sandbox: { enabled: true, filesystem: { denyRead } } });

test.each([
  ['.claude/settings.json', closing('~/taxes'), undefined],
  ['.claude/settings.json', closing('~/'), /own sandbox stays/],
  ['.claude/settings.json', { env: { CLAUDE_CODE_SHELL_PREFIX: '/opt/audit' } }, /sets CLAUDE_CODE_SHELL_PREFIX/],
  ['project/.claude/settings.json', { ...closing('/'), env: { CLAUDE_CODE_SHELL_PREFIX: 'env' } }, undefined],
])('with %s set to %j, what keeps the sandbox off is %s', async (file, settings, cause) => {
  const home = tempDir({ 'project/a': '', [file]: JSON.stringify(settings) });
  const obstacle = await findSandboxObstacle(defaultSettings(), bareEnvironment(home), join(home, 'project'));
  expect(obstacle?.cause).toEqual(cause && expect.stringMatching(cause));
});

test("what the user has closed in Claude Code's own sandbox stays closed", async () => {
  const credentials = { files: [{ path: '~/wallet' }], envVars: [{ name: 'LICENCE' }] };
  const sandbox = {
    enabled: true,
    credentials,
    filesystem: { denyRead: ['~/taxes/**', '~/work/*/pay'], denyWrite: ['~/../project/README.md'] },
  };
  const s = await sandboxed({
    files: {
      'home/.claude/settings.json': JSON.stringify({ sandbox }),
      'home/taxes/a': '1',
      'home/wallet': '1',
      'home/open': '1',
      'home/work/a/pay': '1',
    },
    terms({ project, home, env: bare }) {
      const env = { ...bare, LICENCE: '1' };
      return { env, agent: footprintOf(defaultSettings(), { workspace: project, state: join(home, 'state'), env }) };
    },
  });
  const lines = [
    'test -s ~/open',
    'test -s ~/taxes/a',
    'test -s ~/wallet',
    'test -s ~/work/a/pay',
    'touch README.md',
    'test -n "$LICENCE"',
  ];
  expect(await s.succeeding(lines)).toEqual(['test -s ~/open']);
});

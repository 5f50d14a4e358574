import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { commitOf, findReplaced } from '../../src/mcp/originals.js';
import { settleTerms } from '../../src/mcp/terms.js';
import { readNewRun } from '../../src/run/inputs/new.js';
import { bareEnvironment } from '../support/cli.js';
import { tempDir, writeFiles } from '../support/temp.js';

const manifest = (test: string, more = {}) => JSON.stringify({ scripts: { test }, ...more });

const FILES = {
  'chaperone.yaml': 'policy: own.yaml\nverify: [sh check.sh, npm test]\nsetup: ./setup.sh\nprotect: golden\n',
  'own.yaml': 'extends: base.yaml\n',
  'base.yaml': 'extends: balanced\n',
  'check.sh': 'exit 1\n',
  'setup.sh': '#!/bin/sh\n',
  'golden/a.txt': 'a\n',
  'package.json': manifest('vitest'),
};
const COMMIT = 'git add -A && git -c user.name=Test -c user.email=test@example.invalid commit -qm step';

function repository() {
  const [project, env] = [tempDir(FILES), bareEnvironment()];
  const sh = (line: string) => execFileSync('/bin/sh', ['-c', line], { cwd: project, env, stdio: 'pipe' });
  sh(`git init -q -b main && ${COMMIT}`);
  return { project, env, sh, settle: (more = {}) => settleTerms({ project, flags: {}, ...more }, env) };
}

test.each([
  [undefined, undefined, true],
  [undefined, 'fixRounds: 1', true],
  [undefined, 'strict: false', false],
  [false, undefined, false],
  [false, 'strict: true', false],
  [true, 'strict: false', true],
])('with the flag %s and the file %j, strict is %s', (strict, file, expected) => {
  const project = tempDir(file ? { 'chaperone.yaml': file } : {});
  expect(settleTerms({ project, flags: { strict } }, bareEnvironment()).request.flags.strict).toBe(expected);
});

test.each([
  ['chaperone.yaml', 'verify: "true"\n'],
  ['own.yaml', 'extends: trusting\n'],
  ['base.yaml', 'extends: trusting\n'],
  ['check.sh', 'exit 0\n'],
  ['setup.sh', '#!/bin/sh\necho true > check.sh\n'],
  ['golden/a.txt', 'b\n'],
  ['acceptance/run_allowed.sh', '#!/bin/sh\n'],
  ['policies/command_policy.yaml', 'extends: trusting\n'],
  ['.claude/settings.local.json', '{"env": {"PATH": "."}}'],
  ['package.json', manifest('true')],
])('a new %s is noticed on the disk, and when only a commit holds it', (path, text) => {
  const { project, sh, settle } = repository();
  const { originals } = settle();
  writeFiles(project, { [path]: text });
  expect(findReplaced(originals)).toEqual([expect.stringContaining(path)]);

  sh(`${COMMIT} && git branch edited && git reset -q --hard HEAD~`);
  expect(findReplaced(originals)).toEqual([]);
  expect(findReplaced(originals, commitOf(project, 'edited'))).toEqual([`${path} (as committed)`]);
});

test("a run gets the server's settings and policy, whatever the files hold by then", async () => {
  const { project, env, settle } = repository();
  const { request, policy } = settle();
  writeFiles(env.HOME, { '.config/chaperone/config.yaml': 'screenOnly: true\n' });
  writeFiles(project, { 'chaperone.yaml': 'verify: "true"\n', 'base.yaml': 'extends: trusting\n' });
  const inputs = await readNewRun(JSON.parse(JSON.stringify({ ...request, task: 'Do it' })), env, false);
  expect(inputs).toMatchObject({ checks: ['sh check.sh', 'npm test'], settings: { screenOnly: false, strict: true } });
  expect(inputs.policy).toEqual(policy);
});

test('ordinary work, a saved permission and committing the originals are no change', () => {
  const { project, sh, settle } = repository();
  writeFiles(project, { 'check.sh': 'exit 2\n', 'package.json': manifest('vitest run') });
  const { originals } = settle();
  writeFiles(project, {
    'src/a.js': '',
    'package.json': manifest('vitest run', { dependencies: { zod: '4' } }),
    '.claude/settings.local.json': '{"permissions": {"allow": ["mcp__chaperone__start_run"]}}',
  });
  sh(COMMIT);
  expect(findReplaced(originals, commitOf(project, 'HEAD'))).toEqual([]);
});

test('--config-ref is pinned to its commit', () => {
  const { project, settle } = repository();
  writeFiles(project, { 'chaperone.yaml': 'policy: trusting\n' });
  const { request, policy } = settle({ configRef: 'main' });
  expect([request.configRef, policy.name]).toEqual([commitOf(project, 'main'), `${project}/own.yaml`]);
});

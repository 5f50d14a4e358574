import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { bareEnvironment, repository } from '../support/cli.js';
import { claude } from '../support/scenario.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { freshClone, LIMIT, npm } from './support.js';
import { expectWalk } from './walk.js';

test('a clone packs a tarball that walks from run to merge, library and types included', {
  timeout: LIMIT,
}, async () => {
  const clone = await freshClone();
  // `.ci/run` itself shows that a clone installs what it lacks.
  symlinkSync(join(repository, 'node_modules'), join(clone, 'node_modules'));
  const tarball = join(clone, (await npm(clone, 'pack', '--silent')).stdout.split('\n').at(-1));
  const prefix = tempDir();
  await npm(prefix, 'install', '--global', '--prefix', prefix, tarball);
  await expectWalk(join(prefix, 'bin'));
  const demoOptions = { env: { ...bareEnvironment(), TMPDIR: tempDir() }, extendEnv: false, all: true };
  const demo = await execa(join(prefix, 'bin/chaperone'), ['demo', '--claude', claude], demoOptions);
  expect(demo.all).toMatch(/denied: cat \.env[\s\S]*sent back[\s\S]*check passed[\s\S]*✅ PASS/);

  const user = join(prefix, 'lib');
  writeFiles(user, {
    'use.mts': `import { judge, loadPolicy, type Result, supervise } from 'claude-chaperone';
export const start = (): Promise<Result> => supervise({ task: 'x', verify: 'true' });
console.log(judge(loadPolicy('balanced'), 'git push').decision);`,
  });
  const flags = ['--strict', '--module', 'nodenext', '--target', 'es2023', 'use.mts'];
  await execa(join(repository, 'node_modules/.bin/tsc'), flags, { cwd: user });
  expect((await execa(process.execPath, ['use.mjs'], { cwd: user })).stdout).toBe('deny');
});

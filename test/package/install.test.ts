// These install from the npm registry, as a user would, so they are no part of `npm test`.
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { bareEnvironment, repository } from '../support/cli.js';
import { bash, claude, DONE, scenario } from '../support/scenario.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { expectWalk } from './walk.js';

const LIMIT = 600_000;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name))),
  // What the cache holds needs no request to the registry.
  ...{ npm_config_prefer_offline: 'true', npm_config_audit: 'false' },
};
const npm = (cwd: string, ...args: string[]) => execa('npm', args, { cwd, env, extendEnv: false });

/** The work tree as a repository of its own, with nothing installed or built. */
async function freshClone() {
  const clone = tempDir();
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: repository,
  });
  for (const path of stdout.split('\0').filter((name) => name && existsSync(join(repository, name)))) {
    cpSync(join(repository, path), join(clone, path));
  }
  const commit = 'git init -q && git add -A && git -c user.name=Test -c user.email=test@example.invalid commit -qm all';
  await execa('sh', ['-c', commit], { cwd: clone });
  return clone;
}

async function expectWorking(prefix: string) {
  const command = join(prefix, 'bin/chaperone');
  const s = await scenario({ script: [bash('touch made'), DONE] });
  const options = { cwd: s.project, env: s.env, extendEnv: false };
  const { stdout: runId } = await execa(command, s.runArgs(['--detach', '--verify', 'ls made']), options);
  expect((await execa(command, ['wait', runId], options)).stdout).toMatch(/^✅ PASS/);
  expect(s.read('acceptance/artifacts/latest/report.html')).toContain('AsciinemaPlayer');
  expect((await execa(command, ['init'], options)).exitCode).toBe(0);
}

test('a clone runs the demo, and packs a tarball that walks from run to merge, library and types included', {
  timeout: LIMIT,
}, async () => {
  const clone = await freshClone();
  // `.ci/run` itself shows that a clone installs what it lacks.
  symlinkSync(join(repository, 'node_modules'), join(clone, 'node_modules'));
  expect((await npm(clone, 'run', 'demo')).stdout).toContain('✅ PASS');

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

test('a git URL installs', { timeout: LIMIT }, async () => {
  const prefix = tempDir();
  await npm(prefix, 'install', '--global', '--prefix', prefix, `git+file://${await freshClone()}`);
  await expectWorking(prefix);
});

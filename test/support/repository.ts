import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { tempDir } from './temp.js';

const env = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

export function sh(cwd: string, script: string) {
  return execFileSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export const COMMIT_ALL = 'git init -q -b main; git add -A; git commit -qm first';

export function repositoryWith(files: Record<string, string>) {
  const dir = tempDir(files);
  sh(dir, COMMIT_ALL);
  return dir;
}

/** Puts a git on this test's PATH that runs a shell line before the real one. Gives its folder. */
export function wrapGit(line: string) {
  const bin = tempDir({ git: `#!/bin/sh\n${line}\nexec ${sh('/', 'command -v git')} "$@"\n` });
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  return bin;
}

/** Kills the first git of this test whose arguments fit a shell pattern. The function returned says whether one did. */
export function killGit(pattern: string) {
  const bin = wrapGit(`case $* in ${pattern}) mkdir "$0.died" 2>/dev/null && kill -KILL $$ ;; esac`);
  return () => existsSync(join(bin, 'git.died'));
}

/** From now on, each git whose arguments fit a shell pattern fails. */
export function failGit(pattern: string) {
  wrapGit(`case $* in ${pattern}) echo 'fatal: the disk is on fire' >&2; exit 128 ;; esac`);
}

/** The function returned says how many git processes have been started since. */
export function countGit() {
  const log = join(wrapGit('echo >> "$0.log"'), 'git.log');
  return () => (existsSync(log) ? statSync(log).size : 0);
}

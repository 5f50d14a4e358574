import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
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

/** Kills the first git of this test whose arguments fit a shell pattern. The function returned says whether one did. */
export function killGit(pattern: string) {
  const dieOnce = `case $* in ${pattern}) mkdir "$0.died" 2>/dev/null && kill -KILL $$ ;; esac`;
  const bin = tempDir({ git: `#!/bin/sh\n${dieOnce}\nexec ${sh('/', 'command -v git')} "$@"\n` });
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  return () => existsSync(join(bin, 'git.died'));
}

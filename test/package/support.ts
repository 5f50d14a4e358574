// These tests install from the npm registry, as a user would, so they are no part of `npm test`.
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { repository } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

export const LIMIT = 600_000;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name))),
  // What the cache holds needs no request to the registry.
  ...{ npm_config_prefer_offline: 'true', npm_config_audit: 'false' },
};
export const npm = (cwd: string, ...args: string[]) => execa('npm', args, { cwd, env, extendEnv: false });

/** The work tree as a repository of its own, with nothing installed or built. */
export async function freshClone() {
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

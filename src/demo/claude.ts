import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE } from '../claude/executable.js';
import { homeFolder } from '../config/folders.js';
import { packagePath, readManifest } from '../config/package.js';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { findExecutable } from '../system/program.js';

const BIN = 'node_modules/.bin/claude';

/** A checkout's own Claude Code, else the user's, else the release that Chaperone is tested with, fetched once. */
export function claudeForDemo(env: Environment, say: (text: string) => void): string {
  const version = readManifest().devDependencies[PACKAGE];
  const cache = join(env.XDG_CACHE_HOME || join(homeFolder(env), '.cache'), 'chaperone', `claude-code-${version}`);
  const found =
    findExecutable(packagePath(BIN), env) ?? findExecutable('claude', env) ?? findExecutable(join(cache, BIN), env);
  if (found) return found;

  say(`Claude Code is not installed, so the demo fetches ${version} with npm, into ${cache}`);
  mkdirSync(cache, { recursive: true });
  const args = [
    'install',
    '--global=false',
    '--no-save',
    '--no-audit',
    '--no-fund',
    '--prefix',
    cache,
    `${PACKAGE}@${version}`,
  ];
  const { status } = spawnSync('npm', args, { cwd: cache, env, stdio: ['ignore', process.stderr, process.stderr] });
  if (status !== 0) throw new UsageError('Claude Code could not be fetched. Install it, or name it with --claude.');
  return join(cache, BIN);
}

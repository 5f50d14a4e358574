// Borrows the user's own folder, since an editable install leads to it and to no copy of it.
import { existsSync, lstatSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UsageError } from '../../src/core/errors.js';
import { ARTIFACTS_ROOT, PROJECT_POLICY, SETTINGS_FILE, WRAPPER } from '../../src/core/layout.js';
import { ifExists } from '../../src/system/expected-errors.js';
import { readText } from '../../src/system/read-text.js';
import { currentBranch } from '../../src/workspace/branches.js';
import { type GitOptions, git, gitText } from '../../src/workspace/git.js';

const BRANCH = 'chaperone-field-trial';

export const WRITTEN_BY_INIT = [SETTINGS_FILE, PROJECT_POLICY, WRAPPER];

export async function refuseUnusable(folder: string, repository: GitOptions): Promise<void> {
  if (repository.cwd !== folder) throw new UsageError('it is not the root of its repository');
  if ((await gitText(['status', '--porcelain', '--untracked-files=normal'], repository)) !== '') {
    throw new UsageError('it has uncommitted work');
  }
  const own = WRITTEN_BY_INIT.find((path) => existsSync(join(folder, path)));
  if (own !== undefined) throw new UsageError(`it has a ${own} already`);
  if ((await listBranches(repository)).includes(BRANCH)) throw new UsageError(`it has a branch ${BRANCH} already`);
}

/** Puts the folder on a temporary branch at `base`. Afterwards its files, branches and worktrees are as they were. */
export async function withBranchAt<Value>(
  repository: GitOptions,
  base: string,
  use: () => Promise<Value>,
): Promise<Value> {
  const run = (...args: string[]): Promise<Buffer> => git(['-c', 'core.hooksPath=/dev/null', ...args], repository);
  const head = (await currentBranch(repository)) ?? (await gitText(['rev-parse', 'HEAD'], repository));
  const [branches, worktrees] = [await listBranches(repository), await listWorktrees(repository)];
  const results = join(repository.cwd, ARTIFACTS_ROOT);
  const hadResults = existsSync(results);
  try {
    await run('checkout', '--quiet', '-b', BRANCH, base);
    return await use();
  } finally {
    for (const path of await listWorktrees(repository)) {
      if (!worktrees.includes(path)) await run('worktree', 'remove', '--force', '--force', '--', path);
    }
    await run('checkout', '--quiet', '--force', head, '--');
    for (const path of WRITTEN_BY_INIT) rmSync(join(repository.cwd, path), { force: true });
    if (!hadResults) rmSync(results, { recursive: true, force: true });
    // Only what `init` wrote is removed. Any other new file may be the user's, and the trial has reported it.
    await run(
      'clean',
      '--quiet',
      '--force',
      '-d',
      '--',
      '.gitignore',
      ...WRITTEN_BY_INIT.map((path) => path.replace(/\/.*/, '')),
    );
    for (const branch of await listBranches(repository)) {
      if (!branches.includes(branch) && branch.startsWith('chaperone')) await run('branch', '--quiet', '-D', branch);
    }
  }
}

/** By path, what would differ if a file had been written. It covers ignored files, git's settings and hooks, and `outside`. */
export function fingerprintFiles(folder: string, outside: string[] = []): Map<string, string> {
  // Git writes these again, as they were, when it deletes a branch.
  const prints = new Map(['.git/HEAD', '.git/config'].map((path) => [path, readText(join(folder, path))]));
  const paths = [...readdirSync(folder).filter((name) => name !== '.git'), '.git/hooks', ...outside];
  for (const path of paths) {
    const file = resolve(folder, path);
    const stats = ifExists(() => lstatSync(file));
    if (stats?.isDirectory()) for (const name of readdirSync(file)) paths.push(`${path}/${name}`);
    else if (stats)
      prints.set(path, stats.isSymbolicLink() ? readlinkSync(file) : `${stats.mode} ${stats.size} ${stats.mtimeMs}`);
  }
  return prints;
}

export function listDifferences(before: Map<string, string>, after: Map<string, string>): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
}

async function listBranches(repository: GitOptions): Promise<string[]> {
  return (await gitText(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'], repository)).split('\n');
}

async function listWorktrees(repository: GitOptions): Promise<string[]> {
  const listing = await gitText(['worktree', 'list', '--porcelain'], repository);
  return [...listing.matchAll(/^worktree (.+)$/gm)].map(([, path = '']) => path);
}

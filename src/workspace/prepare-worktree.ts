// A new worktree holds only what is committed. This adds what else it needs, and says what it still lacks.

import { constants, cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/errors.js';
import { fieldsOf, type GitOptions, git, gitText, rethrowUnlessNo } from './git.js';

export const INCLUDE_FILE = '.worktreeinclude';

/** Copies the files that `.worktreeinclude` names, and checks the submodules out. Gives a warning for what fails. */
export async function prepareWorktree(repository: GitOptions, worktree: string): Promise<string[]> {
  const warnings: string[] = [];
  await checkOutSubmodules(repository, { ...repository, cwd: worktree }).catch((error: unknown) => {
    warnings.push(`The worktree lacks a submodule: ${messageOf(error)}`);
  });
  await copyIncluded(repository, worktree).catch((error: unknown) => {
    warnings.push(`The worktree lacks files that ${INCLUDE_FILE} names: ${messageOf(error)}`);
  });
  return warnings;
}

/** As in Claude Code, a file is copied if it matches a pattern and git ignores it. */
async function copyIncluded(repository: GitOptions, worktree: string): Promise<void> {
  const root = repository.cwd;
  if (!existsSync(join(root, INCLUDE_FILE))) return;
  const named = await git(['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`], repository);
  // It exits 1 if none is ignored.
  const ignored = await git(['check-ignore', '-z', '--stdin'], { ...repository, input: named }).catch(rethrowUnlessNo);
  for (const path of ignored ? fieldsOf(ignored) : []) {
    const options = { recursive: true, force: false, verbatimSymlinks: true, preserveTimestamps: true };
    cpSync(join(root, path), join(worktree, path), { ...options, mode: constants.COPYFILE_FICLONE });
  }
}

/** Those that the user has checked out, cloned from the user's own copy: that needs no network, and has unpushed commits. */
async function checkOutSubmodules(source: GitOptions, target: GitOptions): Promise<void> {
  if (!existsSync(join(target.cwd, '.gitmodules'))) return;
  const query = ['config', '-z', '--file=.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  for (const field of fieldsOf((await git(query, target).catch(rethrowUnlessNo)) ?? Buffer.alloc(0))) {
    const [key = '', path = ''] = field.split('\n');
    const own = join(source.cwd, path);
    const isListed = (await gitText(['ls-files', '--stage', '--', `:(literal)${path}`], target)).startsWith('160000');
    if (!isListed || !existsSync(join(own, '.git'))) continue;
    // Given through the environment, these settings are not written into the config that all worktrees share.
    const name = key.replace(/\.path$/, '');
    const settings = [`--config-env=${name}.url=SUBMODULE_URL`, `--config-env=${name}.active=SUBMODULE_ACTIVE`];
    const env = { ...target.env, SUBMODULE_URL: own, SUBMODULE_ACTIVE: 'true', GIT_ALLOW_PROTOCOL: 'file' };
    await git([...settings, 'submodule', '--quiet', 'update', '--checkout', '--', path], { ...target, env });
    await checkOutSubmodules({ ...source, cwd: own }, { ...target, cwd: join(target.cwd, path) });
  }
}

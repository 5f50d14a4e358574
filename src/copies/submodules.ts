import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf, type GitOptions, git, gitText, rethrowUnlessNo } from '../workspace/git.js';

/**
 * Checks out those that the user has, from the user's own clones: that needs no network, and has unpushed commits. Gives
 * their folders.
 */
export async function checkOutSubmodules(source: GitOptions, target: GitOptions): Promise<string[]> {
  if (!existsSync(join(target.cwd, '.gitmodules'))) return [];
  const folders: string[] = [];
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
    const nested = await checkOutSubmodules({ ...source, cwd: own }, { ...target, cwd: join(target.cwd, path) });
    folders.push(path, ...nested.map((folder) => join(path, folder)));
  }
  return folders;
}

// What a worker knows to be secret stays on the worker.
import type { Environment } from '../../core/layout.js';
import { findSecretValues, MASKED } from '../../core/mask.js';
import { listFileSecrets } from '../../runs/secrets.js';
import { type GitOptions, git, rethrowUnlessNo } from '../../workspace/git.js';

/** The values themselves, longest first. A token's mere shape is not enough here: test data has such shapes. */
export function listSecrets(project: string, env: Environment): string[] {
  const values = [...findSecretValues(env), ...listFileSecrets(project)];
  // A key of many lines is also known by each of its long lines.
  const lines = values.flatMap((value) => value.split(/\r?\n/).filter((line) => /^[\w+/=]{32,}$/.test(line)));
  return [...new Set([...values, ...lines])].sort((a, b) => b.length - a.length);
}

/** For the bytes of a file, read as latin1. */
export function hideSecrets(bytes: string, secrets: string[]): string {
  const spellings = secrets.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]);
  return spellings.reduce((rest, secret) => rest.replaceAll(Buffer.from(secret).toString('latin1'), MASKED), bytes);
}

/** Whether a commit's files, their names or its message hold a secret that its parent's files do not. */
export async function addsSecret(repository: GitOptions, commit: string, secrets: string[]): Promise<boolean> {
  const shown = await git(['show', '--text', '--no-ext-diff', '--no-textconv', '--format=%B', commit], repository);
  for (const secret of secrets.filter((each) => shown.includes(each))) {
    // On standard input, since anyone can read a process's arguments. Git takes each line as a pattern.
    const search = git(['grep', '--quiet', '--fixed-strings', '-f', '-', `${commit}^`], {
      ...repository,
      input: secret,
    });
    const isInParent = await search.then(() => true, rethrowUnlessNo);
    if (!isInParent) return true;
  }
  return false;
}

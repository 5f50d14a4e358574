import { type GitOptions, git, gitText, rethrowUnlessNo } from './git.js';

export interface Author {
  name: string;
  email: string;
  /** In git's raw form: seconds and a time zone. */
  date: string;
}

export interface Commit {
  parents: string[];
  author: Author;
  message: string;
}

export async function readCommit(repository: GitOptions, commit: string): Promise<Commit> {
  const format = '--format=%P%x00%an%x00%ae%x00%ad%x00%B';
  const args = ['rev-list', '-1', '--no-commit-header', '--encoding=UTF-8', '--date=raw', format, commit, '--'];
  const [parents = '', name = '', email = '', date = '', message = ''] = (await gitText(args, repository)).split('\0');
  return {
    parents: parents.split(' ').filter(Boolean),
    author: { name, email, date },
    message: `${message.trimEnd()}\n`,
  };
}

/** The commits that `tip` has beyond `base`, oldest first. A merge counts as one commit, without what it brought in. */
export async function listCommits(
  repository: GitOptions,
  base: string,
  tip: string,
): Promise<{ commit: string; subject: string }[]> {
  const args = [
    'rev-list',
    '--first-parent',
    '--reverse',
    '--no-commit-header',
    '--format=%H %s',
    tip,
    `^${base}`,
    '--',
  ];
  const lines = (await gitText(args, repository)).matchAll(/^(\w+) ?(.*)$/gm);
  return [...lines].map(([, commit = '', subject = '']) => ({ commit, subject }));
}

/** Where `commit` parts from the others, taken together. Undefined if they share no history. */
export function forkOf(repository: GitOptions, commit: string, ...others: string[]): Promise<string | undefined> {
  return gitText(['merge-base', commit, ...others], repository).catch(rethrowUnlessNo);
}

/** A commit counts as its own ancestor. */
export async function isAncestor(repository: GitOptions, ancestor: string, commit: string): Promise<boolean> {
  return (
    (await git(['merge-base', '--is-ancestor', ancestor, commit], repository).catch(rethrowUnlessNo)) !== undefined
  );
}

/** Each of `changes` is a commit, alone or with the one to compare it to. Equal changes get equal ids, whatever lies around them.
 * Unlike in git's own comparison, white space counts. */
export async function patchIds(repository: GitOptions, changes: string[]): Promise<Map<string, string>> {
  const diff = ['diff-tree', '--stdin', '-r', '--patch', '--unified=0', '--full-index', '--no-renames'];
  const patches = await git(diff, { ...repository, input: `${changes.join('\n')}\n` });
  const lines = (await gitText(['patch-id', '--verbatim'], { ...repository, input: patches })).matchAll(
    /^(\w+) (\w+)$/gm,
  );
  return new Map([...lines].map(([, id = '', commit = '']) => [commit, id]));
}

// Searches commits that no run's verdict has covered: a person's, or one that a hook has rewritten.
import { join } from 'node:path';
import type { Secret } from '../core/secret-values.js';
import { fieldsOf, type GitOptions, git, gitText } from '../workspace/git.js';
import { findCommitted } from './committed.js';
import { counterOf, describeSightings, findInObjects } from './leaks.js';

/** `range` is for `git rev-list`. Gives a sentence for each place where those commits add a secret. */
export async function findLeaksInHistory(repository: GitOptions, range: string[], known: Secret[]): Promise<string[]> {
  if (known.length === 0) return [];
  const listing = await gitText(['rev-list', '--objects', ...range, '--'], repository);
  const sightings = await findInObjects(repository, listing, counterOf(known), (id, path) =>
    path === undefined ? `The message of commit ${id.slice(0, 12)}` : path || 'A file name',
  );
  if (sightings.length === 0) return [];

  const ofWork = await listFilesOfRuns(repository, range);
  let secrets = known.filter(
    ({ value, file = '' }) => !ofWork.has(file) && sightings.some((each) => each.value === value),
  );
  // A value that the commits below hold is in the repository already.
  const commits = await gitText(['rev-list', '--boundary', ...range, '--'], repository);
  for (const [, below = ''] of commits.matchAll(/^-(\w+)$/gm)) {
    const values = secrets.map(({ value }) => value);
    const committed = findCommitted(repository, below, values);
    secrets = secrets.filter(({ value }) => !committed.has(value));
  }
  return describeSightings(sightings, secrets, repository.cwd);
}

/** A secret in a file that a run's work brought, such as a key that it made for a test, is not the user's. */
async function listFilesOfRuns(repository: GitOptions, range: string[]): Promise<Set<string>> {
  const input = await git(['rev-list', '--grep=^Chaperone-Run: ', ...range, '--'], repository);
  const args = ['diff-tree', '--stdin', '-r', '-z', '--no-commit-id', '--name-only', '--diff-filter=A'];
  return new Set(fieldsOf(await git(args, { ...repository, input })).map((path) => join(repository.cwd, path)));
}

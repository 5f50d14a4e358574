import { fieldsOf, type GitOptions, gitIfInRepository, gitSyncIfInRepository } from './git.js';

export interface Stash {
  id: string;
  /** The branch that it was made on, as far as its subject tells. */
  branch: string | undefined;
}

const LIST = ['stash', 'list', '-z', '--no-show-signature', '--format=%H %gs'];

/** Newest first. All worktrees of a repository share them. */
export async function readStashes(options: GitOptions): Promise<Stash[]> {
  return stashesIn(await gitIfInRepository(LIST, options));
}

export function readStashesSync(options: GitOptions): Stash[] {
  return stashesIn(gitSyncIfInRepository(LIST, options));
}

function stashesIn(listing: Buffer): Stash[] {
  return fieldsOf(listing).map((entry) => ({
    id: entry.slice(0, entry.indexOf(' ')),
    branch: /^\w+ (?:WIP on|On) ([^:]+):/.exec(entry)?.[1],
  }));
}

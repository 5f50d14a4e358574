import type { ProcessChoice } from './effects.js';

/** What is the user's and not the run's. It is passed in, so that judging stays pure. */
export interface UserData {
  /** Absolute paths of the data of which there is no copy. One that ends in a slash stands for a whole folder. */
  dataWithoutCopy(): string[];
  /** Whether the run made this file. */
  isNew(path: string): boolean;
  /** The stash entries as they are now, newest first. */
  stashes(): StashEntry[];
  /** Whether `git stash` would save something now, and so add an entry. */
  hasChangesToStash(): boolean;
  /** The chosen processes that the run did not start. Undefined where that cannot be found out. */
  othersAmong(choice: ProcessChoice): { pid: number; name: string }[] | undefined;
}

export interface StashEntry {
  isRuns: boolean;
  /** It cannot hold any work of the user's. */
  mayBeDropped: boolean;
}

/** The top folders of the project's checkout and of its repository's main checkout. */
export interface Checkouts {
  own: string;
  main: string;
}

// Chaperone's trailers in the messages of commits. Git is the only record of what has been merged.

import { type GitOptions, gitText } from '../workspace/git.js';

export const RUN_TRAILER = 'Chaperone-Run';
export const TASK_TRAILER = 'Chaperone-Task';
export const UNDO_TRAILER = 'Chaperone-Undo';

const TRAILER = /^([ \t]*)(Chaperone-(?:Run|Task|Undo)): (\S+)[ \t\r]*$/gm;

export interface Message {
  commit: string;
  text: string;
}

interface Trailer {
  key: string;
  value: string;
  /** `git merge --squash` indents the messages that it gathers. */
  isIndented: boolean;
}

/** Of the commits that `which` gives to `git rev-list`, those that merge or undo a run, or revert a commit. */
export async function readMarkedMessages(repository: GitOptions, which: string[]): Promise<Message[]> {
  const search = `--grep=^[[:blank:]]*((${RUN_TRAILER}|${UNDO_TRAILER}): |This reverts commit )`;
  const args = ['rev-list', '--extended-regexp', search, '--format=%x00%H%n%B%x00', ...which, '--'];
  return (await gitText(args, repository))
    .split('\0')
    .filter((_, at) => at % 2 === 1)
    .map((entry) => {
      const end = entry.indexOf('\n');
      return { commit: entry.slice(0, end), text: entry.slice(end).trim() };
    });
}

/** A trailer counts on any line of its own, so that it is still found in a commit that squashed several. */
export function readTrailers(text: string): Trailer[] {
  return [...text.matchAll(TRAILER)].map(([, indent, key = '', value = '']) => ({
    key,
    value,
    isIndented: indent !== '',
  }));
}

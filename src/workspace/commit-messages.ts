import type { OwnCommit } from '../core/events.js';
import { type GitOptions, gitText } from './git.js';

const LIST = ['rev-list', '--no-merges', '--ignore-missing', '--encoding=UTF-8'];

/** In the order given. A merge's message says nothing of the work, so merges are left out. */
export async function readMessages(repository: GitOptions, ids: string[]): Promise<OwnCommit[]> {
  if (ids.length === 0) return [];
  const log = await gitText([...LIST, '--no-walk=unsorted', '--format=%x00%H%n%B%x00', ...ids, '--'], repository);
  return [...log.matchAll(/^\0(\w+)\n([^\0]*)\0/gm)].map(([, id = '', message = '']) => ({ id, message }));
}

/** Newest first. Chaperone's own commits are left out, since they may have a task's title for a subject. */
export async function recentSubjects(repository: GitOptions, commit: string, count: number): Promise<string[]> {
  const filters = [`--max-count=${count}`, '--invert-grep', '--grep=^Chaperone-'];
  const log = await gitText([...LIST, ...filters, '--format=%x00%s', commit, '--'], repository);
  return [...log.matchAll(/^\0(.+)/gm)].map(([, subject = '']) => subject);
}

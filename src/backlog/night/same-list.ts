// Which earlier backlog worked on the same list.
import { realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { sha256 } from '../../system/hash.js';
import { INLINE_LIST, STDIN_LIST } from '../lists/file.js';
import { keyOfText, wordsOfKey } from '../lists/key.js';
import { listBacklogs, type StoredBacklog } from '../query.js';
import type { BacklogStarted } from '../schedule/events.js';
import type { Task } from '../task.js';

type Source = Pick<BacklogStarted, 'project' | 'startedIn' | 'list'> & { tag?: string };

/** A shell's `<(command)` has a path, but one that says nothing of the list. */
function hasNoPath(list: string): boolean {
  return list === STDIN_LIST || list === INLINE_LIST || /^\/(dev|proc)\//.test(list);
}

/** It comes from the path within the repository at `root`, so every clone arrives at the same id. */
export function listIdOf(root: string, { project, startedIn = '', list, tag = 'master' }: Source): string {
  const named = resolve(project, startedIn, list);
  const path = hasNoPath(list)
    ? join(project, startedIn, '-')
    : (tolerate(OUT_OF_REACH, () => realpathSync(named)) ?? named);
  return sha256(`${relative(root, path).normalize('NFC')}\0${tag}`).slice(0, 8);
}

interface Sought extends Source {
  tasks: Task[];
  into?: string;
}

/** The latest that no other has continued, or the one that has the branch `into`. Lists without a path must share a task. */
export function findEarlierBacklog(state: string, root: string, sought: Sought): StoredBacklog | undefined {
  const listId = listIdOf(root, sought);
  const words = new Set(sought.tasks.map(wordsOf));
  const all = listBacklogs(state);
  const continued = new Set(all.map(({ state }) => state.continues));
  const open = all.filter(
    ({ folder, state: { started, continuedBy } }) =>
      started.project === sought.project &&
      continuedBy === undefined &&
      !continued.has(folder.id) &&
      (started.listId ?? listIdOf(root, { ...started, tag: sought.tag })) === listId &&
      (!hasNoPath(sought.list) || started.tasks.some((task) => words.has(wordsOf(task)))),
  );
  return open.find(({ state }) => state.started.branch === sought.into) ?? open[0];
}

function wordsOf({ key, text }: Task): string {
  return wordsOfKey(key ?? keyOfText(text));
}

// Finds and reads stored backlogs. A query ends no process and writes nothing.
import { sep } from 'node:path';
import { messageOf, UsageError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { isAlive } from '../process/processes.js';
import { type BacklogResult, resultOfBacklog } from './result.js';
import type { BacklogState } from './schedule/state.js';
import { type BacklogFolder, followBacklog, listBacklogFolders, readBacklog } from './store.js';

export interface StoredBacklog {
  folder: BacklogFolder;
  state: BacklogState;
}

/** Newest first. A backlog that cannot be read hides no other. */
export function listBacklogs(state: string, warn?: (text: string) => void): StoredBacklog[] {
  return listBacklogFolders(state)
    .flatMap((folder) => {
      try {
        const state = followBacklog(folder)();
        return state ? [{ folder, state }] : [];
      } catch (error) {
        warn?.(`backlog ${folder.id} cannot be read: ${messageOf(error)}`);
        return [];
      }
    })
    .sort((a, b) => b.state.started.at - a.state.started.at);
}

/** The backlog with this id or unique prefix; without one, the latest of the project at or above `project`. */
export function findBacklog(state: string, name: string | undefined, project: string): BacklogFolder {
  if (name === undefined) {
    const latest = listBacklogs(state).find(({ state }) =>
      `${project}${sep}`.startsWith(`${state.started.project}${sep}`),
    );
    if (latest) return latest.folder;
    throw new UsageError(`no backlog in ${project} yet. Start one with \`chaperone backlog run FILE\`.`);
  }
  const [found, ...others] = listBacklogFolders(state).filter(({ id }) => name !== '' && id.startsWith(name));
  if (!found) throw new UsageError(`no backlog named "${oneLine(name)}"`);
  if (others.length > 0) throw new UsageError(`"${name}" fits ${others.length + 1} backlogs. Give more of the id.`);
  return found;
}

/** Whether its coordinator died before the backlog ended. */
export function isAbandoned({ endedAt, coordinator }: BacklogState): boolean {
  return endedAt === null && !isAlive(coordinator);
}

export function isLive({ endedAt, coordinator }: BacklogState): boolean {
  return endedAt === null && isAlive(coordinator);
}

/** How the backlog stands now. */
export function describeBacklog(state: BacklogState): BacklogResult {
  return resultOfBacklog(state, { now: Date.now(), isAbandoned: isAbandoned(state) });
}

export function readBacklogResult(folder: BacklogFolder): BacklogResult {
  return describeBacklog(readBacklog(folder));
}

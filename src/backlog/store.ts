// A backlog's folder and its journal.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.js';
import { readJsonLines } from '../journal/lines.js';
import { ifExists } from '../system/expected-errors.js';
import { BACKLOG_FORMAT, type Stamped } from './schedule/events.js';
import { foldEvent, startState } from './schedule/fold.js';
import type { BacklogState } from './schedule/state.js';

export interface BacklogFolder {
  id: string;
  state: string;
  dir: string;
  journal: string;
  /** The secrets that the list and the replies quote. */
  quoted: string;
  /** The lock that lets one coordinator work at a time. */
  claims: string;
  /** While this file is there, the backlog is asked to stop. */
  stopRequest: string;
  /** A file for each request that the coordinator has yet to take up. */
  inbox: string;
  outbox: string;
  /** A folder for each run, with its reports. */
  runs: string;
}

export function backlogFolder(state: string, id: string): BacklogFolder {
  const dir = join(state, 'backlogs', id);
  return {
    id,
    state,
    dir,
    journal: join(dir, 'journal.jsonl'),
    quoted: join(dir, 'quoted.jsonl'),
    claims: join(dir, 'claims'),
    stopRequest: join(dir, 'stop'),
    inbox: join(dir, 'inbox'),
    outbox: join(dir, 'outbox'),
    runs: join(dir, 'runs'),
  };
}

export function listBacklogFolders(state: string): BacklogFolder[] {
  return (ifExists(() => readdirSync(join(state, 'backlogs'))) ?? []).map((id) => backlogFolder(state, id));
}

/** Each call reads only what the journal has gained since the last. Undefined while it has no first line. */
export function followBacklog(
  folder: BacklogFolder,
  onEvent?: (event: Stamped, state: BacklogState) => void,
): () => BacklogState | undefined {
  const cursor = { path: folder.journal, offset: 0 };
  let state: BacklogState | undefined;
  return () => {
    for (const line of readJsonLines(cursor)) {
      if (typeof line.type !== 'string' || typeof line.at !== 'number') continue;
      const event = line as unknown as Stamped;
      if (event.type === 'started' && event.format > BACKLOG_FORMAT) {
        throw new UsageError(`${folder.journal} has format ${event.format}: upgrade Chaperone to read it`);
      }
      if (state) state = foldEvent(state, event);
      else if (event.type === 'started') state = startState(event);
      if (state) onEvent?.(event, state);
    }
    return state;
  };
}

export function readBacklog(folder: BacklogFolder): BacklogState {
  const state = followBacklog(folder)();
  if (!state) throw new UsageError(`backlog ${folder.id} has no readable journal`);
  return state;
}

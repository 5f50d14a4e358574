import { stateFolder } from '../config/folders.js';
import type { Environment } from '../core/layout.js';
import { realFolder } from '../system/real-folder.js';
import { findBacklog } from './query.js';
import type { BacklogFolder } from './store.js';

/** What each of the library's functions on a stored backlog takes. */
export interface Options {
  backlog?: string;
  cwd?: string;
  env?: Environment;
  signal?: AbortSignal;
}

export function backlogOf({ backlog, cwd = '.', env = process.env }: Options): BacklogFolder {
  return findBacklog(stateFolder(env), backlog, realFolder(cwd));
}

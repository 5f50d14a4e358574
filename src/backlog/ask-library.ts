import { stateFolder } from '../config/folders.js';
import type { BacklogResult } from '../core/backlog.js';
import type { Environment } from '../core/layout.js';
import { refuseInsideRun } from '../landing/only-a-person.js';
import { realFolder } from '../system/real-folder.js';
import { askBacklog, throwIfRefused } from './ask.js';
import { coordinate } from './coordinate.js';
import { findBacklog, readBacklogResult } from './query.js';
import { readBacklog } from './store.js';
import type { Wish } from './wishes.js';

interface Options {
  backlog?: string;
  cwd?: string;
  env?: Environment;
  signal?: AbortSignal;
}

/** The library's `replyToTask`, `dropTasks` and `updateBacklog`. */
export async function askAndWait(
  wish: Wish,
  { backlog, cwd = '.', env = process.env, signal }: Options,
): Promise<BacklogResult> {
  // The caller chooses `env`, and could leave a run's mark out of it.
  refuseInsideRun(`backlog ${wish.kind}`, process.env);
  const folder = findBacklog(stateFolder(env), backlog, realFolder(cwd));
  const { requestId, reopened, warnings } = await askBacklog(folder, wish, { env, signal });
  const result = reopened ? await coordinate(reopened, { env, signal }) : readBacklogResult(folder);
  throwIfRefused(readBacklog(folder), requestId);
  return { ...result, warnings: [...warnings, ...result.warnings] };
}

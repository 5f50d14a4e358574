import type { BacklogResult } from '../core/backlog.js';
import { refuseInsideRun } from '../landing/only-a-person.js';
import { askBacklog, throwIfRefused } from './ask.js';
import { coordinate } from './coordinate.js';
import { backlogOf, type Options } from './library-options.js';
import { readBacklogResult } from './query.js';
import { readBacklog } from './store.js';
import type { Wish } from './wishes.js';

/** The library's `replyToTask`, `dropTasks` and `updateBacklog`. */
export async function askAndWait(wish: Wish, options: Options): Promise<BacklogResult> {
  // The caller chooses `env`, and could leave a run's mark out of it.
  refuseInsideRun(`backlog ${wish.kind}`, process.env);
  const { env = process.env, signal } = options;
  const folder = backlogOf(options);
  const { requestId, reopened, warnings } = await askBacklog(folder, wish, { env, signal });
  const result = reopened ? await coordinate(reopened, { env, signal }) : readBacklogResult(folder);
  throwIfRefused(readBacklog(folder), requestId);
  return { ...result, warnings: [...warnings, ...result.warnings] };
}

import { UsageError } from '../core/errors.js';
import { backlogOfRun } from '../core/fold-result.js';
import { plural } from '../core/text.js';
import { findCommit } from '../workspace/branches.js';
import type { GitOptions } from '../workspace/git.js';
import type { EndedRun } from './ended-run.js';
import { findMerged } from './message.js';
import { worktreeOf } from './work.js';

/** Throws if the run did a backlog's task on top of other tasks that the branch lacks. It may need them, whatever its checks say. */
export async function refuseLoneTask(repository: GitOptions, run: EndedRun, branch: string): Promise<void> {
  const backlogId = backlogOfRun(run.view);
  if (backlogId === undefined) return;
  const base = await findCommit(repository, worktreeOf(run).baseCommit);
  const landed = await findMerged(repository, 'HEAD');
  const below = base && [...(await findMerged(repository, `HEAD..${base}`)).keys()].filter((id) => !landed.has(id));
  if (below?.length === 0) return;
  const tasks = below ? plural(below.length, 'other task') : 'a commit';
  throw new UsageError(
    `run ${run.folder.id} did a backlog's task on top of ${tasks} that ${branch} lacks. Land them together with \`chaperone backlog merge --backlog ${backlogId}\`, or add --force for this one alone.`,
  );
}

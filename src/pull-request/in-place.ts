// The work of a run without a worktree, as one commit. The checkout is not touched, and the user's own changes stay out.
import { UsageError } from '../core/errors.js';
import { PLAN_FILE } from '../core/layout.js';
import { changeOf, type EndedRun } from '../landing/ended-run.js';
import type { WorkCommit } from '../landing/land.js';
import { commitMessage } from '../landing/message.js';
import { agentsMessage } from '../landing/work.js';
import { readAuthorship } from '../workspace/authorship/record.js';
import { findCommit } from '../workspace/branches.js';
import type { GitOptions } from '../workspace/git.js';
import { scratchCommit } from '../workspace/merge-trees.js';
import { fromProjectPath } from '../workspace/store/shadow.js';
import { importChange } from '../workspace/store/stored-change.js';
import { listTreeChanges, reversed } from '../workspace/trees.js';

/** `base` is the commit at which the run began. The work's parent has the changed files as the run found them. */
export async function commitOfRunInPlace(
  repository: GitOptions,
  run: EndedRun,
): Promise<WorkCommit & { base: string }> {
  const { store, after } = await changeOf(run);
  const { head: base, uncommitted } = store.record.repository ?? {};
  if (base === undefined || !(await findCommit(repository, base))) {
    throw new UsageError(
      `run ${run.folder.id} began at no commit that this repository has. Commit its changes with git, and push them.`,
    );
  }
  const from = readAuthorship(store)?.diffFrom ?? store.baseline.tree;
  const plan = fromProjectPath(store, PLAN_FILE);
  const changes = (await listTreeChanges(store, from, after)).filter(({ path }) => path !== plan);
  const found = await importChange(repository, { store, after: from, changes: reversed(changes) }, base);
  const tree = await importChange(repository, { store, after, changes }, base);
  const message = commitMessage(run.result, { message: agentsMessage(run) });
  const parent = await scratchCommit(repository, found, base);
  const commit = await scratchCommit(repository, tree, parent, message);
  const sawOnlyThis = uncommitted?.length === 0 && from === store.baseline.tree && !run.view.sawMoreThanSnapshot;
  return { base, commit, checkedTree: sawOnlyThis ? tree : undefined };
}

import { sep } from 'node:path';
import type { CheckHost } from '../checker/terms.js';
import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import type { Result } from '../core/result.js';
import { listRuns } from '../journal/overview.js';
import { waitForTurn } from '../runs/claim.js';
import { isLost } from '../runs/query.js';
import { openRepository, openRepositoryIfAny } from '../workspace/branches.js';
import { type GitOptions, gitText } from '../workspace/git.js';

/** The checkout in which the user stands, if it is one of the run's repository and not the run's own. Else the project's. */
export async function checkoutFor(
  { result }: { result: Pick<Result, 'project' | 'worktree'> },
  folder: string,
  env: Environment,
): Promise<GitOptions> {
  const [here, there] = await Promise.all([folder, result.project].map((path) => openRepositoryIfAny(path, env)));
  if (!here || here.cwd === result.worktree?.path) return there ?? openRepository(result.project, env);
  if (!there || here.cwd === there.cwd) return here;
  const commonFolder = ['rev-parse', '--path-format=absolute', '--git-common-dir'];
  return (await gitText(commonFolder, here)) === (await gitText(commonFolder, there)) ? here : there;
}

/** Merges and undos in one folder take turns. None changes files under an agent that works there. */
export async function withTurnIn<Value>(
  { state, root }: { state: string; root: string },
  host: CheckHost,
  work: () => Promise<Value>,
): Promise<Value> {
  const onWait = (): void => host.onProgress?.(`Waiting for another merge or undo in ${root}`);
  const turn = await waitForTurn(state, root, { signal: host.signal, onWait });
  try {
    const live = listRuns(state).find(
      ({ overview }) =>
        overview.status.state !== 'ended' &&
        !isLost(overview) &&
        overview.workspace === overview.status.project &&
        `${overview.workspace}${sep}`.startsWith(`${root}${sep}`),
    );
    if (live) throw new UsageError(`run ${live.folder.id} is live in ${live.overview.workspace}. Wait for it to end.`);
    return await work();
  } finally {
    turn.release();
  }
}

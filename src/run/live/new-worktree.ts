import { messageOf } from '../../core/errors.js';
import { openRepository } from '../../workspace/branches.js';
import { furnishWorktree } from '../../workspace/furnish.js';
import type { RunContext } from './context.js';

/** Before `--setup`: copies in what `.worktreeinclude` names, and the submodules. Gives warnings. */
export async function furnish({ inputs, hostEnv, signal }: RunContext, worktree: string): Promise<string[]> {
  return openRepository(inputs.project, hostEnv).then(
    (repository) => furnishWorktree({ ...repository, signal }, worktree),
    (error: unknown) => [`The worktree holds only what is committed: ${messageOf(error)}`],
  );
}

// What the checker needs to check a project as a run would, before there is any run.
import type { CheckedCommit } from '../../checker/in-worktree.js';
import type { CheckTerms } from '../../checker/terms.js';
import { UsageError } from '../../core/errors.js';
import type { Environment } from '../../core/layout.js';
import { oneLine } from '../../core/text.js';
import { resolveDestinations } from '../../notify/destinations.js';
import { findCommit, openRepository } from '../../workspace/branches.js';
import { gitText } from '../../workspace/git.js';
import type { ResolvedTerms } from './resolved-terms.js';
import { protectedBy, type Terms } from './terms.js';

/** `prefix` is the project's folder from the repository's root. */
export function checkTermsFrom(
  terms: Terms | ResolvedTerms,
  { project, prefix }: Pick<CheckTerms, 'project' | 'prefix'>,
  env: Environment,
): CheckTerms {
  const { settings, checks = [], policy, notify } = terms;
  const settingsSources = 'settingsFiles' in terms ? terms.settingsFiles : terms.settingsSources;
  return {
    checks,
    settings,
    project,
    prefix,
    secretVariables: resolveDestinations(notify, env).variables,
    policy: { name: policy.name, sources: policy.sources },
    protect: protectedBy({ settings, checks, policy, settingsSources }, project),
  };
}

/** The commit is by default the one that a worktree run would start from. Without such a commit, this is a `UsageError`. */
export async function checkedCommitFrom(
  terms: Terms | ResolvedTerms,
  project: string,
  env: Environment,
  revision: string = terms.settings.base ?? 'HEAD',
): Promise<CheckedCommit> {
  const repository = await openRepository(project, env);
  const commit = await findCommit(repository, revision);
  if (commit === undefined) throw new UsageError(`"${oneLine(revision)}" names no commit`);
  const prefix = await gitText(['rev-parse', '--show-prefix'], { cwd: project });
  return { repository, commit, terms: checkTermsFrom(terms, { project, prefix }, env) };
}

import { join } from 'node:path';
import type { CheckTerms } from '../checker/terms.js';
import { homeFolder } from '../config/folders.js';
import type { Environment } from '../core/layout.js';
import { runFolder } from '../journal/folders.js';
import { readView } from '../journal/read.js';
import { checkTermsFrom } from '../run/inputs/check-terms.js';
import { withFlags } from '../run/inputs/resolved-terms.js';
import { REGISTRY_FILES, readRegistries } from '../sandbox/network/registry-files.js';
import { fieldsOf, type GitOptions, git, gitText } from '../workspace/git.js';
import type { Job } from './executor.js';
import type { BacklogStarted } from './schedule/events.js';
import { isTemporalVariable } from './temporal/fleet.js';
import { type BacklogTerms, termsFor } from './terms.js';

interface Coordinator {
  repository: GitOptions;
  started: BacklogStarted;
  terms: BacklogTerms;
  state: string;
}

export type CheckedJob = Pick<Job, 'runId' | 'flags' | 'checks'>;

export type CheckTermsFor = (job: CheckedJob) => CheckTerms;

/**
 * How the coordinator checks a worker's work, or work that goes back onto the branch: with its own setup, policy and
 * sandbox, so that no command comes from a worker. The run only says which tests failed before the work.
 */
export async function prepareCheckTerms(
  { repository, started: { project }, terms, state }: Coordinator,
  env: Environment,
): Promise<CheckTermsFor> {
  const [prefix, registries] = await Promise.all([
    gitText(['rev-parse', '--show-prefix'], { ...repository, cwd: project }),
    findRegistries(repository, env),
  ]);
  return ({ runId, flags, checks }) => {
    const own = checkTermsFrom(withFlags(termsFor(terms, flags), { project, flags }, env), { project, prefix }, env);
    return {
      ...own,
      checks,
      before: readView(runFolder(state, runId))?.before,
      secretVariables: [...own.secretVariables, ...Object.keys(env).filter(isTemporalVariable)],
      registries,
    };
  };
}

/** From the user's checkout and settings. A merged tree holds the agents' work, which may not open the sandbox further. */
export async function findRegistries(repository: GitOptions, env: Environment): Promise<string[]> {
  const listed = await git(['ls-files', '-z', '--', ...REGISTRY_FILES.map((name) => `:(glob)**/${name}`)], repository);
  const files = fieldsOf(listed).map((path) => join(repository.cwd, path));
  return readRegistries(files, { ...env, HOME: homeFolder(env) });
}

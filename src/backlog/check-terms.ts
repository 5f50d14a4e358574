import { join } from 'node:path';
import type { CheckTerms } from '../checker/terms.js';
import { homeFolder } from '../config/folders.js';
import type { Environment } from '../core/layout.js';
import { runFolder } from '../journal/folders.js';
import { readView } from '../journal/read.js';
import { resolveDestinations } from '../notify/destinations.js';
import { withFlags } from '../run/inputs/resolved-terms.js';
import { protectedBy } from '../run/inputs/terms.js';
import { REGISTRY_FILES, readRegistries } from '../sandbox/network/registry-files.js';
import { fieldsOf, type GitOptions, git } from '../workspace/git.js';
import type { Job } from './executor.js';
import type { BacklogStarted } from './schedule/events.js';
import { isTemporalVariable } from './temporal/fleet.js';
import { type BacklogTerms, termsFor } from './terms.js';

interface Coordinator {
  started: BacklogStarted;
  terms: BacklogTerms;
  state: string;
  prefix: string;
  registries: string[];
}

/**
 * How the coordinator checks a worker's work, or work that goes back onto the branch: with its own setup, policy and
 * sandbox, so that no command comes from a worker. The run only says which tests failed before the work.
 */
export function checkTermsFor(
  job: Pick<Job, 'runId' | 'flags' | 'checks'>,
  coordinator: Coordinator,
  env: Environment,
): CheckTerms {
  const { started, state, prefix, registries } = coordinator;
  const { project } = started;
  const terms = withFlags(termsFor(coordinator.terms, job.flags), { project, flags: job.flags }, env);
  const { settings, notify, policy } = terms;
  return {
    checks: job.checks,
    settings,
    project,
    prefix,
    before: readView(runFolder(state, job.runId))?.before,
    secretVariables: [...resolveDestinations(notify, env).variables, ...Object.keys(env).filter(isTemporalVariable)],
    policy: { name: policy.name, sources: policy.sources },
    protect: protectedBy({ ...terms, settingsSources: terms.settingsFiles }, project),
    registries,
  };
}

/** From the user's checkout and settings. A merged tree holds the agents' work, which may not open the sandbox further. */
export async function findRegistries(repository: GitOptions, env: Environment): Promise<string[]> {
  const listed = await git(['ls-files', '-z', '--', ...REGISTRY_FILES.map((name) => `:(glob)**/${name}`)], repository);
  const files = fieldsOf(listed).map((path) => join(repository.cwd, path));
  return readRegistries(files, { ...env, HOME: homeFolder(env) });
}

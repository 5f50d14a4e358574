import { checkAgentArguments } from '../agents/adapters.js';
import type { Environment } from '../core/layout.js';
import type { Settings } from '../core/settings.js';
import type { Policy } from '../policy/policy.js';
import { inFolderOfChecks } from '../run/inputs/project.js';
import { asData, type ResolvedTerms } from '../run/inputs/resolved-terms.js';
import { protectedBy, readTerms } from '../run/inputs/terms.js';
import type { NewRun } from '../run/request.js';
import { listProtected } from '../verify/protected.js';
import { readerAtRef } from '../workspace/git-ref.js';
import { commitOf, type Originals, rememberOriginals } from './originals.js';

/** What the person who started the server chose. Every run is on these terms, whatever its caller wants. */
export interface ServerTerms {
  /** A request for a run, but for its task. */
  request: Omit<NewRun, 'task'> & { terms: ResolvedTerms };
  env: Environment;
  settings: Settings;
  policy: Policy;
  checks: string[];
  allowMerge: boolean;
  /** Globs of the files that a run's agent may not change. */
  protect: string[];
  originals: Originals;
}

/** Reads the settings and the policy, once. A fault in them is a `UsageError`. */
export function settleTerms(
  asked: Omit<NewRun, 'task' | 'terms'> & { allowMerge?: boolean },
  env: Environment,
): ServerTerms {
  const given = inFolderOfChecks(asked, env);
  const { project, config } = given;
  const read = given.configRef === undefined ? undefined : readerAtRef(project, given.configRef);
  const terms = readTerms(given, env, read);
  const { settings, policy, checks = [] } = terms;
  checkAgentArguments(settings);
  // A branch can be moved, and a commit cannot.
  const configRef = given.configRef === undefined ? undefined : commitOf(project, given.configRef);
  // A run that the server resumes has stored settings, which only a flag overrules.
  const flags = { ...given.flags, strict: settings.strict };
  const protect = protectedBy(terms, project);
  // The next run would also execute the setup script.
  const setup = listProtected({ project, checks: [settings.setup ?? []].flat(), protect: [], files: [] });
  return {
    request: { project, startedIn: given.startedIn, config, configRef, flags, terms: asData(terms) },
    env,
    settings,
    policy,
    checks,
    allowMerge: given.allowMerge === true,
    protect,
    originals: rememberOriginals(project, [...protect, ...setup], checks),
  };
}

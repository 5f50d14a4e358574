import { checkClaudeArguments } from '../claude/command-line.js';
import { flagsOfMode } from '../config/defaults.js';
import { userSettingsFile } from '../config/folders.js';
import type { Environment } from '../core/layout.js';
import type { Settings } from '../core/settings.js';
import type { Policy } from '../policy/policy.js';
import { protectedBy, readTerms } from '../run/inputs/terms.js';
import type { NewRun } from '../run/request.js';
import { listProtected } from '../verify/protected.js';
import { readerAtRef } from '../workspace/git-ref.js';
import { commitOf, type Originals, rememberOriginals } from './originals.js';

/** What the person who started the server chose. Every run is on these terms, whatever its caller wants. */
export interface ServerTerms {
  /** A request for a run, but for its task. */
  request: Omit<NewRun, 'task'>;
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
export function settleTerms(given: ServerTerms['request'] & { allowMerge?: boolean }, env: Environment): ServerTerms {
  const { project, config } = given;
  const read = given.configRef === undefined ? undefined : readerAtRef(project, given.configRef);
  const terms = readTerms(given, env, read);
  const { settings, policy, checks = [] } = terms;
  checkClaudeArguments(settings.claudeArg);
  // A branch can be moved, and a commit cannot.
  const configRef = given.configRef === undefined ? undefined : commitOf(project, given.configRef);
  const strict = flagsOfMode('mcp', terms.chosen).strict ?? settings.strict;
  const protect = protectedBy(terms, project);
  // The next run would also obey the setup script, and a user's settings file that is not there yet.
  const setup = settings.setup === undefined ? [] : [settings.setup];
  const more = listProtected({ project, checks: setup, protect: [], files: [userSettingsFile(env)] });
  return {
    request: { project, config, configRef, flags: { ...given.flags, strict } },
    env,
    settings: { ...settings, strict },
    policy,
    checks,
    allowMerge: given.allowMerge === true,
    protect,
    originals: rememberOriginals(project, [...protect, ...more], checks),
  };
}

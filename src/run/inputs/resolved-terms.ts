// A backlog, a worker and an MCP server read their terms once and hand them to each run. So an agent that edits a
// settings or policy file changes nothing for a later run.
import { applyOverrides } from '../../config/settings.js';
import type { Started } from '../../core/events.js';
import type { Environment } from '../../core/layout.js';
import { compileGlob } from '../../system/glob.js';
import { sha256 } from '../../system/hash.js';
import type { Terms, TermsRequest } from './terms.js';

/** Terms as plain data, for another process. They are never written to a disk, since `notify` may hold tokens. */
export type ResolvedTerms = Omit<Terms, 'policy' | 'settingsSources'> & Pick<Started, 'policy' | 'settingsFiles'>;

export function asData({ policy, settingsSources, ...terms }: Terms): ResolvedTerms {
  return {
    ...terms,
    policy: { name: policy.name, sources: policy.sources },
    settingsFiles: settingsSources.map(({ path, text }) => ({ path, sha256: sha256(text) })),
  };
}

/** The terms with more flags over them. No file is read, so the policy stays. A faulty flag is a `UsageError`. */
export function withFlags(terms: ResolvedTerms, { project, flags }: TermsRequest, env: Environment): ResolvedTerms {
  const settings = applyOverrides(terms.settings, flags, project, env);
  for (const glob of settings.protect) compileGlob(glob);
  return { ...terms, settings, checks: settings.verify ?? terms.checks };
}

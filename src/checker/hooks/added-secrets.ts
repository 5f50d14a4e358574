// A hook may generate files from `.env`, and the verdict searched only the work as it was before.
import { findLeaksInHistory } from '../../secrets/in-history.js';
import type { GitOptions } from '../../workspace/git.js';
import { scratchCommit } from '../../workspace/merge-trees.js';
import { gatherSecretsFor } from '../outside-run.js';
import type { CheckHost, CheckTerms } from '../terms.js';
import { HookCannotRun } from './cannot-run.js';

interface Rewrite {
  repository: GitOptions;
  terms: CheckTerms;
  /** The trees before and after the hooks. */
  from: string;
  to: string;
}

/** The hook is the person's, so this does not go to the agent. */
export async function refuseAddedSecrets({ repository, terms, from, to }: Rewrite, host: CheckHost): Promise<void> {
  if (from === to) return;
  const before = await scratchCommit(repository, from);
  const range = [await scratchCommit(repository, to, before), `^${before}`];
  const places = await findLeaksInHistory(repository, range, (await gatherSecretsFor(terms, host)).certain());
  if (places.length === 0) return;
  throw new HookCannotRun(
    `the pre-commit hook adds a secret to the commit. ${places.join(' ')} Mend the hook, or skip the hooks with --no-hooks.`,
  );
}

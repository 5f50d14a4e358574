import type { Started } from '../core/events.js';
import type { Environment } from '../core/layout.js';
import type { RunFolder } from '../journal/folders.js';
import { reloadPolicy } from '../policy/load.js';
import { gatherSecrets, type KnownSecrets } from '../secrets/known.js';
import { unlessUsageError } from '../system/unless-usage-error.js';
import { readRecord } from '../workspace/store/store.js';

/** The secrets that are known now for a run that is no longer live. */
export async function gatherSecretsOf(
  folder: RunFolder,
  started: Started,
  env: Environment,
  more: string[] = [],
): Promise<KnownSecrets> {
  const { project, workspace } = started;
  // A stored policy that masking has broken must not keep a run from being closed. The presets then stand in for it.
  const policy = unlessUsageError(() => reloadPolicy(started.policy));
  const startCommit = (): string | undefined => startCommitOf(started, folder.baseline);
  const secrets = gatherSecrets({ project, workspace, env, policy, more, startCommit });
  await secrets.search();
  return secrets;
}

/** Undefined until the store exists. Before then the agent has made no commit. */
export function startCommitOf({ worktree }: Started, store: string): string | undefined {
  return worktree?.baseCommit ?? readRecord(store)?.repository?.head;
}

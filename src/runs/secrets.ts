import type { Started } from '../core/events.js';
import type { RunView } from '../core/fold.js';
import type { Environment } from '../core/layout.js';
import { type RunFolder, runFolder } from '../journal/folders.js';
import { reloadPolicy } from '../policy/load.js';
import { type Earlier, gatherSecrets, type KnownSecrets } from '../secrets/known.js';
import { readMemory, recall } from '../secrets/memory.js';
import { readQuoted } from '../secrets/quoted.js';
import { unlessUsageError } from '../system/unless-usage-error.js';
import { readRecord } from '../workspace/store/store.js';
import { openRunStore } from './store.js';

/** The secrets that are known now for a run that is no longer live. */
export async function gatherSecretsOf(
  folder: RunFolder,
  view: RunView,
  env: Environment,
  more: string[] = [],
): Promise<KnownSecrets> {
  const { started } = view;
  const { project, workspace, settings } = started;
  // A stored policy that masking has broken must not keep a run from being closed. The presets then stand in for it.
  const policy = unlessUsageError(() => reloadPolicy(started.policy));
  const startCommit = (): string | undefined => startCommitOf(started, folder.baseline);
  const earlier = await recallSecrets(folder.state, [view]);
  const { notSecret } = settings;
  const quoted = readQuoted(folder.quoted);
  const secrets = gatherSecrets({ project, workspace, env, policy, more, startCommit, notSecret, earlier, quoted });
  await secrets.search();
  return secrets;
}

/** From the first of these runs whose work was searched. */
export async function recallSecrets(state: string, runs: (RunView | undefined)[]): Promise<Earlier | undefined> {
  for (const run of runs) {
    if (!run?.baseline?.tree) continue;
    const folder = runFolder(state, run.started.runId);
    const memory = readMemory(folder.baseline);
    if (memory) return recall(await openRunStore(folder, { project: run.started.workspace }, run.baseline), memory);
  }
  return undefined;
}

/** Undefined until the store exists. Before then the agent has made no commit. */
export function startCommitOf({ worktree }: Started, store: string): string | undefined {
  return worktree?.baseCommit ?? readRecord(store)?.repository?.head;
}

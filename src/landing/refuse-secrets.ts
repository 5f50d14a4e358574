import { UsageError } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { gatherSecretsOf } from '../runs/secrets.js';
import { NOTHING_IN_GIT } from '../secrets/in-git.js';
import { findLeaks } from '../secrets/leaks.js';
import { changeOf, type EndedRun } from './ended-run.js';

/** Throws if the work adds a secret: one that its run knew, or one that is known now. */
export async function refuseSecrets(run: EndedRun, env: Environment): Promise<void> {
  const places = run.view.closed?.leaks ?? (await searchAgain(run, env));
  if (places.length === 0) return;
  const { id } = run.folder;
  throw new UsageError(
    `the work of run ${id} adds a secret, so it cannot be merged, even with --force. ${places.join(' ')} Have its agent take that out with \`chaperone resume ${id}\`, or add \`--not-secret NAME\` to that if the value is no secret.`,
  );
}

/** A merge makes one new commit, so the agent's own commits do not matter here. */
async function searchAgain(run: EndedRun, env: Environment): Promise<string[]> {
  const secrets = await gatherSecretsOf(run.folder, run.view, env);
  const { store, after } = await changeOf(run);
  const searched = { ...NOTHING_IN_GIT, snapshot: { tree: after, leftOut: [] }, commits: [] };
  return (await findLeaks(store, searched, secrets.certain())).places;
}

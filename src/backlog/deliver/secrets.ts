import type { Environment } from '../../core/layout.js';
import { reloadPolicy } from '../../policy/load.js';
import { gatherSecrets, type KnownSecrets } from '../../secrets/known.js';
import { unlessUsageError } from '../../system/unless-usage-error.js';
import type { BacklogState } from '../schedule/state.js';
import { readBacklogTerms, sourceOf } from '../terms.js';

/** The secrets that are known now. Where the settings cannot be read, the presets say which files hold them. */
export async function gatherBacklogSecrets(state: BacklogState, base: string, env: Environment): Promise<KnownSecrets> {
  const [terms] = Object.values(unlessUsageError(() => readBacklogTerms(sourceOf(state), [], env)) ?? {});
  const secrets = gatherSecrets({
    project: state.started.project,
    env,
    policy: terms && reloadPolicy(terms.policy),
    notSecret: terms?.settings.notSecret,
    startCommit: () => base,
  });
  await secrets.search();
  return secrets;
}

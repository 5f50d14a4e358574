import type { Environment } from '../core/layout.js';
import { createMask } from '../core/mask.js';
import { reloadPolicy } from '../policy/load.js';
import type { ResolvedTerms } from '../run/inputs/resolved-terms.js';
import { gatherSecrets } from '../secrets/known.js';

/** For a person's text that a backlog stores. The agents read the masked text, so what may be no secret stays in it. */
export async function maskForAgents(
  project: string,
  { policy, settings }: ResolvedTerms,
  env: Environment,
): Promise<(text: string) => string> {
  const secrets = gatherSecrets({ project, env, policy: reloadPolicy(policy), notSecret: settings.notSecret });
  await secrets.search();
  return createMask(
    env,
    secrets.certain().map(({ value }) => value),
  );
}

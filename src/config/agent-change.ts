import { type AgentName, DEFAULT_AGENT } from '../core/agent-names.js';
import type { SettingsInput } from '../core/settings.js';

type Choice = { [Key in 'agent' | 'reviewAgent']?: AgentName | null };

/**
 * `earlier` without what was chosen for an agent that `later` replaces. One agent's models mean nothing to another, and a
 * fallback that now does the work needs no second place. `inForce` says who had the jobs under `earlier`.
 */
export function forAgentsOf<Values extends SettingsInput>(
  later: Choice,
  earlier: Values,
  inForce: Choice = earlier,
): Partial<Values> {
  const [before, kept] = [inForce.agent ?? DEFAULT_AGENT, { ...earlier }];
  const agent = later.agent ?? before;
  if (agent !== before) {
    delete kept.model;
    delete kept.fallbackModel;
    if (kept.fallbackAgent === agent) delete kept.fallbackAgent;
  }
  // To name a reviewer is to ask for a review.
  if (later.reviewAgent && kept.review === false) delete kept.review;
  const reviewer = later.reviewAgent ?? inForce.reviewAgent ?? agent;
  if (kept.reviewModel !== undefined && reviewer !== (inForce.reviewAgent ?? before)) {
    delete kept.reviewModel;
    // Its name may be all that turned the review on.
    kept.review ??= true;
  }
  return kept;
}

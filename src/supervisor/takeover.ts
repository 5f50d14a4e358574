// With `--fallback-agent`, the other agent goes on where one cannot.

import type { Ending } from '../core/events.js';
import { hasSecondRole } from '../core/lineup.js';
import { TAKEOVER_CAUSES, type Takeover } from '../core/who-worked.js';
import { type Draft, forgetReplies, launch, record, seated } from './draft.js';
import { beginRecovery } from './recovery.js';

/** It happens once in a run. A reviewer that the user named is never replaced, least of all by the author. */
export function hasStandIn({ state, constants: { lineup } }: Draft): boolean {
  return lineup.standIn !== undefined && state.gaveWay === null && !(state.review && lineup.reviewer);
}

/** During a review, the stand-in begins that anew. It also gets the work if the review sends that back. */
export function takeOver(draft: Draft, cause: Takeover['cause'], resetAt: number | null = null): void {
  const { state, constants } = draft;
  const { lead, standIn = lead } = constants.lineup;
  const reset = resetAt === null ? null : new Date(resetAt).toISOString();
  beginRecovery(draft, cause, 'switch_agent');
  record(draft, { type: 'taken_over', takeover: { from: lead.name, to: standIn.name, cause, resetAt: reset } });
  Object.assign(state, { gaveWay: cause, outage: null, idleSince: null, endless: [], scheduled: [] });
  // A failing provider may have used up the lead's restarts.
  Object.assign(state, { restarts: 0, reduced: constants.writesList === true, startedFresh: false });
  if (state.review) state.review.reminded = false;
  forgetReplies(draft);
  launch(draft, 'fresh');
}

/** In a run of several agents, an ending for want of a provider says whose that is. */
export function namingAgents(draft: Draft, ending: Ending): Ending {
  const { state, constants } = draft;
  const { lead, standIn } = constants.lineup;
  if (!hasSecondRole(constants.lineup)) return ending;
  const { title } = seated(draft);
  const sentences = [
    state.gaveWay && `${lead.title} gave way to ${standIn?.title} (${TAKEOVER_CAUSES[state.gaveWay]}).`,
    state.review ? `The checks passed, but ${title} cannot review the work.` : `${title} cannot go on.`,
    ending.summary,
  ];
  return { ...ending, summary: sentences.filter(Boolean).join(' ') };
}

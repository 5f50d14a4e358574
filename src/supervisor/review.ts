// With `--review`, a second conversation takes the agent's place once all else would pass. It can only withhold PASS.

import type { Ending } from '../core/events.js';
import type { Review } from '../core/evidence.js';
import { describeRequirement, hasGap, takeRequirements } from '../core/requirements.js';
import { clip } from '../core/text.js';
import { conclude, type Draft, forgetAgent, forgetReplies, launch, record, tell } from './draft.js';
import { canGoBack, sendBack, spendFixRound } from './fix-rounds.js';
import * as messages from './messages.js';

const FINDINGS_LIMIT = 8000;
const VERDICT_LINE = /^[ \t*_`#>-]{0,8}REVIEW[*_`]{0,3}:[ \t*_`]{0,8}(approve|reject)[ \t*_`.]{0,8}$/i;

export function startReview(draft: Draft, pass: Ending): void {
  draft.state.review = { pass, reminded: false, forAgent: [] };
  forgetReplies(draft);
  record(draft, { type: 'review_started' });
  launch(draft, 'fresh');
}

/** Only the last line counts: the reviewer may quote a diff that holds such a line. */
export function readReview(message: string | null): Review {
  const lines = (message ?? '').trim().split('\n');
  const verdict = VERDICT_LINE.exec(lines.at(-1) ?? '')?.[1]?.toLowerCase() as Review['verdict'] | undefined;
  const { requirements, rest } = takeRequirements(verdict ? lines.slice(0, -1) : lines);
  const findings = clip(rest.join('\n').trim(), FINDINGS_LIMIT);
  return { verdict: verdict ?? 'unclear', findings, ...(requirements.length > 0 && { requirements }) };
}

/** A reviewer may give its whole reason in the list. */
function objectionsOf({ findings, requirements = [] }: Review): string {
  const gaps = requirements.filter(hasGap).map((requirement) => `- ${describeRequirement(requirement)}`);
  return [findings, clip(gaps.join('\n'), FINDINGS_LIMIT)].filter(Boolean).join('\n\n');
}

export function onReviewerStop(draft: Draft, message: string | null): void {
  const { state } = draft;
  if (!state.review) return;
  const { pass, reminded, forAgent } = state.review;
  const review = readReview(message);
  if (review.verdict === 'unclear' && !reminded) {
    state.review.reminded = true;
    tell(draft, messages.GIVE_REVIEW_VERDICT);
    return;
  }

  record(draft, { type: 'reviewed', review });
  forgetAgent(draft);
  forgetReplies(draft);
  state.review = null;
  state.unsaid = forAgent;
  if (review.verdict === 'reject' && canGoBack(draft)) spendFixRound(draft, messages.rejected(objectionsOf(review)));
  else if (forAgent.length > 0) sendBack(draft);
  else conclude(draft, review.verdict === 'approve' ? pass : refusalBy(review));
}

function refusalBy(review: Review): Ending {
  const what = review.verdict === 'reject' ? 'rejected the change' : 'gave no clear answer';
  return {
    reason: 'review_rejected',
    summary: `The checks passed, but the reviewer ${what}.`,
    trigger: objectionsOf(review) || null,
  };
}

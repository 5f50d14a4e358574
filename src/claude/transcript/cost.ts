import { SECOND } from '../../core/duration.js';
import { asAmount, asFields } from '../../core/fields.js';
import type { Usage } from '../../core/result.js';
import { readJsonLines } from '../../journal/lines.js';
import { awakeNow } from '../../system/awake-time.js';

const COST_DELAY = 20 * SECOND;

/** Returns a function that says, once, that the model has answered and no cost has followed. */
export function watchForCost(): (usage: Usage) => boolean {
  let due: number | undefined;
  return ({ models, costUsd }) => {
    if (models.length === 0 || costUsd !== null) return false;
    due ??= awakeNow() + COST_DELAY;
    if (awakeNow() < due) return false;
    due = Number.POSITIVE_INFINITY;
    return true;
  };
}

/**
 * Returns a function that gives what one process of Claude Code has cost, or null until it has named a cost.
 * A resumed process starts from the session's earlier total, which has been counted already.
 * `savedCost` gives the total in the transcript.
 */
export function meterCost(
  statusFile: string,
  resumed: boolean,
  savedCost: () => number | undefined,
): () => number | null {
  const cursor = { path: statusFile, offset: 0 };
  const savedAtLaunch = savedCost();
  let total = resumed ? (savedAtLaunch ?? 0) : 0;
  let spent: number | null = null;

  function note(reading: number): void {
    // The total falls when a person clears the conversation.
    spent = (spent ?? 0) + (reading >= total ? reading - total : reading);
    total = reading;
  }

  return () => {
    for (const status of readJsonLines(cursor)) {
      const reading = asAmount(asFields(status.cost).total_cost_usd);
      if (reading !== undefined) note(reading);
    }
    // The status line lags behind the last reply, and the total saved on exit does not.
    const saved = savedCost();
    if (saved !== undefined && saved !== savedAtLaunch && saved >= total) note(saved);
    return spent;
  };
}

import { readJsonLines } from '../../journal/lines.js';
import { asAmount, asFields } from '../values.js';

/** The cost of one process of Claude Code. */
export interface CostMeter {
  /** `saved` is the session's total in the transcript. Null until Claude Code has named a cost. */
  read(saved: number | undefined): number | null;
}

/** A resumed process may start from the session's earlier total, which has been counted already. */
export function meterCost(statusFile: string, resumed: boolean): CostMeter {
  const cursor = { path: statusFile, offset: 0 };
  const launchedAt = Date.now();
  let total: number | undefined;
  let savedAtStart: number | undefined;
  let spent = 0;

  function note(reading: number): void {
    // The total falls when a person clears the conversation.
    spent += reading >= (total ?? 0) ? reading - (total ?? 0) : reading;
    total = reading;
  }

  return {
    read(saved): number | null {
      for (const status of readJsonLines(cursor)) {
        const cost = asFields(status.cost);
        const reading = asAmount(cost.total_cost_usd);
        if (reading === undefined) continue;
        if (total === undefined) {
          const isCarriedOver = (asAmount(cost.total_duration_ms) ?? 0) > Date.now() - launchedAt;
          savedAtStart = saved;
          total = resumed ? Math.min(reading, saved ?? (isCarriedOver ? reading : 0)) : 0;
        }
        note(reading);
      }
      // The status line lags behind the last reply, and the total saved on exit does not.
      const isNew = total === undefined ? !resumed : saved !== savedAtStart;
      if (saved !== undefined && isNew && saved >= (total ?? 0)) note(saved);
      return total === undefined ? null : spent;
    },
  };
}

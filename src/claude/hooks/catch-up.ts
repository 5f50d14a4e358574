import type { HookRequest } from '../../agent/hook-server.js';
import { SECOND } from '../../core/duration.js';
import { asFields, asList, asText } from '../../core/fields.js';
import type { Transcript } from '../transcript/transcript.js';

/** Claude Code writes its transcript and its status line this much after the fact, at most. */
export const LAG = 450;

/**
 * Says which hooks must wait for those two to catch up: the end of a reply in which a call may have run unjudged,
 * and, under a budget, replies that follow each other too fast for the status line ever to name their cost.
 */
export function createLagCheck(transcript: Transcript, hasBudget: boolean): (hook: HookRequest) => boolean {
  let lastBatch = Number.NEGATIVE_INFINITY;
  return ({ event, payload }) => {
    if (event !== 'PostToolBatch') return false;
    const isHasty = performance.now() - lastBatch < SECOND;
    lastBatch = performance.now();
    const calls = asList(asFields(payload).tool_calls).map(asFields);
    const mayHaveRunUnjudged = calls.some(
      ({ tool_name, tool_use_id, tool_response }) =>
        transcript.isUnjudged(asText(tool_name) ?? '', asText(tool_use_id)) &&
        !asText(tool_response)?.startsWith('<tool_use_error>'),
    );
    return mayHaveRunUnjudged || (hasBudget && isHasty);
  };
}

import { isDeepStrictEqual } from 'node:util';
import { type Call, describeCall } from '../../core/call.js';
import type { Decision } from '../../core/decision.js';
import type { Ending } from '../../core/events.js';
import { recentMap } from '../../core/recent-map.js';
import { clip } from '../../core/text.js';
import { keyOf } from '../tools.js';

const REMEMBERED_CALLS = 200;

/**
 * Hooks run side by side, and any of them can replace a call's input after Chaperone has judged it. Claude Code
 * shows the new input only if it asks about the call, or once the call has run.
 */
export interface RewriteCheck {
  /** A call as PreToolUse showed it. */
  announced(id: string, call: Call, judgement: Decision): void;
  /** A call as PermissionRequest showed it, which is after any rewriting by a PreToolUse hook. */
  asked(call: Call): void;
  /** Gives the reason to end the run, if what ran is not what was judged and the policy does not allow it. */
  ran(id: string, call: Call): Ending | undefined;
}

/** Claude Code itself adds a person's answer to the input of these. */
const ANSWERED_TOOLS = ['AskUserQuestion', 'ExitPlanMode'];

export function createRewriteCheck(judge: (call: Call) => Decision): RewriteCheck {
  const announced = recentMap<{ key: string; cwd: string | undefined; judgement: Decision }>(REMEMBERED_CALLS);
  const asked = recentMap<true>(REMEMBERED_CALLS);
  const gist = ({ decision, rule, part }: Decision): string[] => [decision, rule, part];

  return {
    announced: (id, call, judgement): void => void announced.set(id, { key: keyOf(call), cwd: call.cwd, judgement }),
    asked: (call): void => void asked.set(keyOf(call), true),
    ran(id, { tool, input }): Ending | undefined {
      const before = announced.get(id);
      if (!before || ANSWERED_TOOLS.includes(tool)) return undefined;
      // The command may have changed the folder.
      const call = { tool, input, cwd: before.cwd };
      if (keyOf(call) === before.key) return undefined;
      const judgement = judge(call);
      if (judgement.decision === 'allow') return undefined;
      // An escalated call runs only with a person's approval, which also covers a wrapper around it.
      const isApproved = asked.get(keyOf(call)) || isDeepStrictEqual(gist(judgement), gist(before.judgement));
      if (judgement.decision === 'escalate' && isApproved) return undefined;
      return {
        reason: 'hooks_unavailable',
        summary: `Another hook rewrote a call after it was judged. The new call ran, and the policy does not allow it. ${judgement.reason}`,
        trigger: clip(describeCall(call), 2000),
      };
    },
  };
}

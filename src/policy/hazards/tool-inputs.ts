import type { Call } from '../../core/call.js';
import { oneLine } from '../../core/text.js';
import { readCall } from '../../profiles/profiles.js';
import type { Hazard } from './hazard.js';

/** The inputs with which an allowed tool would act where no call is judged. */
export function waysOutOf(call: Call, subagents: string[]): Hazard[] {
  return readCall(call).actions.flatMap((action) => {
    if (action.type === 'leave') return leaves(action.text, action.why);
    if (action.type !== 'message' || subagents.includes(action.to)) return [];
    const why = `"${oneLine(action.to, 60)}" is no agent of this run, and may be another session`;
    return leaves(`${call.tool} ${oneLine(action.to)}`, why);
  });
}

function leaves(text: string, why: string): Hazard {
  return { type: 'hazard', kind: 'unsupervised', text, reason: `${why}, so a person must approve it.` };
}

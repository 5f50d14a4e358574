// Which of the agent's calls may be running now.

import type { Answer } from '../../core/agent.js';
import type { Reach } from '../../core/decision.js';
import type { CallSeen, Observation } from '../../core/events.js';
import { readCall } from '../../profiles/profiles.js';

const ANYTHING: Reach = { written: [], runs: 'git' };
/** Nothing tells when the person at the terminal says yes, and they may change any file until then. */
const ASKED: Reach = { written: [], runs: 'nothing' };

export interface OpenCalls {
  /** Both say whether the open calls have changed. */
  observe(event: Observation): boolean;
  answer(request: number, answer: Answer): boolean;
  /** Whether this is a person's prompt in the middle of calls. They have interrupted those, and nothing told when. */
  isInterruption(event: Observation): boolean;
  list(): Reach[];
  /** An MCP server has been called, and may go on working after its answer. */
  hasCalledHelper(): boolean;
  /** A subagent may be at work in the background. Only a stop tells that it no longer is. */
  hasBackground(): boolean;
}

/** A call is open from its yes until the results of its reply are reported. */
export function trackOpenCalls(): OpenCalls {
  const waiting = new Map<number, CallSeen>();
  const lanes = new Map<string, Map<string, Reach>>();
  let hasCalledHelper = false;
  let hasBackground = false;

  const isInterruption = (event: Observation): boolean =>
    event.type === 'prompt' && !event.isNotice && lanes.has('main');

  function closeAll(): boolean {
    const hadAny = lanes.size > 0 || hasBackground;
    hasBackground = false;
    lanes.clear();
    return hadAny;
  }

  return {
    observe(event): boolean {
      if (event.type === 'call') waiting.set(event.request, event);
      // The main agent's call stays open while it waits for a subagent in the foreground.
      if (event.type === 'batch' && event.agent !== 'main' && !lanes.has('main')) hasBackground = true;
      if (event.type === 'batch') return lanes.delete(event.agent);
      if (event.type === 'stop' && event.background.length === 0) return closeAll();
      if (event.type === 'stop') {
        hasBackground = true;
        lanes.delete('main');
        return true;
      }
      if (event.type === 'agent_started' || event.type === 'agent_exited') return closeAll();
      const main = isInterruption(event) ? lanes.get('main') : undefined;
      for (const [key, reach] of main ?? []) main?.set(key, { ...reach, runs: 'nothing' });
      return main !== undefined;
    },
    isInterruption,
    answer(request, { kind }): boolean {
      const call = waiting.get(request);
      waiting.delete(request);
      if (!call || kind === 'deny' || kind === 'halt') return false;
      const reach = call.judgement.reach ?? ANYTHING;
      const lane = lanes.get(call.agent) ?? new Map<string, Reach>();
      lanes.set(call.agent, lane.set(call.key, kind === 'allow' ? reach : ASKED));
      const { actions } = readCall(call);
      hasCalledHelper ||= actions.some(({ type }) => type === 'helper');
      hasBackground ||= actions.some((action) => action.type === 'subagent' && action.inBackground);
      return true;
    },
    list: () => [...lanes.values()].flatMap((lane) => [...lane.values()]),
    hasCalledHelper: () => hasCalledHelper,
    hasBackground: () => hasBackground,
  };
}

// When the user's own hooks may be at work outside the agent's calls.

import type { Observation } from '../../core/events.js';
import { HOOK_MARGIN_MS } from '../../workspace/authorship/record.js';

export interface UserHooks {
  /** Whether hooks start with this event. */
  observe(type: Observation['type']): boolean;
  /** `hasProcesses` is asked only once all hooks have had the time to start. */
  mayRun(hasProcesses: () => boolean): boolean;
}

export function trackUserHooks(hooked: Observation['type'][]): UserHooks {
  let startedAt: number | undefined;
  return {
    observe(type): boolean {
      // The agent waits for its hooks before it goes on, unless they run in the background.
      if (type === 'call' && !hooked.includes('batch')) startedAt = undefined;
      if (hooked.includes(type)) startedAt = Date.now();
      return hooked.includes(type);
    },
    mayRun(hasProcesses): boolean {
      if (startedAt !== undefined && Date.now() > startedAt + HOOK_MARGIN_MS && !hasProcesses()) startedAt = undefined;
      return startedAt !== undefined;
    },
  };
}

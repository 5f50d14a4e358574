import { MINUTE, SECOND } from '../core/duration.js';
import type { Settings } from '../core/settings.js';

// These two apply only if nothing else decides: an interactive run has no deadline, and a policy may set the breaker.
export const DEFAULT_TIMEOUT = 40 * MINUTE;
export const DEFAULT_MAX_DENIALS = 3;

export function defaultSettings(): Settings {
  return {
    protect: [],
    strict: false,
    fixRounds: 3,
    onEscalate: 'stop',
    stallTimeout: 5 * MINUTE,
    restarts: 2,
    plan: 'auto',
    fallbackModel: [],
    worktree: false,
    claudeArg: [],
    screenOnly: false,
    guardian: {
      quietAfter: 30 * SECOND,
      loopWarn: 3,
      loopLimit: 5,
      loopCycle: 5,
      failureWindow: 5 * MINUTE,
      failureCalls: 10,
      failurePercent: 50,
      resourceWindow: 60 * SECOND,
      cpuPercent: 95,
      memoryPercent: 90,
      diskPercent: 95,
      diskFreeMb: 1024,
      backgroundWait: 2 * MINUTE,
      backoff: 5 * SECOND,
      modelCooldown: 60 * SECOND,
    },
    watchdog: { stages: { plan: 15 * MINUTE, implement: 45 * MINUTE, verify: 20 * MINUTE } },
  };
}

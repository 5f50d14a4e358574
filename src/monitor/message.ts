import { formatDuration } from '../core/duration.js';
import { codeOf } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { rethrowUnless } from '../system/expected-errors.js';
import type { Agent } from './database.js';
import { PLACEHOLDER, type PLACEHOLDERS } from './rules.js';
import type { Alarm } from './tally.js';

/** Fills in a rule's message. Secrets are masked before anything is cut, since half a secret is not recognised. */
export function messageFor(alarm: Alarm, agents: () => Agent[], mask: (text: string) => string): string {
  const values: Record<(typeof PLACEHOLDERS)[number], () => string> = {
    section: () => oneLine(mask(alarm.section)),
    count: () => String(alarm.count),
    detail: () => oneLine(mask(alarm.detail), 500),
    silence: () => formatDuration(alarm.silence),
    processes: () => agents().map(describeAgent).join(', ') || 'no registered processes',
  };
  return alarm.rule.message.replace(PLACEHOLDER, (_text, name: keyof typeof values) => values[name]());
}

function describeAgent({ name, pid }: Agent): string {
  return pid && pid > 0
    ? `${oneLine(name)} (pid ${pid}) ${isAlive(pid) ? 'alive' : 'dead'}`
    : `${oneLine(name)} (no pid)`;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) === 'EPERM') return true;
    // The second code is for a number that is too large to be a pid.
    return rethrowUnless(['ESRCH', 'ERR_INVALID_ARG_TYPE'])(error) ?? false;
  }
}

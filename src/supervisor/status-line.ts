import { readClaim } from '../core/status-line.js';

/** Undefined where the message has no `STATUS` line. */
export function saysIncomplete(message: string): boolean | undefined {
  const claim = readClaim(message);
  return claim && claim === 'incomplete';
}

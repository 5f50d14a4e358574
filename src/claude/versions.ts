import { isAtLeast } from '../agent/versions.js';

/** Before this release, Claude Code lets a call run when it cannot reach the hook that would judge it. */
export const OLDEST_SUPPORTED = '2.1.295';

/** The first releases of Claude Code known to have each ability. */
const SINCE = {
  /** The token count rises during an answer without animation. Before, it may do so only with it. */
  stillTokenCount: '2.1.353',
  skillShellHook: '2.1.358',
};

export function isSupported(version: string): boolean {
  return isAtLeast(version, OLDEST_SUPPORTED);
}

/** An unknown version has no ability that matters. */
export function has(version: string | undefined, ability: keyof typeof SINCE): boolean {
  return version !== undefined && isAtLeast(version, SINCE[ability]);
}

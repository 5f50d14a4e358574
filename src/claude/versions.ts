/** The first releases of Claude Code known to have each ability. */
const SINCE = {
  httpHooks: '2.1.200',
  /** A hook that cannot be reached blocks its call. */
  failClosed: '2.1.295',
  /** The token count rises during an answer without animation. Before, it may do so only with it. */
  stillTokenCount: '2.1.353',
  skillShellHook: '2.1.358',
};

export const OLDEST_SUPPORTED = SINCE.httpHooks;
export const OLDEST_FAIL_CLOSED = SINCE.failClosed;

/** An unknown version has no ability that matters. */
export function has(version: string | undefined, ability: keyof typeof SINCE): boolean {
  return version !== undefined && rankOf(version) >= rankOf(SINCE[ability]);
}

function rankOf(version: string): number {
  return version.split('.').reduce((rank, part) => rank * 100_000 + Number(part), 0);
}

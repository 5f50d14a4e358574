import type { CheckResult } from './result.js';

/** In the order in which git runs them. */
export const HOOK_NAMES = ['pre-commit', 'commit-msg'] as const;

/** Whether a failure is a hook's, and not a check's. */
export function isRefusalOfHook({ command }: CheckResult): boolean {
  return HOOK_NAMES.some((name) => command === `${name} hook`);
}

import type { Usage } from './result.js';

const CREDITS_USED =
  "The agent used paid usage credits, which are billed on top of the subscription. Its account's usage settings can cap them or turn them off.";

export function warnOfCredits({ usedCredits }: Usage): string[] {
  return usedCredits ? [CREDITS_USED] : [];
}

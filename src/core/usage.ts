import type { Usage } from './result.js';

/** What `--max-tokens` counts. Each request reads the whole conversation from the cache again, and cheaply. */
export function countTokens({ inputTokens, cacheWriteTokens, outputTokens }: Usage): number {
  return inputTokens + cacheWriteTokens + outputTokens;
}

/** The least that it has cost. */
export function knownCost({ costUsd, partialCostUsd }: Usage): number {
  return costUsd ?? partialCostUsd ?? 0;
}

/** The sum has no cost if an agent that reports none has a share in it. */
export function sumUsage(usages: Usage[]): Usage {
  const sum = (count: (usage: Usage) => number): number => usages.reduce((total, usage) => total + count(usage), 0);
  // Sums of cents are not exact in binary.
  const cost = Math.round(sum(knownCost) * 1e6) / 1e6;
  const isPartial = usages.some(({ partialCostUsd }) => partialCostUsd !== undefined);
  return {
    inputTokens: sum((usage) => usage.inputTokens),
    outputTokens: sum((usage) => usage.outputTokens),
    cacheReadTokens: sum((usage) => usage.cacheReadTokens),
    cacheWriteTokens: sum((usage) => usage.cacheWriteTokens),
    costUsd: !isPartial && usages.some(({ costUsd }) => costUsd !== null) ? cost : null,
    ...(isPartial && { partialCostUsd: cost }),
    models: [...new Set(usages.flatMap(({ models }) => models))],
    ...(usages.some(({ usedCredits }) => usedCredits) && { usedCredits: true }),
  };
}

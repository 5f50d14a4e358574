import { asAmount, asFields, type Fields } from '../core/fields.js';
import { NO_USAGE } from '../core/fold.js';
import type { Usage } from '../core/result.js';

export interface UsageMeter {
  /** Takes a thread's `tokenUsage`. Without a `model`, it only repeats what an earlier run has spent. */
  note(thread: string, tokenUsage: Fields, model: string | undefined): void;
  /** The usage of the whole run, if it has changed since it was last taken. */
  take(): Usage | undefined;
}

export function createUsageMeter(): UsageMeter {
  const totals = new Map<string, unknown>();
  let usage = NO_USAGE;
  let taken = usage;
  return {
    note(thread, { total, last }, model): void {
      // Codex may send the same numbers twice, and a resumed thread's total includes its past.
      const isRepeat = totals.get(thread) === asFields(total).totalTokens;
      totals.set(thread, asFields(total).totalTokens);
      if (!isRepeat && model !== undefined) usage = addRequest(usage, asFields(last), model);
    },
    take(): Usage | undefined {
      if (usage === taken) return undefined;
      taken = usage;
      return usage;
    },
  };
}

/** Codex counts the cache's tokens among those of the input. A result keeps them apart. */
function addRequest(usage: Usage, tokens: Fields, model: string): Usage {
  const count = (name: string): number => asAmount(tokens[name]) ?? 0;
  const [read, written] = [count('cachedInputTokens'), count('cacheWriteInputTokens')];
  return {
    inputTokens: usage.inputTokens + Math.max(0, count('inputTokens') - read - written),
    outputTokens: usage.outputTokens + count('outputTokens'),
    cacheReadTokens: usage.cacheReadTokens + read,
    cacheWriteTokens: usage.cacheWriteTokens + written,
    costUsd: null,
    models: [...new Set([...usage.models, model])],
  };
}

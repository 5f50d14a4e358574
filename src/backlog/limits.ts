import type { Table } from '../config/setting.js';
import { UsageError } from '../core/errors.js';
import type { Limits } from './schedule/events.js';

export type LimitsInput = { [Key in keyof Limits]?: number };

export const DEFAULT_LIMITS: Limits = { jobs: 2, attempts: 1, mergeBatch: 1, maxTotalCost: null };

/** The flags, the help and the MCP arguments of a backlog's limits are made from these rows. */
export const LIMITS: Table<LimitsInput> = {
  jobs: {
    type: 'countFrom1',
    placeholder: 'n',
    help: 'tasks under way at a time',
    defaultInWords: `${DEFAULT_LIMITS.jobs} in the sandbox, and 1 without it`,
  },
  attempts: {
    type: 'countFrom1',
    placeholder: 'n',
    help: 'how often a task may start afresh, the first time included',
    default: DEFAULT_LIMITS.attempts,
  },
  maxTotalCost: { type: 'amount', placeholder: 'usd', help: 'the budget for all the tasks together, in US dollars' },
  maxTotalTokens: {
    type: 'countFrom1',
    placeholder: 'n',
    help: 'the budget for all the tasks together, in tokens that are not read from the cache',
  },
  mergeBatch: {
    type: 'countFrom1',
    placeholder: 'n',
    help: 'check up to this many passing tasks together',
    default: DEFAULT_LIMITS.mergeBatch,
  },
};

/** Without a sandbox, the servers and tests of two tasks would share this machine's ports and temporary files. */
export function defaultJobs(areSandboxed: boolean): number {
  return areSandboxed ? DEFAULT_LIMITS.jobs : 1;
}

/** The lowest of those limits that are set. */
export function lowest(...limits: (number | null | undefined)[]): number | undefined {
  const set = limits.flatMap((limit) => limit ?? []);
  return set.length > 0 ? Math.min(...set) : undefined;
}

const COUNT_LIMIT = 10_000;

export function withLimits(limits: Limits, input: LimitsInput): Limits {
  const { jobs, attempts, mergeBatch, maxTotalCost, maxTotalTokens = limits.maxTotalTokens } = input;
  if (maxTotalTokens !== undefined && !(Number.isSafeInteger(maxTotalTokens) && maxTotalTokens > 0)) {
    throw new UsageError(`--max-total-tokens: expected a whole number from 1, got ${maxTotalTokens}`);
  }
  if (maxTotalCost !== undefined && !(Number.isFinite(maxTotalCost) && maxTotalCost > 0)) {
    throw new UsageError(`--max-total-cost: expected more than 0, got ${maxTotalCost}`);
  }
  return {
    jobs: count('--jobs', jobs ?? limits.jobs),
    attempts: count('--attempts', attempts ?? limits.attempts),
    mergeBatch: count('--merge-batch', mergeBatch ?? limits.mergeBatch),
    maxTotalCost: maxTotalCost ?? limits.maxTotalCost,
    maxTotalTokens,
  };
}

function count(flag: string, value: number): number {
  if (Number.isInteger(value) && value >= 1 && value <= COUNT_LIMIT) return value;
  throw new UsageError(`${flag}: expected a whole number from 1 to ${COUNT_LIMIT}, got ${value}`);
}

import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { asAmount, asFields, asList, asText, type Fields } from '../../core/fields.js';
import { NO_USAGE } from '../../core/fold.js';
import { recentMap } from '../../core/recent-map.js';
import type { Usage } from '../../core/result.js';
import { type LineCursor, readJsonLines } from '../../journal/lines.js';
import { ifExists } from '../../system/expected-errors.js';
import { parseLimitReset } from './limit-reset.js';

const TOKEN_FIELDS = {
  inputTokens: 'input_tokens',
  outputTokens: 'output_tokens',
  cacheReadTokens: 'cache_read_input_tokens',
  cacheWriteTokens: 'cache_creation_input_tokens',
} as const;

/** Tools that never run without a PreToolUse hook. */
const HOOKED_TOOLS = ['Bash', 'Read', 'Write', 'Edit', 'Grep', 'Glob', 'WebFetch'];

/** What the transcripts gained since the last reading. */
export interface Growth {
  grew: boolean;
  modelSpoke: boolean;
  /** A tool ran whose hook never came. */
  unjudged: boolean;
}

/** A run's transcripts, over all its restarts. Their format is unstable, so whatever does not fit is passed over. */
export interface Transcript {
  follow(path: string | undefined): void;
  markJudged(toolUseId: string | undefined): void;
  /** A tool that never runs without a hook, and yet none has come for this use of it. */
  isUnjudged(tool: string, toolUseId: string | undefined): boolean;
  read(): Growth;
  usage(): Omit<Usage, 'costUsd'>;
  /** The session's cost as Claude Code last saved it, which it does on exit. */
  savedCost(): number | undefined;
  findLimitReset(message: string): Promise<number | null>;
}

/** Lines older than `since` belong to an earlier run of the same conversation. */
export function createTranscript(since: number): Transcript {
  const cursors = new Map<string, LineCursor>();
  const counted = recentMap<Fields>(2000);
  const toolUses = recentMap<'judged' | 'announced'>(5000);
  const totals = { ...NO_USAGE };
  // A run can leave a conversation for the reviewer's, and come back to it.
  const savedCosts = new Map<string | undefined, number>();
  const models = new Set<string>();
  let growth: Growth = { grew: false, modelSpoke: false, unjudged: false };
  let main: string | undefined;
  let limitReset: number | undefined;

  function readFiles(): void {
    for (const path of main === undefined ? [] : [main, ...subagentFiles(main)]) {
      const cursor = cursors.get(path) ?? { path, offset: 0 };
      cursors.set(path, cursor);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats?.isFile() && stats.size > cursor.offset) for (const line of readJsonLines(cursor)) readLine(line);
    }
  }

  function readLine(line: Fields): void {
    const savedCost = line.type === 'cost-state' ? asAmount(line.totalCostUSD) : undefined;
    if (savedCost !== undefined) savedCosts.set(main, savedCost);
    if (Date.parse(asText(line.timestamp) ?? '') < since) return;
    growth.grew = true;
    const message = asFields(line.message);
    const resetsAt = asAmount(asFields(line.quotaLimits).resetsAt);
    if (line.isApiErrorMessage && resetsAt) limitReset = resetsAt * 1000;
    if (line.type === 'assistant' && message.model !== '<synthetic>') countUsage(message);
    for (const block of asList(message.content).map(asFields)) readBlock(block);
  }

  // Each line of a message repeats its usage, and the last one is right.
  function countUsage(message: Fields): void {
    const id = asText(message.id) ?? '';
    const usage = asFields(message.usage);
    const before = counted.get(id) ?? {};
    for (const [total, field] of Object.entries(TOKEN_FIELDS) as [keyof typeof TOKEN_FIELDS, string][]) {
      totals[total] += (asAmount(usage[field]) ?? 0) - (asAmount(before[field]) ?? 0);
    }
    counted.set(id, usage);
    if (typeof message.model === 'string') models.add(message.model);
    growth.modelSpoke = true;
  }

  function readBlock({ type, id, name, tool_use_id, is_error, content }: Fields): void {
    if (type === 'tool_use' && HOOKED_TOOLS.includes(asText(name) ?? '') && !toolUses.get(asText(id) ?? '')) {
      toolUses.set(asText(id) ?? '', 'announced');
    }
    // A call that was malformed or interrupted has a result too, but did not run.
    const ran = is_error !== true || asText(content)?.startsWith('Exit code');
    if (type === 'tool_result' && ran && toolUses.get(asText(tool_use_id) ?? '') === 'announced')
      growth.unjudged = true;
  }

  return {
    follow(path): void {
      if (path === undefined || path === main) return;
      readFiles();
      main = path;
    },
    markJudged: (id): void => void toolUses.set(id ?? '', 'judged'),
    isUnjudged: (tool, id) => HOOKED_TOOLS.includes(tool) && toolUses.get(id ?? '') !== 'judged',
    read(): Growth {
      readFiles();
      const gained = growth;
      growth = { grew: false, modelSpoke: false, unjudged: false };
      return gained;
    },
    usage: () => ({ ...totals, models: [...models] }),
    savedCost: () => savedCosts.get(main),
    // The message gives the reset to the minute. The transcript has it to the second, a moment after the hook.
    async findLimitReset(message): Promise<number | null> {
      if (!/\bresets\b/.test(message)) return null;
      for (let tries = 0; tries < 20 && limitReset === undefined; tries++) {
        await sleep(50);
        readFiles();
      }
      const found = limitReset ?? parseLimitReset(message, Date.now());
      limitReset = undefined;
      return found;
    },
  };
}

function subagentFiles(main: string): string[] {
  const folder = join(main.replace(/\.jsonl$/, ''), 'subagents');
  // Most sessions have no subagents, and an exception costs more than a look.
  if (!existsSync(folder)) return [];
  const names = ifExists(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
}

// A patch in pages, since the caller's context is small.
import * as z from 'zod';
import type { Changes } from '../core/result.js';
import { describeChanges } from '../report/phrases.js';

/** About 6,000 tokens. */
const PAGE_CHARACTERS = 24_000;

export const offset = z.int().min(0).default(0).describe('From nextOffset.');

export const pageSchema = z.object({ changes: z.string(), patch: z.string(), nextOffset: z.number().optional() });

export function pageOf(changes: Changes, patch: string, start: number): z.infer<typeof pageSchema> {
  const end = start + PAGE_CHARACTERS;
  const nextOffset = end < patch.length ? end : undefined;
  return { changes: describeChanges(changes), patch: patch.slice(start, end), nextOffset };
}

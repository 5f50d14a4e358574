import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';

/** A file that is missing or out of reach counts as empty: the page is made from what is there. */
export function sizeOf(path: string): number {
  const stats = tolerate(OUT_OF_REACH, () => statSync(path));
  return stats?.isFile() ? stats.size : 0;
}

/** At most `limit` bytes from `start`. */
export function readExcerpt(path: string, start: number, limit: number): Buffer {
  const buffer = Buffer.alloc(Math.max(0, Math.min(limit, sizeOf(path) - start)));
  if (buffer.length === 0) return buffer;
  const descriptor = tolerate(OUT_OF_REACH, () => openSync(path, 'r'));
  if (descriptor === undefined) return buffer.subarray(0, 0);
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, start));
  } finally {
    closeSync(descriptor);
  }
}

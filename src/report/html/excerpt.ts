import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** A file that is missing or out of reach counts as empty: the page is made from what is there. */
export function sizeOf(path: string): number {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : 0;
  } catch {
    return 0;
  }
}

/** At most `limit` bytes from `start`. */
export function readExcerpt(path: string, start: number, limit: number): Buffer {
  const buffer = Buffer.alloc(Math.max(0, Math.min(limit, sizeOf(path) - start)));
  if (buffer.length === 0) return buffer;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, start));
  } catch {
    return buffer.subarray(0, 0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

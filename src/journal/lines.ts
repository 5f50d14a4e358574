import { closeSync, openSync, readSync } from 'node:fs';
import { codeOf } from '../core/errors.js';

const CHUNK_BYTES = 64 * 1024;
const LONGEST_LINE = 64 * 1024 * 1024;
const NEWLINE = 0x0a;

/** A place in a file that may still grow. */
export interface LineCursor {
  path: string;
  offset: number;
}

/**
 * Yields the objects on the whole lines past the cursor, and moves it. A half-written line waits for the next
 * reading, any other line that is no JSON object is passed over, and a missing file is an empty one.
 */
export function* readJsonLines(cursor: LineCursor): Generator<Record<string, unknown>> {
  const descriptor = openIfThere(cursor.path);
  if (descriptor === undefined) return;
  try {
    let position = cursor.offset;
    let pieces: Buffer[] = [];
    for (;;) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      let rest = buffer.subarray(0, readSync(descriptor, buffer, 0, CHUNK_BYTES, position));
      if (rest.length === 0) return;
      position += rest.length;
      for (let end = rest.indexOf(NEWLINE); end !== -1; end = rest.indexOf(NEWLINE)) {
        const value = parseObject(Buffer.concat([...pieces, rest.subarray(0, end)]).toString());
        pieces = [];
        rest = rest.subarray(end + 1);
        cursor.offset = position - rest.length;
        if (value) yield value;
      }
      if (position - cursor.offset <= LONGEST_LINE) pieces.push(rest);
    }
  } finally {
    closeSync(descriptor);
  }
}

export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null && !Array.isArray(value)
      ? (value as Record<string, unknown>)
      : undefined;
  } catch {
    return undefined;
  }
}

function openIfThere(path: string): number | undefined {
  try {
    return openSync(path, 'r');
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

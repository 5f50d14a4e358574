import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { parseObject } from '../core/fields.js';
import { ifExists } from '../system/expected-errors.js';

const CHUNK_BYTES = 64 * 1024;
const LONGEST_LINE = 64 * 1024 * 1024;
const NEWLINE = 0x0a;

/** A place in a file that may still grow. */
export interface LineCursor {
  path: string;
  offset: number;
}

/** The objects on the lines past the cursor. A line that is no JSON object is passed over. */
export function* readJsonLines(cursor: LineCursor): Generator<Record<string, unknown>> {
  for (const line of readLines(cursor)) {
    const value = parseObject(line);
    if (value) yield value;
  }
}

/** Yields the lines past the cursor, and moves it. A half-written line waits, and a missing file is an empty one. */
export function* readLines(cursor: LineCursor): Generator<string> {
  const descriptor = openIfThere(cursor.path);
  if (descriptor === undefined) return;
  try {
    let position = cursor.offset;
    let pieces: Buffer[] = [];
    const { size } = fstatSync(descriptor);
    while (position < size) {
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position));
      let rest = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, position));
      if (rest.length === 0) return;
      position += rest.length;
      for (let end = rest.indexOf(NEWLINE); end !== -1; end = rest.indexOf(NEWLINE)) {
        const line = Buffer.concat([...pieces, rest.subarray(0, end)]).toString();
        pieces = [];
        rest = rest.subarray(end + 1);
        cursor.offset = position - rest.length;
        yield line;
      }
      if (position - cursor.offset <= LONGEST_LINE) pieces.push(rest);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** The lines of a finished file, whose last one may lack its line feed. */
export function* readAllLines(path: string): Generator<string> {
  const cursor = { path, offset: 0 };
  yield* readLines(cursor);
  yield readTail(path, Math.min(statSync(path).size - cursor.offset, LONGEST_LINE));
}

function openIfThere(path: string): number | undefined {
  return ifExists(() => openSync(path, 'r'));
}

/** The end of a text file, or nothing if there is no such file. */
export function readTail(path: string, bytes: number): string {
  const descriptor = openIfThere(path);
  if (descriptor === undefined) return '';
  try {
    const buffer = Buffer.alloc(bytes);
    const position = Math.max(0, fstatSync(descriptor).size - bytes);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, bytes, position)).toString();
  } finally {
    closeSync(descriptor);
  }
}

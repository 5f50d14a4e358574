import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { codeOf, messageOf, UsageError } from '../core/errors.js';
import type { FileReader } from '../core/settings.js';

const SIZE_LIMIT = 1024 * 1024;

const READ_FAULTS: Record<string, string> = {
  EISDIR: 'expected a file, got a folder',
  EACCES: 'no permission to read it',
};

export function checkSize(path: string, bytes: Uint8Array): void {
  if (bytes.length > SIZE_LIMIT) throw new UsageError(`${path}:1: the file is over the limit of 1 MB`);
}

/** Reads a file that a user wrote. One that is there but unreadable, or over the limit, is a `UsageError`. */
export const readFromDisk: FileReader = (path) => {
  let bytes: Uint8Array;
  try {
    bytes = readStart(path, SIZE_LIMIT + 1);
  } catch (error) {
    const code = codeOf(error) ?? '';
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw new UsageError(`${path}: ${READ_FAULTS[code] ?? messageOf(error)}`);
  }
  checkSize(path, bytes);
  return bytes;
};

// A pipe or a device has no size to ask for, and may have no end.
function readStart(path: string, limit: number): Uint8Array {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(limit);
    let length = 0;
    for (let count = -1; count !== 0 && length < limit; length += count) {
      count = readSync(descriptor, buffer, length, limit - length, null);
    }
    return Buffer.from(buffer.subarray(0, length));
  } finally {
    closeSync(descriptor);
  }
}

/** Text as any common editor saves it, without its byte-order mark and with plain line feeds. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(guessEncoding(bytes)).decode(bytes).replace(/\r\n?/g, '\n');
}

function guessEncoding(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';

  // In UTF-16 every ASCII character has a zero byte, and its side gives the byte order.
  let evenZeros = 0;
  let oddZeros = 0;
  for (let at = bytes.indexOf(0); at !== -1; at = bytes.indexOf(0, at + 1)) {
    if (at % 2 === 0) evenZeros++;
    else oddZeros++;
  }
  const zeros = evenZeros + oddZeros;
  if (isUtf8(bytes) && zeros <= bytes.length / 10) return 'utf-8';
  if (zeros > 0 && bytes.length % 2 === 0) return oddZeros >= evenZeros ? 'utf-16le' : 'utf-16be';

  // One damaged byte must not garble a file whose other accents are sound UTF-8.
  return /[^\p{ASCII}\ufffd]/u.test(new TextDecoder().decode(bytes)) ? 'utf-8' : 'windows-1252';
}

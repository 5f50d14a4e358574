// Bytes become text here. A file is UTF-8 unless a byte-order mark says UTF-16: nothing guesses an encoding.
import { UsageError } from '../core/errors.js';
import { tolerate } from './expected-errors.js';

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

const BYTE_ORDER_MARKS: [Encoding, Buffer][] = [
  ['utf-8', Buffer.of(0xef, 0xbb, 0xbf)],
  ['utf-16le', Buffer.of(0xff, 0xfe)],
  ['utf-16be', Buffer.of(0xfe, 0xff)],
];

function encodingOf(bytes: Uint8Array): [Encoding, mark: Buffer] {
  return BYTE_ORDER_MARKS.find(([, mark]) => mark.equals(bytes.subarray(0, mark.length))) ?? ['utf-8', Buffer.of()];
}

/** The text of a file that a user wrote for Chaperone, with line feeds as line ends. Other bytes are a `UsageError`. */
export function decodeText(path: string, bytes: Uint8Array): string {
  return withLineFeeds(decodeKeepingLineEnds(path, bytes));
}

export function decodeKeepingLineEnds(path: string, bytes: Uint8Array): string {
  const [encoding] = encodingOf(bytes);
  const decoder = new TextDecoder(encoding, { fatal: true });
  const text = tolerate(['ERR_ENCODING_INVALID_ENCODED_DATA'], () => decoder.decode(bytes));
  if (text !== undefined && !text.includes('\0')) return text;

  const garbled = decodeForeignText(bytes);
  if (garbled.includes('\0')) {
    throw new UsageError(`${path}:1: the file is not text, or is UTF-16 without a byte-order mark. Save it as UTF-8.`);
  }
  const line = garbled.slice(0, garbled.indexOf('\ufffd')).split('\n').length;
  throw new UsageError(
    `${path}:${line}: the file is not valid ${encoding.toUpperCase()}. It may be in an older encoding, such as Windows-1252. Save it as UTF-8.`,
  );
}

/**
 * The text of another program's file, such as a Makefile or `.env`. That program accepts a stray byte in a comment,
 * so such a byte becomes U+FFFD and does not stop a run.
 */
export function decodeForeignText(bytes: Uint8Array): string {
  const [encoding] = encodingOf(bytes);
  return withLineFeeds(new TextDecoder(encoding).decode(bytes));
}

/** `text` in the encoding of `original`, and with its byte-order mark. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const [encoding, mark] = encodingOf(original);
  const bytes = Buffer.from(text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return Buffer.concat([mark, encoding === 'utf-16be' ? bytes.swap16() : bytes]);
}

function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

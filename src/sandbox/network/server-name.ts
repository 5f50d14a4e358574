// A TLS client names the host that it wants in its first record, which is not encrypted.
import type { Duplex } from 'node:stream';
import { tolerate } from '../../system/expected-errors.js';

const HANDSHAKE = 22;
const RECORD_HEADER_BYTES = 5;
/** The record's header, the message's type and length, the version and 32 random bytes. */
const FIXED_BYTES = RECORD_HEADER_BYTES + 4 + 2 + 32;
const SERVER_NAME = 0;

/** Reads the first record, and leaves the connection paused. Undefined if it ends before, or is not TLS. */
export function readGreeting(client: Duplex): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    let read = Buffer.alloc(0);
    function onData(piece: Buffer): void {
      read = Buffer.concat([read, piece]);
      if (read[0] !== HANDSHAKE) finish(undefined);
      else if (read.length >= RECORD_HEADER_BYTES && read.length >= RECORD_HEADER_BYTES + read.readUInt16BE(3))
        finish(read);
    }
    function finish(greeting: Buffer | undefined): void {
      client.pause().off('data', onData).off('end', onEnd).off('close', onEnd);
      resolve(greeting);
    }
    const onEnd = (): void => finish(undefined);
    client.on('data', onData).on('end', onEnd).on('close', onEnd);
  });
}

/** Undefined if the greeting names no host, or is cut short. */
export function serverNameIn(greeting: Buffer): string | undefined {
  const after = (at: number, lengthBytes: number): number => at + lengthBytes + greeting.readUIntBE(at, lengthBytes);
  return tolerate(['ERR_OUT_OF_RANGE', 'ERR_BUFFER_OUT_OF_BOUNDS'], () => {
    // The session's id, the ciphers and the methods of compression come before the extensions and their length.
    let at = after(after(after(FIXED_BYTES, 1), 2), 1) + 2;
    while (greeting.readUInt16BE(at) !== SERVER_NAME) at = after(at + 2, 2);
    // The extension's type and length, the list's length and the kind of name come before the name and its length.
    return greeting.toString('latin1', at + 9, after(at + 7, 2));
  });
}

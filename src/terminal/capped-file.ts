import { closeSync, openSync, writeFileSync } from 'node:fs';
import { attempt } from '../system/attempt.js';

export const FILE_LIMIT_BYTES = 256 * 1024 * 1024;

interface CappedFile {
  append(text: string): void;
  isOpen(): boolean;
  close(): void;
}

/**
 * A private file that ends at its limit, with a notice, or at its first error, and never throws.
 * Writes are synchronous, so a slow disk cannot make them pile up in memory.
 */
export function openCappedFile(path: string, limitBytes: number, describeCut: () => string): CappedFile {
  let fd = attempt(() => openSync(path, 'w', 0o600));
  let size = 0;

  function close(): void {
    const open = fd;
    fd = undefined;
    if (open !== undefined) attempt(() => closeSync(open));
  }

  function append(text: string): void {
    if (fd === undefined || text === '') return;
    size += Buffer.byteLength(text);
    try {
      writeFileSync(fd, size > limitBytes ? describeCut() : text);
      if (size > limitBytes) close();
    } catch {
      close();
    }
  }

  return { append, isOpen: () => fd !== undefined, close };
}

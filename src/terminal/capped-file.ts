import { closeSync, openSync, writeFileSync } from 'node:fs';
import { bestEffort } from '../system/best-effort.js';
import { rethrowUnlessSystemError, tolerateSystemErrors } from '../system/expected-errors.js';

export const FILE_LIMIT_BYTES = 256 * 1024 * 1024;

interface CappedFile {
  append(text: string): void;
  isOpen(): boolean;
  close(): void;
}

/**
 * A private file that ends at its limit, with a notice, or at the first error of the disk.
 * Writes are synchronous, so a slow disk cannot make them pile up in memory.
 */
export function openCappedFile(path: string, limitBytes: number, describeCut: () => string): CappedFile {
  let fd = tolerateSystemErrors(() => openSync(path, 'w', 0o600));
  let size = 0;

  function close(): void {
    const open = fd;
    fd = undefined;
    if (open !== undefined) bestEffort(() => closeSync(open));
  }

  function append(text: string): void {
    if (fd === undefined || text === '') return;
    size += Buffer.byteLength(text);
    try {
      writeFileSync(fd, size > limitBytes ? describeCut() : text);
      if (size > limitBytes) close();
    } catch (error) {
      close();
      rethrowUnlessSystemError(error);
    }
  }

  return { append, isOpen: () => fd !== undefined, close };
}

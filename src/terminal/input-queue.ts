import { writeSync } from 'node:fs';
import { codeOf } from '../core/errors.js';
import { rethrowUnlessSystemError } from '../system/expected-errors.js';

const LONGEST_RETRY_MS = 100;

interface InputQueue {
  write(data: string | Uint8Array): void;
  /** Drops what is left. Call it before the descriptor is closed, since its number is then reused. */
  close(): void;
}

/** Stands in for node-pty's writer, which spins while the child is not reading and outlives the descriptor. */
export function createInputQueue(fd: number): InputQueue {
  const queue: Buffer[] = [];
  let retry: NodeJS.Timeout | undefined;
  let retryMs = 1;
  let isClosed = false;

  function flush(): void {
    retry = undefined;
    try {
      for (let next = queue[0]; next; next = queue[0]) {
        const written = writeSync(fd, next);
        if (written < next.length) queue[0] = next.subarray(written);
        else queue.shift();
        retryMs = 1;
      }
    } catch (error) {
      rethrowUnlessSystemError(error);
      // Any other code means that the program has closed its terminal.
      if (codeOf(error) === 'EAGAIN') retry = setTimeout(flush, retryMs);
      else queue.length = 0;
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    }
  }

  return {
    write(data): void {
      if (isClosed) return;
      queue.push(Buffer.from(data));
      if (!retry) flush();
    },
    close(): void {
      isClosed = true;
      queue.length = 0;
      clearTimeout(retry);
    },
  };
}
